// Label-weighted conformal prediction (Bhattacharyya, Ding and Barber 2026, arXiv 2606.28598).
import { type Codes, sum, valuesByCode } from '../../stats/arrays.js';
import { valueAtWeight } from '../../stats/quantile.js';
import type { SetMethod } from '../method.js';
import { heaviest } from '../threshold.js';

/** The threshold at which every class counts alike, however many rows it has. */
export function labelWeightedThreshold(
  scores: Float64Array,
  labels: Codes,
  classes: number,
  alpha: number,
  given?: Float64Array,
): number {
  const own = given ?? new Float64Array(scores.length).fill(1);
  const totals = valuesByCode(own, labels, classes).map(sum);
  const weights = own.map((weight, i) => weight / (classes * totals[labels[i]]));
  const most = heaviest(weights);
  return alpha <= most ? Infinity : valueAtWeight(scores, weights, 1 - alpha + most - 1e-12);
}

export const labelWeighted: SetMethod = {
  guarantee: (coverage) =>
    `At least ${coverage} coverage averaged over classes, rare and common alike. Nothing for any one class, nor over all rows.`,
  covers: 'macro',
  fit: ({ calibration, scorer }, { alpha }) => ({
    threshold: labelWeightedThreshold(
      calibration.scores,
      calibration.labels,
      scorer.classes,
      alpha,
      calibration.weights,
    ),
  }),
};
