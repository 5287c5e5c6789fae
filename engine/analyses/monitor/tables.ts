import { rowsIn, type Window } from '../../conformal/monitor/windows.js';
import { mean, pick, positionsByCode } from '../../stats/arrays.js';
import { groupingOf, sizeEstimate } from '../../stats/by-group.js';
import { rateEstimate, summarise } from '../../stats/summary.js';
import {
  classColumn,
  column,
  coverageColumn,
  coverageGapColumn,
  detail,
  groupColumn,
  rowsColumn,
  sizeColumn,
  sizeGapColumn,
  widthColumn,
  widthGapColumn,
} from '../../report/columns.js';
import type { Column, ReportTable, Row } from '../../report/report.js';
import type { Log, Run } from './log.js';
import type { Lane, Watch } from './watch.js';

const methodColumn = column('Method', 'name', 'static keeps the calibrated threshold; aci moves it after every label.');
const unboundedColumn = column(
  'Unbounded',
  'rate',
  'The share of rows that got every label, or an infinite interval, from an infinite threshold.',
  'lower',
);
const limitColumns = {
  warningLimit: detail(column('Warning limit', 'rate', 'A window covered less than this gives a warning.')),
  alarmLimit: detail(column('Alarm limit', 'rate', 'A window covered less than this raises an alarm.')),
};
const spanColumns = {
  window: column('Window', 'count', 'Its number among the windows of its rows.'),
  from: column('From', 'name', 'The time of its first row.'),
  to: column('Window ending', 'name', 'The time of its last row.'),
};
const testColumns = {
  p: column('p-value', 'number', 'The chance of so large a change if nothing had changed.'),
  status: column('Status', 'name', 'ok, warning or alarm. An alarm may rest on the windows before it too.'),
};
const NO_LIMITS = { warningLimit: null, alarmLimit: null };

export const unboundedShare = ({ thresholds }: Run, rows: Int32Array): number =>
  thresholds ? rows.reduce((full, row) => full + +(thresholds[row] === Infinity), 0) / rows.length : 0;

/** An infinite width would hide every other one, so those are counted apart. */
export function boundedSize(log: Log, { sizes }: Run, all: Int32Array) {
  const rows = log.kind === 'sets' ? all : all.filter((row) => Number.isFinite(sizes[row]));
  return sizeEstimate(summarise(pick(sizes, rows), { ...groupingOf(log, rows), units: undefined }));
}

export const coverageOf = (log: Log, { covered }: Run, rows: Int32Array) =>
  rateEstimate(summarise(pick(covered, rows), groupingOf(log, rows)));

const spanOf = ({ timeOf }: Log, { rows }: Window, w: number) => ({
  window: w + 1,
  from: timeOf(rows[0]),
  to: timeOf(rows.at(-1)!),
});

/** For each row, how many rows of all, and of its group, have arrived with it, labelled or not. */
function arrivedBy({ arrivals, groups, counts, periods }: Log) {
  const [overall, inGroup] = [new Float64Array(groups.codes.length), new Float64Array(groups.codes.length)];
  const seen = new Float64Array(groups.levels.length);
  for (let start = 0, end = 1, total = 0; end <= arrivals.length; end++) {
    const last = arrivals[end - 1];
    total += counts?.[last] ?? 1;
    seen[groups.codes[last]] += counts?.[last] ?? 1;
    if (periods && periods[arrivals[end]] === periods[last]) continue;
    for (; start < end; start++) {
      overall[arrivals[start]] = total;
      inGroup[arrivals[start]] = seen[groups.codes[arrivals[start]]];
    }
  }
  return { overall, inGroup };
}

function groupWindows(log: Log, runs: Run[], lanes: Lane[], size: Column): ReportTable {
  const arrived = arrivedBy(log);
  function rowOf(run: Run, lane: Lane, window: Window, w: number): Row {
    const { rows, p, status, limits } = window;
    const upTo = lane.code === undefined ? arrived.overall : arrived.inGroup;
    const before = w > 0 ? upTo[lane.windows[w - 1].rows.at(-1)!] : 0;
    return {
      ...{ method: run.name, group: lane.name, ...spanOf(log, window, w) },
      coverage: coverageOf(log, run, rows),
      size: boundedSize(log, run, rows),
      ...(run.thresholds && { unbounded: unboundedShare(run, rows) }),
      labelled: rowsIn(rows, log.counts) / (upTo[rows.at(-1)!] - before),
      level: run.levels ? mean(pick(run.levels, rows)) : log.alpha,
      ...(run.levels ? { p: null, status: null, ...NO_LIMITS } : { p, status, ...limits }),
    };
  }
  return {
    title: 'Windows',
    detail: true,
    keys: ['method', 'group', 'window'],
    columns: {
      ...{ method: methodColumn, group: groupColumn, ...spanColumns },
      ...{ coverage: coverageColumn(log.alpha), size, ...(runs[0].thresholds && { unbounded: unboundedColumn }) },
      labelled: column('Labelled', 'rate', 'The share of the rows of that time that have a label.', 'higher'),
      level: column('α in use', 'rate', 'The mean α that the thresholds were set for.'),
      ...{ ...testColumns, ...limitColumns },
    },
    rows: runs.flatMap((run) => lanes.flatMap((lane) => lane.windows.map((window, w) => rowOf(run, lane, window, w)))),
  };
}

