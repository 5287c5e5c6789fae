// What luck does to coverage. Given its n calibration rows, a threshold covers a share that follows Beta(k, n + 1 − k),
// where k is its rank (Vovk 2012), so the covered count among further rows is beta-binomial.
import { sum } from '../../stats/arrays.js';
import { effectiveCount, type Summary } from '../../stats/summary.js';
import { conformalRank } from '../threshold.js';

const NEGLIGIBLE = 1e-100;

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
  const { n, alpha } = law;
  const [a, b] = shapesOf(law);
  if (b === 0) return { first: rows, chances: [1] };
  const ratioToNext = (count: number) =>
    ((rows - count) / (count + 1)) * (n === Infinity ? (1 - alpha) / alpha : (a + count) / (b + rows - count - 1));
  // Outwards from the middle, so that a million rows cost only the few thousand counts that can occur.
  const middle = Math.round(rows * (n === Infinity ? 1 - alpha : a / (a + b)));
  const [below, above] = [[1], [1]];
  for (let count = middle; count > 0 && below.at(-1)! > NEGLIGIBLE; count--)
    below.push(below.at(-1)! / ratioToNext(count - 1));
  for (let count = middle; count < rows && above.at(-1)! > NEGLIGIBLE; count++)
    above.push(above.at(-1)! * ratioToNext(count));
  const weights = below.toReversed().concat(above.slice(1));
  const total = sum(weights);
  return { first: middle + 1 - below.length, chances: weights.map((weight) => weight / total) };
}

/** The chance that at most some count of `rows` are covered. */
export function coveredCountCdf(rows: number, law: Law): (count: number) => number {
  const { first, chances } = coveredCounts(rows, law);
  let total = 0;
  const totals = chances.map((chance) => Math.min(1, (total += chance)));
  return (count) => (count < first ? 0 : (totals[count - first] ?? 1));
}

/** A p-value three standard errors out: the calibration rows are then not like the test rows. */
export const IMPLAUSIBLE = 0.00135;

/** The p-value of a coverage as low as the one summarised. */
export function chanceOfSoFew(summary: Summary, law: Law): number {
  const rows = Math.round(effectiveCount(summary));
  return rows === 0 ? 1 : coveredCountCdf(rows, law)(Math.round(summary.mean * rows));
}
