// A mean or a rate with its 95% interval, overall and by group, counting people where rows share one.
import type { Estimate } from '../core/estimate.js';
import { pick, range } from './arrays.js';
import { tQuantile } from './student.js';

export const Z95 = 1.959963984540054;

export interface Summary {
  rows: number;
  /** Independent observations: people, or rows. With weights, how many equal ones they are worth (Kish 1965). */
  n: number;
  mean: number;
  /** Scaled so that the variance of the mean is `variance / n`. 0 when n < 2. */
  variance: number;
  /** Only with weights: their sum, and how many people or rows carry them. */
  weighted?: { total: number; observations: number };
}

/** How some values were sampled. Each array has an entry for every value. */
export interface Sampling {
  /** The person, where rows share one. */
  units?: Int32Array;
  /** Sampling weights. */
  weights?: Float64Array;
  /** How many identical rows an entry stands for. Tallies have no people and no weights. */
  counts?: Float64Array;
}

/** Which group each value belongs to. */
export interface Grouping extends Sampling {
  codes: ArrayLike<number>;
  count: number;
}

/** Each group's size, sum and sum of squares, about an origin near the values so that little cancels. */
function moments(
  values: ArrayLike<number>,
  codes: ArrayLike<number>,
  count: number,
  origin: number,
  times?: Float64Array,
) {
  const totals = new Float64Array(3 * count);
  for (let i = 0; i < values.length; i++) {
    const at = 3 * codes[i];
    const value = values[i] - origin;
    const copies = times ? times[i] : 1;
    totals[at] += copies;
    totals[at + 1] += copies * value;
    totals[at + 2] += copies * value * value;
  }
  return totals;
}

/** The linearised variance of a ratio (Woodruff 1971): a person's weighted deviations are added up, then squared. */
function linearised(
  means: Summary[],
  values: ArrayLike<number>,
  { codes, count, units, weights }: Grouping,
): Summary[] {
  const [rows, people, squares, squaredWeights] = [0, 1, 2, 3].map(() => new Float64Array(count));
  const centres = Float64Array.from(means, ({ mean }) => mean);
  const add = (g: number, weight: number, deviation: number) => {
    people[g]++;
    squares[g] += deviation * deviation;
    squaredWeights[g] += weight * weight;
  };
  const persons = new Map<number, { weight: number; deviation: number }>();
  for (let i = 0; i < values.length; i++) {
    const g = codes[i];
    const weight = weights ? weights[i] : 1;
    const deviation = weight * (values[i] - centres[g]);
    rows[g]++;
    const person = units && persons.get(units[i] * count + g);
    if (person) {
      person.weight += weight;
      person.deviation += deviation;
    } else if (units) persons.set(units[i] * count + g, { weight, deviation });
    else add(g, weight, deviation);
  }
  persons.forEach(({ weight, deviation }, key) => add(key % count, weight, deviation));
  return means.map(({ rows: total, mean }, g) => {
    const { n, variance } = summaryOf(total, people[g], mean, squares[g]);
    if (!weights) return { rows: total, n, mean, variance };
    const worth = n === 0 ? 0 : Math.round((1e9 * total ** 2) / squaredWeights[g]) / 1e9;
    return {
      rows: rows[g],
      n: worth,
      mean,
      variance: n && (variance * worth) / n,
      weighted: { total, observations: n },
    };
  });
}

function summaryOf(rows: number, n: number, mean: number, squares: number): Summary {
  return { rows, n, mean, variance: n < 2 ? 0 : (Math.max(0, squares) / (n - 1)) * (n / rows) ** 2 };
}

const BYTE_VALUES = 256;

/** How often each byte occurs in each group. Counting takes a third of the time of adding up. */
function tallyBytes(values: Uint8Array, codes: ArrayLike<number>, count: number): Int32Array {
  const tallies = new Int32Array(BYTE_VALUES * count);
  for (let i = 0; i < values.length; i++) tallies[BYTE_VALUES * codes[i] + values[i]]++;
  return tallies;
}

/** The same moments, by way of tallies where those are far fewer than the rows. */
function momentsByGroup(values: ArrayLike<number>, { codes, count, weights, counts }: Grouping, origin: number) {
  const times = weights ?? counts;
  if (times || !(values instanceof Uint8Array) || values.length < 2 * BYTE_VALUES * count)
    return moments(values, codes, count, origin, times);
  const tallies = tallyBytes(values, codes, count);
  const seen = range(tallies.length).filter((cell) => tallies[cell] > 0);
  const groups = seen.map((cell) => cell / BYTE_VALUES);
  return moments(new Uint8Array(seen), groups, count, origin, new Float64Array(pick(tallies, seen)));
}

export function summariseByGroup(values: ArrayLike<number>, grouping: Grouping): Summary[] {
  const { count, units, weights } = grouping;
  const origin = Number.isFinite(values[0]) ? values[0] : 0;
  const totals = momentsByGroup(values, grouping, origin);
  const summaries: Summary[] = [];
  for (let at = 0; at < 3 * count; at += 3) {
    const rows = totals[at];
    const sum = totals[at + 1];
    summaries.push(summaryOf(rows, rows, (origin * rows + sum) / rows, totals[at + 2] - (sum * sum) / rows));
  }
  return units || weights ? linearised(summaries, values, grouping) : summaries;
}

/** All the values as one group. A grouping will do for `sampling`. */
export const summarise = (values: ArrayLike<number>, sampling: Sampling = {}): Summary =>
  summariseByGroup(values, {
    ...sampling,
    codes: new Uint8Array(values.length),
    count: 1,
  })[0];

/** How much of the population a summary stands for: its weight, or else its rows. */
export const massOf = ({ rows, weighted }: Summary): number => weighted?.total ?? rows;

/** The summary of all rows from those of their groups, where no rows share a person and none has a weight. */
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
