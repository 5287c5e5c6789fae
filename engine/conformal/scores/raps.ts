// Angelopoulos, Bates, Malik and Jordan (2021), "Uncertainty sets for image classifiers using conformal prediction".
// With no penalty it is APS (Romano, Sesia and Candès 2020).
import type { ScoreFunction } from './score.js';

export const RAPS_PENALTY = 0.01;

export function raps(penalty: number, freeRanks: number): ScoreFunction {
  return (p, rank, above, _top, u) => above + u * p + penalty * Math.max(0, rank - freeRanks);
}
