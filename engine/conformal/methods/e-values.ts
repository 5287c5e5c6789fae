// Conformal e-values (Gauthier, Bach and Jordan 2025), which `backward` and `adaptive-level` share.
import type { Scorer } from '../scores/scorer.js';
import type { LabelledRows } from '../sets/rows.js';

export const surprise = (p: number): number => -Math.log(Math.min(1, Math.max(p, 1e-12)));

/** The e-value of a label with this surprise, against `count` calibration rows whose surprises sum to `total`. */
export const eValue = (own: number, total: number, count: number): number =>
  own === 0 ? 0 : ((count + 1) * own) / (total + own);

/** The surprise of the true label of the i-th of these rows. */
export const trueSurprise = ({ index, labels }: LabelledRows, scorer: Scorer, i: number): number =>
  surprise(scorer.probabilityOf(index[i], labels[i]));

export function totalSurprise(rows: LabelledRows, scorer: Scorer): number {
  let total = 0;
  for (let i = 0; i < rows.index.length; i++) total += trueSurprise(rows, scorer, i);
  return total;
}
