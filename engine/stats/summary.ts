// A mean or a rate with its 95% interval, overall and by group, counting people where rows share one.
import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import type { Estimate } from '../core/estimate.js';

export const Z95 = 1.959963984540054;

export interface Summary {
  rows: number;
  /** Independent observations: people, or rows. */
  n: number;
  mean: number;
  /** Scaled so that the variance of the mean is `variance / n`. 0 when n < 2. */
  variance: number;
}

/** Which group each value belongs to and, where rows share a person, which person. */
export interface Grouping {
  codes: ArrayLike<number>;
  count: number;
  units?: Int32Array;
}

/** Each group's rows, sum and sum of squares, about an origin near the values so that little cancels. */
function moments(values: ArrayLike<number>, codes: ArrayLike<number>, count: number, origin: number): Float64Array {
  const totals = new Float64Array(3 * count);
  for (let i = 0; i < values.length; i++) {
    const at = 3 * codes[i];
    const value = values[i] - origin;
    totals[at]++;
    totals[at + 1] += value;
    totals[at + 2] += value * value;
  }
  return totals;
}

/** The cluster-robust variance: a person's deviations are added up before they are squared. */
function countPeople(summaries: Summary[], values: ArrayLike<number>, { codes, count }: Grouping, units: Int32Array) {
  const deviations = new Map<number, number>();
  for (let i = 0; i < values.length; i++) {
    const key = units[i] * count + codes[i];
    deviations.set(key, (deviations.get(key) ?? 0) + values[i] - summaries[codes[i]].mean);
  }
  const [people, squares] = [new Float64Array(count), new Float64Array(count)];
  deviations.forEach((deviation, key) => {
    people[key % count]++;
    squares[key % count] += deviation * deviation;
  });
  return summaries.map(({ rows, mean }, g) => summaryOf(rows, people[g], mean, squares[g]));
}

function summaryOf(rows: number, n: number, mean: number, squares: number): Summary {
  return { rows, n, mean, variance: n < 2 ? 0 : (Math.max(0, squares) / (n - 1)) * (n / rows) ** 2 };
}

export function summariseByGroup(values: ArrayLike<number>, grouping: Grouping): Summary[] {
  const origin = Number.isFinite(values[0]) ? values[0] : 0;
  const totals = moments(values, grouping.codes, grouping.count, origin);
  const summaries = Array.from({ length: grouping.count }, (_, g) => {
    const [rows, sum, squares] = totals.subarray(3 * g, 3 * g + 3);
    return summaryOf(rows, rows, (origin * rows + sum) / rows, squares - (sum * sum) / rows);
  });
  return grouping.units ? countPeople(summaries, values, grouping, grouping.units) : summaries;
}

export const summarise = (values: ArrayLike<number>, units?: Int32Array): Summary =>
  summariseByGroup(values, { codes: new Int32Array(values.length), count: 1, units })[0];

/** The summary of all rows from those of their groups, where no rows share a person. */
export function mergeSummaries(summaries: Summary[]): Summary {
  const present = summaries.filter(({ rows }) => rows > 0);
  const rows = present.reduce((total, group) => total + group.rows, 0);
  const mean = present.reduce((total, group) => total + group.rows * group.mean, 0) / rows;
  const squares = present.reduce(
    (total, group) => total + (group.rows - 1) * group.variance + group.rows * (group.mean - mean) ** 2,
    0,
  );
  return summaryOf(rows, rows, mean, squares);
}

/** The t interval. Null for fewer than two observations. */
export function meanEstimate({ n, mean, variance }: Summary): Estimate | null {
  if (n < 2) return null;
  const reach = Number.isFinite(mean) ? tQuantile(0.975, n - 1) * Math.sqrt(variance / n) : 0;
  return { value: mean, low: mean - reach, high: mean + reach };
}

/** The Wilson interval for `hits` of `n`. Null when n is 0. */
export function wilson(hits: number, n: number): Estimate | null {
  if (n === 0) return null;
  const z2 = Z95 * Z95;
  const centre = (hits + z2 / 2) / (n + z2);
  const reach = (Z95 * Math.sqrt((hits * (n - hits)) / n + z2 / 4)) / (n + z2);
  return { value: hits / n, low: hits === 0 ? 0 : centre - reach, high: hits === n ? 1 : centre + reach };
}

/** How many independent rows a summary of zeros and ones is worth: fewer than its rows when a person's rows agree. */
export function effectiveCount({ rows, n, mean, variance }: Summary): number {
  if (n === rows || variance < 1e-12) return n;
  return Math.min(rows, (mean * (1 - mean) * n * n) / ((n - 1) * variance));
}

export function rateEstimate(summary: Summary): Estimate | null {
  const n = effectiveCount(summary);
  return wilson(summary.mean * n, n);
}
