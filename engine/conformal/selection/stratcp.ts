// StratCP (Jin, Moon and Zitnik 2026): act on the confident cases of a batch while holding the share of wrong calls to
// a budget, and calibrate each deferred case on those that would have been deferred in its place.
import { countAtMost } from '../../stats/arrays.js';
import { threshold } from '../threshold.js';

const SLACK = 1e-12;

/** Calibration rows: the top probability, whether the top label is wrong, and the true label's score. */
export interface Known {
  confidence: Float64Array;
  wrong: Uint8Array;
  scores: Float64Array;
}

/** Every confidence that occurs, ascending, with how many wrong calibration rows and batch rows reach it. */
export class Cuts {
  readonly values: Float64Array;
  private readonly wrong: Int32Array;
  private readonly chosen: Int32Array;
  private readonly ratio: number;

  constructor(known: Known, batch: Float64Array) {
    const all = new Float64Array(known.confidence.length + batch.length);
    all.set(known.confidence);
    all.set(batch, known.confidence.length);
    this.values = all.sort().filter((value, i) => value !== all[i - 1]);
    this.wrong = this.reaching(known.confidence.filter((_, i) => known.wrong[i]));
    this.chosen = this.reaching(batch.slice());
    this.ratio = batch.length / (known.confidence.length + 1);
  }

  /** Whether the estimated share of wrong calls at a cut is within the budget, with these rows added to each count. */
  passes(cut: number, budget: number, moreWrong: number, moreChosen: number): boolean {
    return ((moreWrong + this.wrong[cut]) * this.ratio) / Math.max(1, moreChosen + this.chosen[cut]) <= budget + SLACK;
  }

  /** The lowest confidence that passes, or +∞. With one more wrong row, it is the confidence to act from. */
  lowest(budget: number, moreWrong = 1): number {
    return this.values.find((_, cut) => this.passes(cut, budget, moreWrong, 0)) ?? Infinity;
  }

  /** For each cut, the next higher confidence that passes with one more row chosen. */
  nextAbove(budget: number, moreWrong: number): Float64Array {
    const next = new Float64Array(this.values.length).fill(Infinity);
    for (let cut = next.length - 1; cut > 0; cut--)
      next[cut - 1] = this.passes(cut, budget, moreWrong, 1) ? this.values[cut] : next[cut];
    return next;
  }

  private reaching(confidences: Float64Array): Int32Array {
    confidences.sort();
    const counts = new Int32Array(this.values.length);
    for (let cut = 0, below = 0; cut < counts.length; cut++) {
      while (below < confidences.length && confidences[below] < this.values[cut]) below++;
      counts[cut] = confidences.length - below;
    }
    return counts;
  }
}

/**
 * The thresholds of a deferred row with some confidence: for its top label, and for any other. A calibration row is a
 * reference if, swapped with the deferred row and that row given the label in question, it would be deferred too.
 */
export function deferredThresholds(cuts: Cuts, known: Known, budget: number, alpha: number) {
  const lowest = [0, 1, 2].map((moreWrong) => cuts.lowest(budget, moreWrong));
  const next = [0, 1].map((moreWrong) => cuts.nextAbove(budget, moreWrong));
  const worked = new Map<number, Map<number, number>>();

  function thresholdBelow(ifWrong: number, ifRight: number): number {
    const kept = worked.get(ifWrong) ?? new Map<number, number>();
    worked.set(ifWrong, kept);
    if (!kept.has(ifRight)) {
      const references = known.scores.filter((_, i) => known.confidence[i] < (known.wrong[i] ? ifWrong : ifRight));
      kept.set(ifRight, threshold(references, alpha));
    }
    return kept.get(ifRight)!;
  }

  return (confidence: number): { top: number; other: number } => {
    const own = countAtMost(cuts.values, confidence) - 1;
    // Up to the row's own confidence it counts itself among the wrong; above it, it does not.
    const actFrom = (isWrong: number, more: number) =>
      lowest[more + isWrong] <= confidence ? lowest[more + isWrong] : next[more][own];
    return { top: thresholdBelow(actFrom(0, 0), actFrom(0, 1)), other: thresholdBelow(actFrom(1, 0), actFrom(1, 1)) };
  };
}
