// What luck does to coverage. Given its n calibration rows, a threshold covers a share that follows Beta(k, n + 1 − k),
// where k is its rank (Vovk 2012), so the covered count among further rows is beta-binomial.
import { betaBinomial } from '../../stats/shortfall.js';
import { conformalRank } from '../threshold.js';

export interface Law {
  /** The calibration rows behind the threshold. Infinity where they are not known: coverage is then exactly 1 − α. */
  n: number;
  alpha: number;
}

/** The Beta's two shapes. The second is 0 when the threshold is infinite. */
export function shapesOf({ n, alpha }: Law): [number, number] {
  const rank = Math.max(1, conformalRank(n, alpha));
  return [rank, n + 1 - rank];
}

/** People, where rows share one. */
export function independentRows(index: Int32Array, units?: Int32Array): number {
  return units ? new Set(index.map((row) => units[row])).size : index.length;
}

/** The chances of the covered counts among `rows`, from the count `first` on. The rest are negligible. */
export function coveredCounts(rows: number, law: Law): { first: number; chances: number[] } {
  if (law.n === Infinity) return betaBinomial(rows, 1 - law.alpha, Infinity);
  const [a, b] = shapesOf(law);
  return b === 0 ? { first: rows, chances: [1] } : betaBinomial(rows, a / (a + b), a + b);
}
