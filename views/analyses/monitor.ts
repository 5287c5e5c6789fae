import { column } from '../../engine/report/columns.js';
import type { ReportTable, Row } from '../../engine/report/report.js';
import {
  distinct,
  dots,
  folded,
  heading,
  lines,
  nameOf,
  type Sections,
  selector,
  sideBySide,
  table,
  type View,
  where,
} from '../index.js';

const ringed = { label: 'alarm', test: ({ status }: Row) => status === 'alarm' };

/** Windows that end at the same time would be drawn on top of each other. */
const timeAxis = (windows: ReportTable) => (distinct(windows, 'to').length === windows.rows.length ? 'to' : 'window');

/** Coverage under the fixed threshold, with its two limits as lines of their own. */
function coverageChart(fixed: ReportTable, title: string) {
  const line = (name: string, method: string) =>
    fixed.rows.map((row) => ({ ...row, method, coverage: row[name], status: null }));
  const own = fixed.rows.map((row) => ({ method: 'static', ...row }));
  return lines(
    {
      ...fixed,
      columns: { method: column('Line', 'name', 'Coverage, or one of its limits.'), ...fixed.columns },
      rows: [...own, ...line('warningLimit', 'warning limit'), ...line('alarmLimit', 'alarm limit')],
    },
    {
      title,
      note: 'The band is the 95% interval of each window. One window in twenty falls below the warning limit by chance. An alarm may rest on several windows together.',
      ...{ x: timeAxis(fixed), y: 'coverage', series: 'method', ringed },
    },
  );
}

function withAci(windows: ReportTable, x: string, alpha: number): Sections {
  return [
    lines(windows, { title: 'Coverage with and without ACI', x, y: 'coverage', series: 'method' }),
    sideBySide(
      lines(windows, {
        title: `What it costs: ${windows.columns.size.title.toLowerCase()}`,
        x,
        y: 'size',
        series: 'method',
      }),
      lines(where(windows, { method: 'aci' }), {
        title: 'The α that ACI used',
        note: 'Lower means a more cautious threshold.',
        x,
        y: 'level',
        series: 'method',
        target: { value: alpha, label: 'α asked for' },
      }),
    ),
  ];
}

function overTime(windows: ReportTable, alpha: number): Sections {
  const fixed = where(windows, { method: 'static' });
  const x = timeAxis(fixed);
  return [
    coverageChart(fixed, 'Coverage under the fixed threshold'),
    ...(fixed.rows.length < windows.rows.length ? withAci(windows, x, alpha) : []),
    fixed.rows.some(({ labelled }) => labelled !== 1) &&
      lines(fixed, { title: 'Share of rows with a label', x, y: 'labelled' }),
    folded('Every window', () => [table(windows)]),
  ];
}

/** The windows of one lane at a time, those with an alarm first, and then the table of alarms. */
function byLane(
  windows: ReportTable,
  alarms: ReportTable,
  draw: (own: ReportTable, summary: Row) => Sections,
): Sections {
  const [key] = alarms.keys;
  const tested = alarms.rows.filter((row) => row.windows).sort((a, b) => Number(!!b.alarms) - Number(!!a.alarms));
  const names = tested.map((row) => nameOf(row[key]));
  const sections = (name: string) => draw(where(windows, { [key]: name }), tested[names.indexOf(name)]);
  return [
    ...(names.length > 1 ? [selector(alarms.columns[key].title, names, sections)] : names.flatMap(sections)),
    names.length > 0 && table(alarms, ({ latest }) => latest === 'alarm' && 'in alarm now'),
  ];
}

const sizeChart = (windows: ReportTable, { baseline }: Row) => [
  lines(windows, {
    title: `${windows.columns.size.title} over time`,
    ...{ x: timeAxis(windows), y: 'size', ringed, target: { value: Number(baseline), label: 'held to' } },
  }),
];

const view: View = ({ tables, options }) => {
  const { methods, alarms, groups, windows, classAlarms, classWindows, sizeAlarms, sizeWindows } = tables;
  const each = { by: 'group', series: 'method' };
  const isLabelled = methods.rows[0].coverage !== null;
  return [
    windows.rows.length > 0 && heading('Over time'),
    ...byLane(windows, alarms, (own) => overTime(own, Number(options.alpha))),
    ...(classWindows?.rows.length
      ? [
          heading('By class'),
          ...byLane(classWindows, classAlarms, (own) => [coverageChart(own, 'Coverage of the class')]),
        ]
      : []),
    ...(sizeWindows?.rows.length ? [heading('Drift in size'), ...byLane(sizeWindows, sizeAlarms, sizeChart)] : []),
    heading('Over the whole run'),
    table(methods),
    groups &&
      sideBySide(
        isLabelled && dots(groups, { title: 'Coverage by group', value: 'coverage', ...each }),
        dots(groups, { title: `${groups.columns.size.title} by group`, value: 'size', ...each }),
      ),
  ];
};

export default view;
