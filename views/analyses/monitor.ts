import type { ReportTable, Row } from '../../engine/report/report.js';
import {
  distinct,
  dots,
  folded,
  heading,
  lines,
  type Sections,
  selector,
  sideBySide,
  table,
  type View,
  where,
} from '../index.js';

/** The two limits, as lines of their own beside the coverage. */
function withLimits(fixed: ReportTable): ReportTable {
  const limit = (name: string, method: string) =>
    fixed.rows.map((row) => ({ ...row, method, coverage: row[name], status: null }));
  return {
    ...fixed,
    rows: [...fixed.rows, ...limit('warningLimit', 'warning limit'), ...limit('alarmLimit', 'alarm limit')],
  };
}

function overTime(windows: ReportTable, alpha: number): Sections {
  const [fixed, aci] = ['static', 'aci'].map((method) => where(windows, { method }));
  // Windows that end at the same time would be drawn on top of each other.
  const x = distinct(fixed, 'to').length === fixed.rows.length ? 'to' : 'window';
  const ringed = { label: 'alarm', test: ({ status }: Row) => status === 'alarm' };
  return [
    lines(withLimits(fixed), {
      title: 'Coverage under the fixed threshold',
      note: 'The band is the 95% interval of each window. One window in twenty falls below the warning limit by chance.',
      x,
      y: 'coverage',
      series: 'method',
      ringed,
    }),
    lines(windows, { title: 'Coverage with and without ACI', x, y: 'coverage', series: 'method' }),
    sideBySide(
      lines(windows, {
        title: `What it costs: ${windows.columns.size.title.toLowerCase()}`,
        x,
        y: 'size',
        series: 'method',
      }),
      lines(aci, {
        title: 'The α that ACI used',
        note: 'Lower means a more cautious threshold.',
        x,
        y: 'level',
        series: 'method',
        target: { value: alpha, label: 'α asked for' },
      }),
    ),
    fixed.rows.some(({ labelled }) => labelled !== 1) &&
      lines(fixed, { title: 'Share of rows with a label', x, y: 'labelled' }),
    folded('Every window', () => [table(windows)]),
  ];
}

const view: View = ({ tables: { methods, alarms, groups, windows }, options }) => {
  const lanes = distinct(windows, 'group');
  const sections = (group: string) => overTime(where(windows, { group }), Number(options.alpha));
  const each = { by: 'group', series: 'method' };
  return [
    lanes.length > 0 && heading('Over time'),
    ...(lanes.length > 1 ? [selector('Group', lanes, sections)] : lanes.flatMap(sections)),
    table(alarms, ({ latest }) => latest === 'alarm' && 'in alarm now'),
    heading('Over the whole run'),
    table(methods),
    groups &&
      sideBySide(
        dots(groups, { title: 'Coverage by group', value: 'coverage', ...each }),
        dots(groups, { title: `${groups.columns.size.title} by group`, value: 'size', ...each }),
      ),
  ];
};

export default view;
