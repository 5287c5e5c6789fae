// Label-weighted conformal prediction (Bhattacharyya, Ding and Barber 2026, arXiv 2606.28598).
import { type Codes, range, tally } from '../../stats/arrays.js';
import type { SetMethod } from '../method.js';

/** The threshold at which every class counts alike, however many rows it has. */
export function labelWeightedThreshold(scores: Float64Array, labels: Codes, classes: number, alpha: number): number {
  const weights = Array.from(tally(labels, classes), (rows) => (rows === 0 ? 0 : 1 / (classes * rows)));
  const heaviest = weights.reduce((a, b) => Math.max(a, b));
  if (alpha <= heaviest) return Infinity;
  let weight = 0;
  for (const row of range(scores.length).sort((a, b) => scores[a] - scores[b])) {
    weight += weights[labels[row]];
    if (weight >= 1 - alpha + heaviest - 1e-12) return scores[row];
  }
  return Infinity;
}

export const labelWeighted: SetMethod = {
  guarantee: (coverage) =>
    `At least ${coverage} coverage averaged over classes, rare and common alike. Nothing for any one class, nor over all rows.`,
  covers: 'macro',
  fit: ({ calibration, scorer }, { alpha }) => ({
    threshold: labelWeightedThreshold(calibration.scores, calibration.labels, scorer.classes, alpha),
  }),
};
