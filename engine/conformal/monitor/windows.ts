// Windows of consecutive rows, each tested against where its figure started, allowing for the error of that start.
import betaCdf from '@stdlib/stats-base-dists-beta-cdf';
import { pick, range, sum } from '../../stats/arrays.js';
import { betaBinomial } from '../../stats/shortfall.js';
import { type Sampling, summarise, type Summary } from '../../stats/summary.js';

/** The chance of any false alarm, and of a false warning in one window. */
const LEVEL = 0.05;
export const USUAL_WINDOW = 200;
/** A window tells little more once it is so many times the rows of its baseline. */
const MOST_WORTH = 20;

export type Status = 'ok' | 'warning' | 'alarm';

/** A figure at the start: its mean over `n` independent rows, and the variance of one row. */
export type Baseline = Pick<Summary, 'n' | 'mean' | 'variance'>;

/** One figure of some rows, in time order. The arrays but `rows` have an entry for every row of the log. */
export interface Series extends Sampling {
  measure: 'coverage' | 'size';
  values: Uint8Array | Uint16Array | Int32Array | Float64Array;
  rows: Int32Array;
  /** For tallies. A window ends only where its period does. */
  periods?: Float64Array;
}

/** Windows of one size, and each one's share of the chance of a false alarm, by its number from 1. */
export interface Scale {
  size: number;
  share: (number: number) => number;
}

export interface Test {
  rows: Int32Array;
  mean: number;
  p: number;
  status: Status;
  /** For coverage: the lowest that raises no warning, and no alarm. */
  limits?: { warningLimit: number; alarmLimit: number };
}

/** `alarm` is the test that raised one: the window's own, or that of a longer stretch which ends in it. */
export interface Window extends Test {
  alarm?: Test;
}

export const rowsIn = (rows: Int32Array, counts?: Float64Array): number =>
  counts ? sum(pick(counts, rows)) : rows.length;

/** A known number of windows, which share the chance alike. */
export const fixedHorizon = (size: number, windows: number): Scale[] => [{ size, share: () => 1 / windows }];

/**
 * For a log that may grow for ever. Windows double in size whenever there would be over `most`, and the shares of all
 * the windows of all sizes add up to less than 1. Larger windows are thus paid for already, and find smaller drifts.
 */
export function openHorizon(rows: number, smallest: number, most: number): Scale[] {
  const harmonic = sum(Array.from(range(most), (k) => 1 / (k + 1)));
  const first = Math.max(0, Math.ceil(Math.log2(rows / (smallest * most))));
  const last = Math.max(first, Math.floor(Math.log2(rows / smallest)));
  return Array.from(range(last - first + 1), (k) => ({
    size: smallest * 2 ** (first + k),
    share: (number) => 1 / ((first + k + 1) * (first + k + 2) * number * harmonic),
  }));
}

/** Full windows only: a test of a window that is still filling would be repeated on the same rows. */
function windowsOf({ rows, counts, periods }: Series, size: number): Int32Array[] {
  const windows: Int32Array[] = [];
  for (let start = 0, end = 1, held = 0; end <= rows.length; end++) {
    held += counts ? counts[rows[end - 1]] : 1;
    if (held < size || (periods && periods[rows[end]] === periods[rows[end - 1]])) continue;
    windows.push(rows.subarray(start, end));
    [start, held] = [end, 0];
  }
  return windows;
}

/** Numbers each person's rows within one window. */
function visitsOf(windows: Int32Array[], units: Int32Array, rows: number): Int32Array {
  const visits = new Int32Array(rows);
  let at = 0;
  for (const window of windows) {
    const firstRows = new Map<number, number>();
    for (const row of window) {
      if (!firstRows.has(units[row])) firstRows.set(units[row], at);
      visits[at++] = firstRows.get(units[row])!;
    }
  }
  return visits;
}

/**
 * What a row is worth in a window: less than 1 where a person's rows agree, or weights differ. It is taken over all the
 * windows at once, since one that holds ten people cannot show how alike their rows are.
 */
