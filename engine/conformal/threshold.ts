// The split conformal threshold (Vovk, Gammerman and Shafer 2005), which every method shares.
import { concatenated, sum } from '../stats/arrays.js';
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

/** The calibration rows that set one threshold. They may be given in parts. */
export class Pool {
  readonly order: OrderStatistics;
  readonly weighted?: { scores: Float64Array; weights: Float64Array };

  constructor(scores: Float64Array[], weights?: Float64Array[]) {
    const joined = (parts: Float64Array[]) => (parts.length === 1 ? parts[0] : concatenated(parts, Float64Array));
    this.order = new OrderStatistics(scores);
    this.weighted = weights && { scores: joined(scores), weights: joined(weights) };
  }

  /** Keeping every score at most this covers 1 − α of new rows. +∞ when the scores are too few. */
  threshold(alpha: number): number {
    const { order, weighted } = this;
    if (weighted && alpha < 1)
      return valueAtWeight(weighted.scores, weighted.weights, conformalWeight(weighted.weights, alpha));
    const rank = conformalRank(order.length, alpha);
    if (rank > order.length) return Infinity;
    return rank <= 0 ? -Infinity : order.kthSmallest(rank);
  }
}

export const poolOf = (scores: Float64Array, weights?: Float64Array): Pool => new Pool([scores], weights && [weights]);

export const threshold = (scores: Float64Array, alpha: number, weights?: Float64Array): number =>
  poolOf(scores, weights).threshold(alpha);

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
