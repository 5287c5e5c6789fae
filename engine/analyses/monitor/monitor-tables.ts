import { sizeEstimate } from '../../conformal/measure.js';
import { mean, pick, positionsByCode } from '../../stats/arrays.js';
import { rateEstimate, summarise } from '../../stats/summary.js';
import {
  column,
  coverageColumn,
  coverageGapColumn,
  detail,
  groupColumn,
  rowsColumn,
  sizeColumn,
  sizeGapColumn,
} from '../../report/columns.js';
import type { ReportTable, Row } from '../../report/report.js';
import { widthColumn, widthGapColumn } from '../../report/columns.js';
import type { Stream } from './stream.js';
import type { Lane, Run, Watch, Window } from './watch.js';

const methodColumn = column('Method', 'name', 'static keeps the calibrated threshold; aci moves it after every label.');
const unboundedColumn = column(
  'Unbounded',
  'rate',
  'The share of rows that got every label, or an infinite interval, from an infinite threshold.',
  'lower',
);

export const unboundedShare = (thresholds: Float64Array): number =>
  thresholds.reduce((rows, threshold) => rows + +(threshold === Infinity), 0) / thresholds.length;

/** An infinite width would hide every other one, so those are counted apart. */
export const boundedSize = (sizes: Run['sizes']) =>
  sizeEstimate(summarise(sizes instanceof Float64Array ? sizes.filter(Number.isFinite) : sizes));

/** For each row, its place among all the rows of its lane, labelled or not. */
function arrivalPlaces({ arrivals, facts: { groups } }: Stream) {
  const [overall, inGroup] = [new Int32Array(groups.codes.length), new Int32Array(groups.codes.length)];
  const seen = new Int32Array(groups.levels.length);
  for (let i = 0; i < arrivals.length; i++) {
    overall[arrivals[i]] = i;
    inGroup[arrivals[i]] = seen[groups.codes[arrivals[i]]]++;
  }
  return { overall, inGroup };
}

export function monitorTables(stream: Stream, { runs, lanes, grouping }: Watch, alpha: number) {
  const { kind, watched, facts, label } = stream;
  const size =
    kind === 'sets' ? sizeColumn : { ...widthColumn, help: 'The mean width of the intervals that are not infinite.' };
  const places = arrivalPlaces(stream);
  const span = ({ rows }: Window) => ({ from: label(watched[rows[0]]), to: label(watched[rows.at(-1)!]) });

  function windowRow({ name, covered, sizes, thresholds, levels }: Run, lane: Lane, window: Window): Row {
    const { rows, number, p, status } = window;
    const place = lane.group === undefined ? places.overall : places.inGroup;
    const before = number > 1 ? place[watched[lane.windows[number - 2].rows.at(-1)!]] : -1;
    return {
      ...{ method: name, group: lane.name, window: number, ...span(window) },
      coverage: rateEstimate(summarise(pick(covered, rows), { units: grouping.units && pick(grouping.units, rows) })),
      size: boundedSize(pick(sizes, rows)),
      unbounded: unboundedShare(pick(thresholds, rows)),
      labelled: rows.length / (place[watched[rows.at(-1)!]] - before),
      level: levels ? mean(pick(levels, rows)) : alpha,
      ...(levels ? { p: null, status: null, warningLimit: null, alarmLimit: null } : { p, status, ...lane.limits }),
    };
  }

  const methods: ReportTable = {
    title: 'Methods',
    keys: ['method'],
    columns: {
      method: methodColumn,
      coverage: coverageColumn(alpha),
      size,
      unbounded: unboundedColumn,
      ...(grouping.count > 1 && {
        coverageGap: coverageGapColumn,
        sizeGap: kind === 'sets' ? sizeGapColumn : widthGapColumn,
      }),
    },
    rows: runs.map((run) => ({
      method: run.name,
      coverage: run.coverage,
      size: Number.isFinite(run.size?.value) ? run.size : boundedSize(run.sizes),
      unbounded: unboundedShare(run.thresholds),
      ...(grouping.count > 1 && { coverageGap: run.coverageGap?.gap ?? null, sizeGap: run.sizeGap?.gap ?? null }),
    })),
  };
  const alarms: ReportTable = {
    title: 'Alarms under the fixed threshold',
    keys: ['group'],
    columns: {
      group: groupColumn,
      windows: column('Windows', 'count', 'How many full windows were tested.'),
      warnings: column(
        'Warnings',
        'count',
        'Windows below the warning limit only. Chance gives one in twenty.',
        'lower',
      ),
      alarms: column('Alarms', 'count', 'Windows below the alarm limit.', 'lower'),
      firstAlarm: column('First alarm', 'name', 'When the first of them ended.'),
      latest: column('Latest window', 'name', 'Whether the last full window was ok, a warning or an alarm.'),
      warningLimit: detail(column('Warning limit', 'rate', 'A window covered less than this gives a warning.')),
      alarmLimit: detail(column('Alarm limit', 'rate', 'A window covered less than this raises an alarm.')),
    },
    rows: lanes.map(({ name, windows, limits }) => {
      const raised = windows.filter(({ status }) => status === 'alarm');
      return {
        group: name,
        windows: windows.length,
        warnings: windows.filter(({ status }) => status === 'warning').length,
        alarms: raised.length,
        firstAlarm: raised[0] ? span(raised[0]).to : null,
        latest: windows.at(-1)?.status ?? null,
        ...limits,
      };
    }),
  };
  const groups: ReportTable = {
    title: 'Groups',
    keys: ['method', 'group'],
    columns: { method: methodColumn, group: groupColumn, n: rowsColumn, coverage: coverageColumn(alpha), size },
    rows: runs.flatMap(({ name, coverageByGroup, sizeByGroup, sizes }) =>
      positionsByCode(grouping.codes, grouping.count).map((rows, g) => ({
        ...{ method: name, group: facts.groups.levels[g], n: rows.length, coverage: rateEstimate(coverageByGroup[g]) },
        size: Number.isFinite(sizeByGroup[g].mean) ? sizeEstimate(sizeByGroup[g]) : boundedSize(pick(sizes, rows)),
      })),
    ),
  };
  const windows: ReportTable = {
    title: 'Windows',
    detail: true,
    keys: ['method', 'group', 'window'],
    columns: {
      method: methodColumn,
      group: groupColumn,
      window: column('Window', 'count', "Its number among the group's windows."),
      from: column('From', 'name', 'The time of its first row.'),
      to: column('Window ending', 'name', 'The time of its last row.'),
      coverage: coverageColumn(alpha),
      size,
      unbounded: unboundedColumn,
      labelled: column('Labelled', 'rate', 'The share of the rows of that time that have a label.', 'higher'),
      level: column('α in use', 'rate', 'The mean α that the thresholds were set for.'),
      p: column('p-value', 'number', 'The chance of coverage this low if nothing had changed.'),
      status: column('Status', 'name', 'ok, warning or alarm.'),
      warningLimit: alarms.columns.warningLimit,
      alarmLimit: alarms.columns.alarmLimit,
    },
    rows: runs.flatMap((run) => lanes.flatMap((lane) => lane.windows.map((window) => windowRow(run, lane, window)))),
  };
  return { methods, alarms, ...(grouping.count > 1 && { groups }), windows };
}
