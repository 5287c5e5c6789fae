import type { SetSizes } from '../apply/count.js';
import { summarise, summariseByGroup } from '../../stats/summary.js';
import type { Rows } from '../rows.js';

/** Mean size and size gap on rows that a choice is made on. For choosing only: a shown gap comes from `meanGap`. */
export function sizeSpread(sizes: SetSizes, rows: Rows, groupCount: number, minGroup: number) {
  const size = summarise(sizes, { weights: rows.weights }).mean;
  const groups = summariseByGroup(sizes, { codes: rows.groups, count: groupCount, weights: rows.weights })
    .filter(({ n }) => n >= minGroup)
    .sort((a, b) => a.mean - b.mean);
  if (groups.length < 2) return { size, gap: 0, standardError: 0 };
  const [least, most] = [groups[0], groups[groups.length - 1]];
  return {
    size,
    gap: most.mean - least.mean,
    standardError: Math.sqrt(most.variance / most.n + least.variance / least.n),
  };
}

/** The first of the candidates with the smallest gap, among those at most `allowance` larger than the first. */
export function narrowest<Candidate extends { size: number; gap: number }>(candidates: Candidate[], allowance: number) {
  const budget = candidates[0].size * (1 + allowance);
  return candidates.reduce((best, next) => (next.size <= budget && next.gap < best.gap ? next : best));
}
