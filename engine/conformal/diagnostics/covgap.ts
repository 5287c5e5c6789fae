// How far known groups are from the target: CovGap (Ding, Angelopoulos, Bates, Jordan and Tibshirani 2023) and its kin.
import { randomBeta, randomBinomial } from 'd3-random';
import type { Gap } from '../../core/estimate.js';
import { coveredCounts, type Law, shapesOf } from '../coverage-law/law.js';
import { mean, sum } from '../../stats/arrays.js';
import { quantile } from '../../stats/quantile.js';
import { seededRandom } from '../../stats/random.js';
import { effectiveCount, type Summary } from '../../stats/summary.js';

const MOST_DRAWS = 1000;
const FEWEST_DRAWS = 100;
const BINOMIALS = 500_000;

export type Distance = 'mean' | 'weighted' | 'shortfall' | 'largest';
const DISTANCES: Distance[] = ['mean', 'weighted', 'shortfall', 'largest'];

/** Some test rows, and the law of their threshold. Strata that share a threshold share the one `law` object. */
export interface Stratum {
  summary: Summary;
  law: Law;
}

function distances(deviations: number[], shares: number[]): Record<Distance, number> {
  const found = { mean: 0, weighted: 0, shortfall: 0, largest: 0 };
  deviations.forEach((deviation, s) => {
    found.mean += Math.abs(deviation) / deviations.length;
    found.weighted += Math.abs(deviation) * shares[s];
    found.shortfall += Math.max(0, -deviation) / deviations.length;
    found.largest = Math.max(found.largest, Math.abs(deviation));
  });
  return found;
}

const trialsOf = ({ summary }: Stratum) => Math.max(1, Math.round(effectiveCount(summary)));

/**
 * Each distance of the strata's coverages from the target; null if all are empty. The floor is what a flawless method
 * exceeds one time in twenty. By the triangle inequality a distance errs by no more than the same distance of the
 * coverages' own errors, which gives the interval.
 */
export function targetGaps(all: Stratum[], seed: number): Record<Distance, Gap> | null {
  const strata = all.filter(({ summary }) => summary.rows > 0);
  if (strata.length === 0) return null;
  const target = 1 - strata[0].law.alpha;
  const total = strata.reduce((rows, { summary }) => rows + summary.rows, 0);
  const shares = strata.map(({ summary }) => summary.rows / total);
  const trials = strata.map(trialsOf);
  const random = seededRandom(seed, 'target floor');
  const [beta, binomial] = [randomBeta.source(random), randomBinomial.source(random)];
  const drawLuck = (law: Law) => (law.n === Infinity ? target : shapesOf(law)[1] === 0 ? 1 : beta(...shapesOf(law))());
  const drawRate = (s: number, rate: number) => binomial(trials[s], rate)() / trials[s];
  // Pulled towards a half, so that a stratum with no miss still has an error.
  const rates = strata.map(({ summary }, s) => (summary.mean * trials[s] + 0.5) / (trials[s] + 1));

  const length = Math.max(FEWEST_DRAWS, Math.min(MOST_DRAWS, Math.floor(BINOMIALS / strata.length)));
  const laws = [...new Set(strata.map(({ law }) => law))];
  const draws = Array.from({ length }, () => {
    const luck = new Map(laws.map((law) => [law, drawLuck(law)]));
    const errors = rates.map((rate, s) => drawRate(s, rate) - rate);
    const [flawless, error, mirrored] = [
      strata.map(({ law }, s) => drawRate(s, luck.get(law)!) - target),
      errors,
      errors.map((one) => -one),
    ].map((deviations) => distances(deviations, shares));
    return { flawless, error: { ...error, shortfall: Math.max(error.shortfall, mirrored.shortfall) } };
  });
  const seen = distances(
    strata.map(({ summary }) => summary.mean - target),
    shares,
  );
  const gapOf = (name: Distance): Gap => {
    const [floor, error] = (['flawless', 'error'] as const).map((kind) =>
      quantile(
        draws.map((draw) => draw[kind][name]),
        0.95,
      ),
    );
    // A count that only equals the floor is not beyond it, however the two were rounded.
    const low = seen[name] - Math.max(floor, error);
    return {
      value: seen[name],
      low: low > 1e-12 ? low : 0,
      high: Math.min(1, seen[name] + Math.max(floor, error)),
      floor,
    };
  };
  return Object.fromEntries(DISTANCES.map((name) => [name, gapOf(name)])) as Record<Distance, Gap>;
}

/** The CovGap that a flawless method has on average: noise alone makes it positive. */
export function expectedCovGap(all: Stratum[]): number {
  const strata = all.filter(({ summary }) => summary.rows > 0);
  return mean(
    strata.map((stratum) => {
      const [trials, target] = [trialsOf(stratum), 1 - stratum.law.alpha];
      const { first, chances } = coveredCounts(trials, stratum.law);
      return sum(chances.map((chance, i) => chance * Math.abs((first + i) / trials - target)));
    }),
  );
}