function worthOfRow({ values, units, weights, rows: all }: Series, windows: Int32Array[]): number {
  if ((!units && !weights) || windows.length === 0) return 1;
  const rows = all.subarray(0, sum(windows.map(({ length }) => length)));
  const own = pick(values, rows);
  const { n, variance } = summarise(own, {
    units: units && visitsOf(windows, units, rows.length),
    weights: weights && pick(weights, rows),
  });
  return Math.min(1, (variance > 1e-12 ? (n * summarise(own).variance) / variance : n) / rows.length);
}

/** The covered count is beta-binomial (Vovk 2012). Against a measured baseline, that is Fisher's exact test. */
export function coverageTest({ n, mean }: Pick<Baseline, 'n' | 'mean'>, trials: number) {
  const rate = (mean * n) / (n + 1);
  const { first, chances } = rate > 1 - 1e-12 ? { first: trials, chances: [1] } : betaBinomial(trials, rate, n + 1);
  let total = 0;
  const totals = chances.map((chance) => Math.min(1, (total += chance)));
  return {
    p(coverage: number): number {
      const covered = Math.ceil(coverage * trials - 1e-6);
      return covered < first ? 0 : (totals[covered - first] ?? 1);
    },
    limit: (level: number) => (first + totals.findIndex((chance) => chance > level)) / trials,
  };
}

/** A two-sided t test. The larger variance serves both sides, since rare large sets leave either one looking steady by luck. */
function sizeChance(baseline: Baseline, { mean, variance }: Summary, worth: number): number {
  const change = Math.abs(mean - baseline.mean);
  if (!(change > 1e-6 * Math.abs(baseline.mean)) || worth < 2) return 1;
  const error = Math.sqrt(Math.max(variance, baseline.variance) * (1 / worth + 1 / baseline.n));
  const freedom = Math.max(1, Math.min(worth, baseline.n) - 1);
  return betaCdf(freedom / (freedom + (change / error) ** 2), freedom / 2, 0.5);
}

function testWindows(series: Series, baseline: Baseline, { size, share }: Scale, lanes: number): Test[] {
  const { measure, values, counts, weights } = series;
  const windows = windowsOf(series, size);
  const perRow = worthOfRow(series, windows);
  const laws = new Map<number, ReturnType<typeof coverageTest>>();
  return windows.map((rows, w) => {
    const summary = summarise(pick(values, rows), {
      counts: counts && pick(counts, rows),
      weights: weights && pick(weights, rows),
    });
    const worth = Math.max(
      1,
      Math.round(Math.min(summary.rows * perRow, Math.max(MOST_WORTH * baseline.n, USUAL_WINDOW))),
    );
    if (measure === 'coverage' && !laws.has(worth)) laws.set(worth, coverageTest(baseline, worth));
    const law = laws.get(worth);
    const level = (LEVEL * share(w + 1)) / lanes;
    const p = law ? law.p(summary.mean) : sizeChance(baseline, summary, worth);
    return {
      ...{ rows, mean: summary.mean, p },
      status: p <= level ? 'alarm' : p <= LEVEL ? 'warning' : 'ok',
      limits: law && { warningLimit: law.limit(LEVEL), alarmLimit: law.limit(level) },
    };
  });
}

/** The windows of the first scale, tested so that `lanes` such series raise any false alarm one time in twenty at most. */
export function watchSeries(series: Series, baseline: Baseline, scales: Scale[], lanes: number): Window[] {
  const [shown, ...longer] = scales.map((scale) => testWindows(series, baseline, scale, lanes));
  const endOf = ({ rows }: Test) => rows.byteOffset + rows.byteLength;
  const alarms = [shown, ...longer].flat().filter(({ status }) => status === 'alarm');
  return shown.map((window, w) => {
    const [from, to] = [w > 0 ? endOf(shown[w - 1]) : -1, w + 1 < shown.length ? endOf(window) : Infinity];
    const alarm = alarms.find((test) => from < endOf(test) && endOf(test) <= to);
    return alarm ? { ...window, status: 'alarm', alarm } : window;
  });
}