function alarmsTable(
  log: Log,
  title: string,
  key: Record<string, Column>,
  lanes: Lane[],
  unit: Column['unit'],
): ReportTable {
  const [name] = Object.keys(key);
  return {
    title,
    keys: [name],
    columns: {
      ...key,
      baseline: column('Held to', unit, `The figure ${log.origin}, which each window is compared with.`),
      windows: column('Windows', 'count', 'How many full windows were tested.'),
      warnings: column('Warnings', 'count', 'Windows that give a warning only. Chance gives one in twenty.', 'lower'),
      alarms: column('Alarms', 'count', 'Windows that raise an alarm.', 'lower'),
      firstAlarm: column('First alarm', 'name', 'When the first of them ended.'),
      latest: column('Latest window', 'name', 'Whether the last full window was ok, a warning or an alarm.'),
      ...(unit === 'rate' && limitColumns),
    },
    rows: lanes.map(({ name: own, windows, baseline }) => {
      const raised = windows.filter(({ status }) => status === 'alarm');
      return {
        [name]: own,
        baseline: unit === 'rate' ? Math.min(1, baseline.mean) : baseline.mean,
        windows: windows.length,
        warnings: windows.filter(({ status }) => status === 'warning').length,
        alarms: raised.length,
        firstAlarm: raised[0] ? log.timeOf(raised[0].rows.at(-1)!) : null,
        latest: windows.at(-1)?.status ?? null,
        ...(unit === 'rate' && (windows.at(-1)?.limits ?? NO_LIMITS)),
      };
    }),
  };
}

function wholeRun(log: Log, runs: Watch['runs'], size: Column) {
  const { kind, alpha, groups, sized } = log;
  const compared = groups.levels.length > 1;
  const figures = { coverage: coverageColumn(alpha), size };
  const methods: ReportTable = {
    title: 'Methods',
    keys: ['method'],
    columns: {
      ...{ method: methodColumn, ...figures, ...(runs[0].thresholds && { unbounded: unboundedColumn }) },
      ...(compared && { coverageGap: coverageGapColumn, sizeGap: kind === 'sets' ? sizeGapColumn : widthGapColumn }),
    },
    rows: runs.map((run) => ({
      method: run.name,
      coverage: run.coverage.overall,
      size: Number.isFinite(run.size.overall?.value) ? run.size.overall : boundedSize(log, run, sized),
      ...(run.thresholds && { unbounded: unboundedShare(run, sized) }),
      ...(compared && { coverageGap: run.coverage.gap?.gap ?? null, sizeGap: run.size.gap?.gap ?? null }),
    })),
  };
  const members = positionsByCode(pick(groups.codes, sized), groups.levels.length);
  const byGroup: ReportTable = {
    title: 'Groups',
    keys: ['method', 'group'],
    columns: { method: methodColumn, group: groupColumn, n: rowsColumn, ...figures },
    rows: runs.flatMap((run) =>
      run.size.summaries.map(({ rows, mean: own }, g) => ({
        ...{ method: run.name, group: groups.levels[g], n: rows, coverage: run.coverage.byGroup[g] },
        size: Number.isFinite(own) ? run.size.byGroup[g] : boundedSize(log, run, pick(sized, members[g])),
      })),
    ),
  };
  return { methods, groups: compared ? byGroup : undefined };
}

export function monitorTables(log: Log, { runs, lanes }: Watch): Record<string, ReportTable> {
  const size =
    log.kind === 'sets'
      ? sizeColumn
      : { ...widthColumn, help: 'The mean width of the intervals that are not infinite.' };
  const [groupLanes, classLanes, sizeLanes] = ['groups', 'classes', 'sizes'].map((wanted) =>
    lanes.filter(({ family }) => family === wanted),
  );
  const windowsTable = (
    title: string,
    key: Record<string, Column>,
    own: Lane[],
    figures: ReportTable['columns'],
    cells: (window: Window) => Row,
  ): ReportTable => {
    const [name] = Object.keys(key);
    return {
      ...{ title, detail: true, keys: [name, 'window'] },
      columns: { ...key, ...spanColumns, ...figures, ...testColumns },
      rows: own.flatMap((lane) =>
        lane.windows.map((window, w) => ({
          [name]: lane.name,
          ...spanOf(log, window, w),
          ...cells(window),
          p: window.p,
          status: window.status,
        })),
      ),
    };
  };
  const { methods, groups } = wholeRun(log, runs, size);
  const [byGroup, byClass] = [{ group: groupColumn }, { class: classColumn }] as Record<string, Column>[];
  return {
    methods,
    alarms: alarmsTable(log, 'Alarms on coverage', byGroup, groupLanes, 'rate'),
    ...(classLanes.length > 0 && {
      classAlarms: alarmsTable(log, "Alarms on each class's coverage", byClass, classLanes, 'rate'),
    }),
    ...(sizeLanes.length > 0 && {
      sizeAlarms: alarmsTable(log, `Alarms on ${size.title.toLowerCase()}`, byGroup, sizeLanes, size.unit),
    }),
    ...(groups && { groups }),
    windows: groupWindows(log, runs, groupLanes, size),
    ...(classLanes.length > 0 && {
      classWindows: windowsTable(
        'Windows of each class',
        byClass,
        classLanes,
        { coverage: coverageColumn(log.alpha), ...limitColumns },
        ({ rows, limits }) => ({ coverage: coverageOf(log, runs[0], rows), ...limits }),
      ),
    }),
    ...(sizeLanes.length > 0 && {
      sizeWindows: windowsTable('Windows of all rows, labelled or not', byGroup, sizeLanes, { size }, ({ rows }) => ({
        size: boundedSize(log, runs[0], rows),
      })),
    }),
  };
}
