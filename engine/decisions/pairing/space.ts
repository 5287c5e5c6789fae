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
