// Where each figure started: at calibration, in a report, or in the log's own first rows.
import type { Calibration } from '../../conformal/apply/calibration.js';
import { type Baseline, rowsIn } from '../../conformal/monitor/windows.js';
import { conformalRank } from '../../conformal/threshold.js';
import type { Categorical } from '../../core/columns.js';
import { pick } from '../../stats/arrays.js';
import { groupingOf } from '../../stats/by-group.js';
import { effectiveCount, type Sampling, summarise, summariseByGroup, type Summary, Z95 } from '../../stats/summary.js';
import { estimateOf, type Report, type Row } from '../../report/report.js';
import { nameFinder } from '../../tables/names.js';
import type { Baselines, Log, Run } from './log.js';
import type { MonitorOptions } from './options.js';
import type { Timeline } from './timeline.js';

/** A saved report, and the method of it that was shipped. */
export interface Audit {
  report: Report;
  calibration: Calibration;
  method: string;
}

/** A log's outcomes, and who its rows are about. */
export interface Served extends Pick<Run, 'covered' | 'sizes'>, Pick<Log, 'groups' | 'classes'>, Sampling {
  isLabelled: (row: number) => boolean;
}

/** What a threshold from `n` rows covers. Its rank may be n + 1, which covers everything. */
export const promised = (n: number, alpha: number): Baseline => ({
  n,
  mean: n > 0 ? Math.max(1, conformalRank(n, alpha)) / n : 1,
  variance: 0,
});

/** A measured coverage, taken as no higher than the target: to fall back to the target is no fault. */
export function measuredCoverage(summary: Summary, alpha: number): Baseline | undefined {
  const n = effectiveCount(summary);
  return summary.mean > 0 ? { n, mean: Math.min(summary.mean, promised(n, alpha).mean), variance: 0 } : undefined;
}

/** A row of a report's table as a baseline. The width of its interval tells how many independent rows it is worth. */
function reported(row: Row | undefined, column: string, rows: number): Baseline | undefined {
  const { value = NaN, low = NaN, high = NaN } = estimateOf(row?.[column]) ?? {};
  if (column !== 'coverage')
    return Number.isFinite(high) ? { n: rows, mean: value, variance: rows * ((high - value) / Z95) ** 2 } : undefined;
  return value > low ? { n: (Z95 ** 2 * low * (1 - low)) / (value - low) ** 2, mean: value, variance: 0 } : undefined;
}

export function reportBaselines(
  { report, calibration, method }: Audit,
  groups: string[],
  classes?: string[],
): Log['baselines'] {
  const rowsOf = (table: string) => report.tables[table]?.rows.filter((row) => row.method === method) ?? [];
  const total = rowsOf('groups').reduce((rows, { n }) => rows + Number(n), 0) || report.inputs[0].rows;
  const family = (table: string, key: string, names: string[], column: string): Baselines['each'] => {
    const rows = rowsOf(table);
    const find = nameFinder(rows.map((row) => row[key] as string));
    return names.map((name) => rows[find(name) ?? -1]).map((row) => reported(row, column, Number(row?.n)));
  };
  const byGroup = (column: string) => ({
    all: reported(rowsOf('methods')[0], column, total),
    each: family('groups', 'group', groups, column),
  });
  return {
    groups: byGroup('coverage'),
    classes: classes && { each: family('classes', 'class', classes, 'coverage') },
    sizes: byGroup(calibration.kind === 'sets' ? 'size' : 'width'),
  };
}

/** With no report, the log's own start is the baseline: the rows before `until`, or else the earliest fifth. */
export function startBaselines(served: Served, timeline: Timeline, { alpha, calibrateUntil: until }: MonitorOptions) {
  const { groups, classes, counts, covered, sizes, isLabelled } = served;
  const { order, times, cutAt } = timeline;
  const end = until ? cutAt(until) : undefined;
  function startOf(rows: Int32Array): Int32Array {
    let left = rowsIn(rows, counts) / 5;
    const last = times[rows.find((row) => (left -= counts?.[row] ?? 1) <= 0) ?? -1];
    return rows.filter((row) => (end === undefined ? times[row] <= last : times[row] < end));
  }
  function baselines(
    values: Run['sizes'],
    by: Categorical,
    rows: Int32Array,
    from: (summary: Summary) => Baseline | undefined,
  ) {
    const [own, grouping] = [pick(values, rows), groupingOf({ ...served, groups: by }, rows)];
    return { all: from(summarise(own, grouping)), each: summariseByGroup(own, grouping).map(from) };
  }
  const labelled = startOf(order.filter(isLabelled));
  const coverage = (summary: Summary) => measuredCoverage(summary, alpha);
  return {
    groups: baselines(covered, groups, labelled, coverage),
    classes: classes && { each: baselines(covered, classes, labelled, coverage).each },
    sizes: baselines(sizes, groups, startOf(order), (summary) => (summary.n > 1 ? summary : undefined)),
  };
}
