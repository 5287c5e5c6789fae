// Randomisation tests. A sampled p-value counts the observed arrangement too, so it is never 0 (Phipson and Smyth 2010).
import { sum } from './arrays.js';
import { quantile } from './quantile.js';
import type { Random } from './random.js';
import { binomialDistribution, chanceOfSum, type Discrete, settled, sumDrawer } from './discrete.js';

export interface Test {
  p: number;
  /** What chance alone exceeds one time in twenty. */
  floor: number;
}

export interface Chance {
  random: Random;
  /** How many arrangements to sample, where there are too many to visit. */
  shuffles?: number;
}

export const SHUFFLES = 9999;
const FIRST_LOOK = 999;
/** A p-value above this after the first look decides nothing, so it is not refined. */
const HOPELESS = 0.2;
const MOST_ENUMERATED = 2 ** 20;

const reaches = (observed: number) => {
  const least = observed - 1e-9 * Math.max(1, Math.abs(observed));
  return (value: number) => value >= least;
};

/** How often `draw`'s values under the null hypothesis reach the observed one. */
export function sampledTest(observed: number, draw: (count: number) => Float64Array, shuffles = SHUFFLES): Test {
  const first = draw(FIRST_LOOK);
  const [floor, hits] = [quantile(first, 0.95), first.filter(reaches(observed)).length];
  if (hits >= HOPELESS * FIRST_LOOK) return { p: (1 + hits) / (1 + FIRST_LOOK), floor };
  const more = draw(shuffles - FIRST_LOOK).filter(reaches(observed)).length;
  return { p: (1 + hits + more) / (1 + shuffles), floor };
}

/** Tests `statistic` of a sum against the same of a sum of independent terms: exactly, where the combinations are few. */
export function sumTest(terms: Discrete[], observed: number, statistic: (sum: number) => number, chance: Chance): Test {
  const drawSums = sumDrawer(terms, chance.random);
  const draw = (count: number) => drawSums(count).map(statistic);
  const combinations = terms.reduce((product, { values }) => product * values.length, 1);
  if (combinations > MOST_ENUMERATED) return sampledTest(statistic(observed), draw, chance.shuffles);
  const isExtreme = reaches(statistic(observed));
  const p = chanceOfSum(terms, (total) => isExtreme(statistic(total)));
  return { p: Math.min(1, p), floor: quantile(draw(FIRST_LOOK), 0.95) };
}

/**
 * The two-sided sign-flip test of independent differences, with its floor on the scale of their sum over `per`.
 * Differences of one size make one binomial, so with sizes of 0 and 1 this is the exact McNemar test.
 */
export function signFlipTest(differences: ArrayLike<number>, per: number, chance: Chance): Test {
  const counts = new Map<number, number>();
  for (let i = 0; i < differences.length; i++) {
    const size = settled(Math.abs(differences[i]));
    if (size > 0) counts.set(size, (counts.get(size) ?? 0) + 1);
  }
  const terms = [...counts].map(([size, n]) => binomialDistribution(n, 0.5, (plus) => size * (2 * plus - n)));
  const { p, floor } = sumTest(terms, sum(differences), Math.abs, chance);
  return { p, floor: floor / per };
}
