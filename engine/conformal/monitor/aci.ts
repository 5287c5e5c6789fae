// Adaptive conformal inference (Gibbs and Candès 2021): after each row, α moves up a little if it was covered and down
// if it was missed. It is never clipped: the guarantee needs full sets at or below 0, and empty ones at or above 1.
import { countAtMost } from '../../stats/arrays.js';
import { conformalRank } from '../threshold.js';

/** The scores that thresholds are taken from. */
export class ScorePool {
  private readonly sorted: Float64Array;
  private readonly arrivals?: Float64Array;
  private length: number;
  private next = 0;

  /** `scores` are in time order. With `recent`, the pool is always the latest so many; without, it never changes. */
  constructor(scores: Float64Array, recent?: number) {
    const kept = recent ? scores.subarray(Math.max(0, scores.length - recent)) : scores;
    this.length = kept.length;
    this.sorted = new Float64Array(recent ?? kept.length);
    this.sorted.set(kept.toSorted());
    if (!recent) return;
    this.arrivals = new Float64Array(recent);
    this.arrivals.set(kept);
    this.next = kept.length % recent;
  }

  threshold(alpha: number): number {
    const rank = conformalRank(this.length, alpha);
    return rank > this.length ? Infinity : rank <= 0 ? -Infinity : this.sorted[rank - 1];
  }

  add(score: number): void {
    const { sorted, arrivals } = this;
    if (!arrivals) return;
    if (this.length === arrivals.length) {
      const oldest = countAtMost(sorted, arrivals[this.next]) - 1;
      sorted.copyWithin(oldest, oldest + 1, this.length--);
    }
    const place = countAtMost(sorted.subarray(0, this.length), score);
    sorted.copyWithin(place + 1, place, this.length++);
    sorted[place] = arrivals[this.next] = score;
    this.next = (this.next + 1) % arrivals.length;
  }
}

/** The α and the threshold in force at each of `scores`, which are in time order. */
export function adapt(pool: ScorePool, scores: Float64Array, alpha: number, gamma: number) {
  const [levels, thresholds] = [new Float64Array(scores.length), new Float64Array(scores.length)];
  for (let i = 0, level = alpha; i < scores.length; i++) {
    levels[i] = level;
    thresholds[i] = pool.threshold(level);
    level += gamma * (alpha - +(scores[i] > thresholds[i]));
    pool.add(scores[i]);
  }
  return { levels, thresholds };
}

/** How far the miss rate over so many rows can be from α, whatever the rows are. */
export const aciBound = (alpha: number, gamma: number, rows: number): number =>
  (Math.max(alpha, 1 - alpha) + gamma) / (gamma * rows);
