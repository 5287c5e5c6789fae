// The split conformal threshold (Vovk, Gammerman and Shafer 2005), which every method shares.
import { valuesByCode } from '../stats/arrays.js';
import { kthSmallest } from '../stats/quantile.js';

/** ⌈(n + 1)(1 − α)⌉. The slack keeps rounding from moving it: n = 9 at α = 0.7 is 3, not 4. */
export const conformalRank = (n: number, alpha: number): number =>
  Math.ceil((n + 1) * (1 - alpha) - Math.max(1e-9, n * 1e-15));

/** The fewest calibration rows that give a finite threshold. */
export const rowsNeeded = (alpha: number): number => Math.ceil(1 / alpha - 1 - 1e-9);

/** Keeping every score at most this covers 1 − α of new rows. +∞ when the scores are too few. */
export function threshold(scores: Float64Array, alpha: number): number {
  const rank = conformalRank(scores.length, alpha);
  if (rank > scores.length) return Infinity;
  return rank <= 0 ? -Infinity : kthSmallest(scores, rank);
}

/** One threshold for each key from 0 to `keyCount` − 1, from the scores that have that key. */
export function thresholdsByKey(
  scores: Float64Array,
  keys: ArrayLike<number>,
  keyCount: number,
  alpha: number,
): number[] {
  return valuesByCode(scores, keys, keyCount).map((own) => threshold(own, alpha));
}
