// Whether similar instances get similar scores: |f − f′| ≤ L d. Dwork, Hardt, Pitassi, Reingold and Zemel 2012.
import { quantile } from '../../stats/quantile.js';

const TOLERANCE = 1e-9;

/** A figure for each match, and NaN where its gap is. */
export const excesses = (gaps: Float64Array, distances: Float64Array, constant: number): Float64Array =>
  gaps.map((gap, at) => Math.max(0, gap - constant * distances[at]));

export const violations = (gaps: Float64Array, distances: Float64Array, constant: number): Float64Array =>
  excesses(gaps, distances, constant).map((excess) => (excess > TOLERANCE ? 1 : excess * 0));

/** The smallest constant that 95% of the matches keep to, and that all do. Matches at distance 0 have no ratio. */
export function smallestConstants(gaps: Float64Array, distances: Float64Array): { most: number; all: number } {
  const ratios = gaps.map((gap, at) => gap / distances[at]).filter(Number.isFinite);
  return { most: quantile(ratios, 0.95), all: quantile(ratios, 1) };
}
