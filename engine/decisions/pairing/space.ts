/** Texts as vectors of length 1. Two texts have the same cosine to the last bit, whichever comes first. */
export interface Space {
  size: number;
  cosine(i: number, j: number): number;
  /** How far a cosine of `sweep` may be from the true one. */
  slack: number;
  /** Gives `visit` each item in turn, with its cosine to every earlier one. The array is reused. */
  sweep(visit: (i: number, cosines: Float64Array) => void): void;
  /** Gives a function that writes the cosines of item `i` to these items, each at that item's place. */
  among(items: Int32Array): (i: number, into: Float64Array) => void;
}

/** From 0 to 1. Unlike 1 − cosine it is a metric. Rounding in the cosine would leave copies a hair apart. */
export const distanceOf = (cosine: number): number => (cosine > 1 - 1e-12 ? 0 : Math.sqrt(Math.min(2, 1 - cosine) / 2));

/** In two running sums, so that each addition need not wait for the last. */
export function dot(x: ArrayLike<number>, y: ArrayLike<number>): number {
  const { length } = x;
  let even = length % 2 === 1 ? x[length - 1] * y[length - 1] : 0;
  let odd = 0;
  for (let k = 1; k < length; k += 2) {
    even += x[k - 1] * y[k - 1];
    odd += x[k] * y[k];
  }
  return even + odd;
}

/** Whether a vector has a cosine with others. */
export function isDirection(vector: ArrayLike<number>): boolean {
  const squares = dot(vector, vector);
  return squares > 0 && Number.isFinite(squares);
}
