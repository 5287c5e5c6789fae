// Features cut into a few bins each, which is all that small trees and plain descriptions need.
import type { Categorical } from '../../core/columns.js';
import { countAtMost, pick, tally } from '../../stats/arrays.js';
import { quantiles } from '../../stats/quantile.js';
import { spread } from '../rows.js';

export const BINS = 32;
const CUT_ROWS = 20_000;

/** A number is in bin b or lower when it is at most `cuts[b]`. A category's bin b is `levels[b]`; rarer ones share the next. */
type Binning = { cuts: number[] } | { levels: string[] };

export interface Binned {
  /** Row-major, one column for each feature. */
  bins: Uint8Array;
  binnings: Binning[];
}

/** The rows whose `feature` is in a bin from `from` to `to`. */
export interface Condition {
  feature: number;
  from: number;
  to: number;
}

/** `BINS` entries for each feature. */
export interface Histogram {
  sums: Float64Array;
  counts: Float64Array;
}

/** The distinct quantiles below the greatest value, at these levels. */
export function cutsAt(values: ArrayLike<number>, levels: number[]): number[] {
  const [greatest, ...cuts] = quantiles(values, [1, ...levels]);
  return [...new Set(cuts)].filter((cut) => cut < greatest);
}

/** For each value, how many cuts lie below it: equal values stay together. */
export function binsOf(values: ArrayLike<number>, cuts: number[]): Uint8Array {
  const bins = new Uint8Array(values.length);
  const sorted = Float64Array.from(cuts);
  for (let i = 0; i < values.length; i++) {
    const atMost = countAtMost(sorted, values[i]);
    bins[i] = atMost > 0 && sorted[atMost - 1] === values[i] ? atMost - 1 : atMost;
  }
  return bins;
}

function binFeature(feature: Float64Array | Categorical): { binning: Binning; bins: Uint8Array } {
  if (feature instanceof Float64Array) {
    const levels = Array.from({ length: BINS - 1 }, (_, b) => b / (BINS - 1));
    const cuts = cutsAt(pick(feature, spread(feature.length, CUT_ROWS)), levels);
    return { binning: { cuts }, bins: binsOf(feature, cuts) };
  }
  const counts = tally(feature.codes, feature.levels.length);
  const kept = [...counts.keys()].sort((a, b) => counts[b] - counts[a]).slice(0, BINS - 1);
  const binOfCode = new Uint8Array(counts.length).fill(kept.length);
  kept.forEach((code, bin) => (binOfCode[code] = bin));
  return { binning: { levels: kept.map((code) => feature.levels[code]) }, bins: pick(binOfCode, feature.codes) };
}

export function binFeatures(features: (Float64Array | Categorical)[], rows: number): Binned {
  const bins = new Uint8Array(rows * features.length);
  const binnings = features.map((feature, f) => {
    const binned = binFeature(feature);
    for (let row = 0; row < rows; row++) bins[row * features.length + f] = binned.bins[row];
    return binned.binning;
  });
  return { bins, binnings };
}

/**
 * The best way to part the rows by one feature: at a cut, or one level against the rest. `merit` judges a side by its
 * sum and count. Null if no side has any merit.
 */
export function bestCondition(
  binning: Binning,
  feature: number,
  { sums, counts }: Histogram,
  merit: (sum: number, count: number) => number,
): (Condition & { merit: number; sum: number; count: number }) | null {
  const ordered = 'cuts' in binning;
  const sides = ordered ? binning.cuts.length : binning.levels.length;
  let best = null;
  for (let bin = 0, sum = 0, count = 0, most = 0; bin < sides; bin++) {
    sum = (ordered ? sum : 0) + sums[feature * BINS + bin];
    count = (ordered ? count : 0) + counts[feature * BINS + bin];
    const worth = merit(sum, count);
    if (worth > most) best = { feature, from: ordered ? 0 : bin, to: bin, merit: (most = worth), sum, count };
  }
  return best;
}

/** For each bin of each feature, the sum of `values` over these rows, and how many they are. */
export function histogram({ bins, binnings }: Binned, values: ArrayLike<number>, rows: Int32Array): Histogram {
  const width = binnings.length;
  const [sums, counts] = [new Float64Array(width * BINS), new Float64Array(width * BINS)];
  for (let i = 0; i < rows.length; i++) {
    const value = values[rows[i]];
    for (let f = 0, cell = rows[i] * width; f < width; f++, cell++) {
      const place = f * BINS + bins[cell];
      sums[place] += value;
      counts[place]++;
    }
  }
  return { sums, counts };
}
