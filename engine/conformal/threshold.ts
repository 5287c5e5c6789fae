// The split conformal threshold (Vovk, Gammerman and Shafer 2005), which every method shares.
import { sum } from '../stats/arrays.js';
import { OrderStatistics, valueAtWeight } from '../stats/quantile.js';
import { effectiveCount, summarise } from '../stats/summary.js';

/** ⌈(n + 1)(1 − α)⌉. The slack keeps rounding from moving it: n = 9 at α = 0.7 is 3, not 4. */
export const conformalRank = (n: number, alpha: number): number =>
  Math.ceil((n + 1) * (1 - alpha) - Math.max(1e-9, n * 1e-15));

/** The fewest calibration rows that give a finite threshold. */
export const rowsNeeded = (alpha: number): number => Math.ceil(1 / alpha - 1 - 1e-9);

export function heaviest(weights: Float64Array): number {
  let most = 0;
  for (let i = 0; i < weights.length; i++) most = Math.max(most, weights[i]);
  return most;
}

/**
 * The weighted ⌈(n + 1)(1 − α)⌉ (Tibshirani, Barber, Candès and Ramdas 2019). The new row is given the largest of the
 * weights, so that one threshold serves every row that weighs no more.
 */
export const conformalWeight = (weights: Float64Array, alpha: number): number =>
  (1 - alpha) * (sum(weights) + heaviest(weights)) * (1 - 1e-12);

/** The calibration rows that set one threshold. */
export class Pool {
  readonly order: OrderStatistics;

  constructor(
    readonly scores: Float64Array,
    readonly weights?: Float64Array,
  ) {
    this.order = new OrderStatistics(scores);
  }

  /** Keeping every score at most this covers 1 − α of new rows. +∞ when the scores are too few. */
  threshold(alpha: number): number {
    const { scores, weights } = this;
    if (weights && alpha < 1) return valueAtWeight(scores, weights, conformalWeight(weights, alpha));
    const rank = conformalRank(scores.length, alpha);
    if (rank > scores.length) return Infinity;
    return rank <= 0 ? -Infinity : this.order.kthSmallest(rank);
  }
}

export const threshold = (scores: Float64Array, alpha: number, weights?: Float64Array): number =>
  new Pool(scores, weights).threshold(alpha);

/** How many rows of equal weight would set this threshold as surely. Heavy rows near or past it leave few. */
export function rowsBehind(
  { scores, weights }: { scores: Float64Array; weights?: Float64Array },
  limit: number,
): number {
  if (!weights || scores.length === 0) return scores.length;
  const covered = new Uint8Array(scores.length);
  for (let i = 0; i < scores.length; i++) covered[i] = +(scores[i] <= limit);
  const summary = summarise(covered, { weights });
  return Math.round(Math.min(summary.n, effectiveCount(summary)));
}
