// How far the answers to a case differ between two conditions, and between reruns of one.
// Bellibatlu and Singh 2026, arXiv 2609.03221. For scores, the excess is half the energy distance of Székely and Rizzo.
import type { Answers, Kind } from '../../core/decision-logs.js';
import { answersOf } from './answers.js';

/** One condition's answers to one case, counted by the case's distinct values. */
class Tally {
  readonly counts: Float64Array;
  answers = 0;
  /** Pairs of answers from different repeats. Two copies of one repeat are no pair. */
  pairs = 0;

  constructor(levels: number) {
    this.counts = new Float64Array(levels);
  }
}

/** The sum, over every answer of `a` and every answer of `b`, of how far they differ. */
export function totalDifference(a: Tally, b: Tally, levels: number[], kind: Kind): number {
  let total = 0;
  if (kind !== 'score') {
    for (let k = 0; k < levels.length; k++) total += a.counts[k] * (b.answers - b.counts[k]);
    return total;
  }
  for (let k = 1, belowA = 0, belowB = 0; k < levels.length; k++) {
    belowA += a.counts[k - 1];
    belowB += b.counts[k - 1];
    total += (levels[k] - levels[k - 1]) * (belowA * (b.answers - belowB) + belowB * (a.answers - belowA));
  }
  return total;
}

/** The flip rate of a case: the mean difference between the conditions. NaN if either has no answer. */
export const across = (a: Tally, b: Tally, levels: number[], kind: Kind): number =>
  totalDifference(a, b, levels, kind) / (a.answers * b.answers);

/** The instability of a case: the mean difference between reruns, over the conditions that were rerun. NaN if neither was. */
export function within(a: Tally, b: Tally, levels: number[], kind: Kind): number {
  const first = a.pairs > 0 ? totalDifference(a, a, levels, kind) / (2 * a.pairs) : NaN;
  if (b.pairs === 0) return first;
  const second = totalDifference(b, b, levels, kind) / (2 * b.pairs);
  return a.pairs > 0 ? (first + second) / 2 : second;
}

/** Two conditions' answers, coded so that any case can be counted quickly under any weights on the repeats. */
export class Contrast {
  /** Each case's distinct values, in ascending order. */
  readonly levels: number[][];
  /** The counts of the case last given to `count`. */
  readonly a: Tally;
  readonly b: Tally;
  readonly #codes: Int16Array[];

  constructor(
    readonly first: Answers,
    readonly second: Answers,
    readonly cases: number,
    readonly kind: Kind,
  ) {
    this.levels = Array.from({ length: cases }, (_, index) =>
      [...new Set([...answersOf(first, index), ...answersOf(second, index)])].sort((x, y) => x - y),
    );
    this.#codes = [first, second].map(({ values, repeats }) => {
      const codes = new Int16Array(values.length);
      for (let at = 0; at < values.length; at++) codes[at] = this.levels[(at / repeats) | 0].indexOf(values[at]);
      return codes;
    });
    const most = first.repeats + second.repeats;
    [this.a, this.b] = [new Tally(most), new Tally(most)];
  }

  /** Counts a case into `a` and `b`, with each repeat as many `times` as it was drawn, or else once. */
  count(index: number, firstTimes?: Int32Array, secondTimes?: Int32Array): void {
    this.#fill(this.a, this.#codes[0], index, this.first.repeats, firstTimes);
    this.#fill(this.b, this.#codes[1], index, this.second.repeats, secondTimes);
  }

  #fill(tally: Tally, codes: Int16Array, index: number, repeats: number, times?: Int32Array): void {
    const { counts } = tally;
    for (let k = this.levels[index].length - 1; k >= 0; k--) counts[k] = 0;
    let answers = 0;
    let squares = 0;
    for (let repeat = 0; repeat < repeats; repeat++) {
      const code = codes[index * repeats + repeat];
      if (code < 0) continue;
      const weight = times === undefined ? 1 : times[repeat];
      counts[code] += weight;
      answers += weight;
      squares += weight * weight;
    }
    tally.answers = answers;
    tally.pairs = (answers * answers - squares) / 2;
  }

  /** Each case's flip rate, or NaN. It needs no reruns. */
  flipRates(): Float64Array {
    return this.#byCase(across);
  }

  /** Each case's instability, or NaN. */
  rerunRates(): Float64Array {
    return this.#byCase(within);
  }

  #byCase(measure: typeof across): Float64Array {
    return Float64Array.from(this.levels, (levels, index) => {
      this.count(index);
      return measure(this.a, this.b, levels, this.kind);
    });
  }
}
