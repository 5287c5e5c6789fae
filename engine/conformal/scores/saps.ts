// Huang et al. (2024), "Conformal prediction for deep classifier via label ranking".
import type { ScoreFunction } from './score.js';

export const SAPS_PENALTY = 0.2;

export function saps(penalty: number): ScoreFunction {
  return (_p, rank, _above, top, u) => (rank === 1 ? u * top : top + (rank - 2 + u) * penalty);
}
