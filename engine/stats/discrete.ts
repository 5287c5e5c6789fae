// Sums of independent draws, one for each case. Resampling from counts in this way costs one draw a case, however
// many answers the case holds.
import binomialPmf from '@stdlib/stats-base-dists-binomial-pmf';
import { type Random, uniformAt } from './random.js';

/** A discrete distribution: the values that one case can take by chance. The chances add up to 1. */
export interface Discrete {
  values: number[];
  chances: number[];
}

const MOST_DOUBLED = 24;

/** Without the rounding error that would keep equal values apart. */
export const settled = (value: number): number => Math.round(value * 2 ** 44) / 2 ** 44;

export function binomialDistribution(trials: number, chance: number, valueOf: (hits: number) => number): Discrete {
  const hits = Array.from({ length: trials + 1 }, (_, k) => k);
  return { values: hits.map(valueOf), chances: hits.map((k) => binomialPmf(k, trials, chance)) };
}

/** Walker's alias table (Vose 1991, IEEE TSE 17): each slot holds a cut, the value below it and the value above. */
function aliasTable({ values, chances }: Discrete): Float64Array {
  const table = Float64Array.from(values.flatMap((value) => [1, value, value]));
  const shares = chances.map((chance) => chance * values.length);
  const [small, large]: number[][] = [[], []];
  shares.forEach((share, slot) => (share < 1 ? small : large).push(slot));
  while (small.length > 0 && large.length > 0) {
    const [slot, donor] = [small.pop()!, large.pop()!];
    table[3 * slot] = shares[slot];
    table[3 * slot + 2] = values[donor];
    shares[donor] -= 1 - shares[slot];
    (shares[donor] < 1 ? small : large).push(donor);
  }
  return table;
}

function addDraws(sums: Float64Array, table: Float64Array, stream: number): void {
  const slots = table.length / 3;
  for (let draw = 0; draw < sums.length; draw++) {
    const place = uniformAt(stream, draw) * slots;
    const slot = place | 0;
    sums[draw] += table[3 * slot + 1 + +(place - slot >= table[3 * slot])];
  }
}

/** The sum of two draws from one distribution. */
function doubled({ values, chances }: Discrete): Discrete {
  const totals = new Map<number, number>();
  values.forEach((first, i) =>
    values.forEach((second, j) => {
      const total = settled(first + second);
      totals.set(total, (totals.get(total) ?? 0) + chances[i] * chances[j]);
    }),
  );
  return { values: [...totals.keys()], chances: [...totals.values()] };
}

/** Gives a function that draws sums, each of one value from every distribution. Copies of a term are drawn in bulk. */
export function sumDrawer(terms: Discrete[], random: Random): (draws: number) => Float64Array {
  const copiesOf = new Map<Discrete, number>();
  for (const term of terms) copiesOf.set(term, (copiesOf.get(term) ?? 0) + 1);
  const tables: Float64Array[] = [];
  for (let [term, copies] of copiesOf) {
    for (; copies > 1 && term.values.length <= MOST_DOUBLED; copies >>= 1, term = doubled(term)) {
      if (copies % 2 === 1) tables.push(aliasTable(term));
    }
    for (const table = aliasTable(term); copies > 0; copies--) tables.push(table);
  }
  return (draws) => {
    const sums = new Float64Array(draws);
    for (const table of tables) addDraws(sums, table, (random() * 2 ** 32) | 0);
    return sums;
  };
}

/** The exact chance that the sum passes a test. It visits every combination of values. */
export function chanceOfSum(terms: Discrete[], passes: (sum: number) => boolean, from = 0, sum = 0): number {
  if (from === terms.length) return Number(passes(sum));
  const { values, chances } = terms[from];
  let total = 0;
  for (let k = 0; k < values.length; k++) total += chances[k] * chanceOfSum(terms, passes, from + 1, sum + values[k]);
  return total;
}
