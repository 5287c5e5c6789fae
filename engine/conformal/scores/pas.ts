// Prevalence-adjusted softmax (Ding, Fermanian and Salmon 2025, arXiv 2507.06867): the hinge score of p / π.
import type { Matrix } from '../../core/columns.js';

const SMALLEST_SHARE = 1e-12;

/** π when the training shares are unknown: the mean probability of each class on rows that set no threshold. */
export function predictedShares({ values, columns }: Matrix, rows: Int32Array): number[] {
  const totals = new Float64Array(columns);
  for (const row of rows) for (let k = 0; k < columns; k++) totals[k] += values[row * columns + k];
  return Array.from(totals, (total) => Math.max(SMALLEST_SHARE, total / rows.length));
}
