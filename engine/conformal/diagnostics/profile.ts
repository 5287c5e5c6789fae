// What sets some rows apart from the others, as conditions on single features.
import { range } from '../../stats/arrays.js';
import { bestCondition, type Binned, type Condition, histogram } from './bins.js';

const MOST_TRAITS = 3;
/** A trait must be this much commoner among the rows than among the others. */
const LEAST_CONTRAST = 0.2;

export interface Trait extends Condition {
  /** The trait is to fail the condition. */
  negated: boolean;
  /** The share that has it, among the rows and among the others. */
  among: number;
  elsewhere: number;
}

/** The most telling first, and at most one for each feature. */
export function traitsOf(binned: Binned, members: Int32Array): Trait[] {
  const rows = binned.bins.length / binned.binnings.length;
  const isMember = new Uint8Array(rows);
  for (const row of members) isMember[row] = 1;
  const found = histogram(binned, isMember, range(rows));
  const shares = (sum: number, count: number) => [sum / members.length, (count - sum) / (rows - members.length)];
  const contrast = (sum: number, count: number) => Math.abs(shares(sum, count).reduce((a, b) => a - b));
  return binned.binnings
    .flatMap((binning, feature) => bestCondition(binning, feature, found, contrast) ?? [])
    .filter(({ merit }) => merit >= LEAST_CONTRAST)
    .sort((a, b) => b.merit - a.merit)
    .slice(0, MOST_TRAITS)
    .map(({ feature, from, to, sum, count }) => {
      const [among, elsewhere] = shares(sum, count);
      const negated = among < elsewhere;
      return {
        feature,
        from,
        to,
        negated,
        among: negated ? 1 - among : among,
        elsewhere: negated ? 1 - elsewhere : elsewhere,
      };
    });
}
