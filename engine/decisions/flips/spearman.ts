// Spearman's rank correlation, with a p-value from every ordering where there are few.
import { sum } from '../../stats/arrays.js';
import { sampledTest } from '../../stats/chance-test.js';
import { type Random, shuffle } from '../../stats/random.js';
import { dot } from '../../stats/vectors.js';

const MOST_ENUMERATED = 9;

/** Ranks less their mean; tied values share theirs. */
const centredRanks = (values: number[]) =>
  values.map((value) => sum(values.map((other) => Math.sign(value - other))) / 2);

/** The share of the orderings of `y` from place `from` on whose product with `x` is at least `least` in size. */
function shareReaching(x: number[], y: number[], least: number, from = 0): number {
  if (from === y.length) return Number(Math.abs(dot(x, y)) >= least);
  let total = 0;
  for (let i = from; i < y.length; i++) {
    [y[from], y[i]] = [y[i], y[from]];
    total += shareReaching(x, y, least, from + 1);
    [y[from], y[i]] = [y[i], y[from]];
  }
  return total / (y.length - from);
}

/** Two-sided. Null if either side is constant. */
export function spearman(first: number[], second: number[], random: Random): { rho: number; p: number } | null {
  const [x, y] = [first, second].map(centredRanks);
  const [product, scale] = [dot(x, y), Math.sqrt(dot(x, x) * dot(y, y))];
  if (scale === 0) return null;
  const draw = (length: number) => Float64Array.from({ length }, () => Math.abs(dot(x, shuffle(y, random))));
  const size = Math.abs(product);
  return {
    rho: product / scale,
    p: x.length <= MOST_ENUMERATED ? shareReaching(x, y, size) : sampledTest(size, draw).p,
  };
}
