// Covariance that is robust to clustering by item, and by participant too (Cameron, Gelbach and Miller 2011).
import type { Clustering, Tallies } from './tallies.js';

/** A sum of sparse vectors, which costs only the entries that were touched. */
export class SparseSum {
  readonly values: Float64Array;
  readonly #touched: Int32Array;
  readonly #isTouched: Uint8Array;
  #count = 0;

  constructor(size: number) {
    this.values = new Float64Array(size);
    this.#touched = new Int32Array(size);
    this.#isTouched = new Uint8Array(size);
  }

  add(index: number, value: number): void {
    if (!this.#isTouched[index]) this.#touched[this.#count++] = index;
    this.#isTouched[index] = 1;
    this.values[index] += value;
  }

  /** Adds `weight` times the sum's outer product to a square `matrix`, and starts a new sum. */
  flushInto(matrix: Float64Array, weight: number): void {
    const { values } = this;
    const touched = this.#touched;
    for (let i = 0; i < this.#count; i++) {
      const start = touched[i] * values.length;
      const scaled = weight * values[touched[i]];
      for (let j = 0; j < this.#count; j++) matrix[start + touched[j]] += scaled * values[touched[j]];
    }
    for (let i = 0; i < this.#count; i++) values[touched[i]] = this.#isTouched[touched[i]] = 0;
    this.#count = 0;
  }
}

/**
 * Square matrices of `size`: the estimate by item and, with participants, the two-way one. That can come out too small,
 * even negative, so every variance is the larger of the two.
 */
export interface Covariance {
  size: number;
  estimates: Float64Array[];
}

/** The covariance of a sum over tallies. `contribute` adds one tally's part. */
export function clusteredCovariance(
  { byItem, people }: Pick<Tallies, 'byItem' | 'people'>,
  size: number,
  contribute: (tally: number, sum: SparseSum) => void,
): Covariance {
  const sum = new SparseSum(size);
  const accumulate = (matrix: Float64Array, { order, cluster }: Clustering, sign: number) => {
    for (let i = 0; i < order.length; i++) {
      contribute(order[i], sum);
      if (i + 1 === order.length || cluster[i + 1] !== cluster[i]) sum.flushInto(matrix, sign);
    }
    return matrix;
  };
  const oneWay = accumulate(new Float64Array(size * size), byItem, 1);
  if (!people) return { size, estimates: [oneWay] };
  const twoWay = accumulate(accumulate(oneWay.slice(), people.byParticipant, 1), people.byBoth, -1);
  return { size, estimates: [oneWay, twoWay] };
}

/** A weighted sum of estimates. */
export type Combination = (readonly [index: number, weight: number])[];

/** The covariance of two contrasts, or the variance of one; never below 0. */
export function covarianceOf({ size, estimates }: Covariance, a: Combination, b = a): number {
  let largest = 0;
  for (const matrix of estimates) {
    let total = 0;
    for (const [i, weight] of a) for (const entry of b) total += weight * entry[1] * matrix[i * size + entry[0]];
    largest = Math.max(largest, total);
  }
  return largest;
}
