// Whether a majority vote removes the noise. Bellibatlu and Singh 2026, arXiv 2609.03221.
import hypergeometric from '@stdlib/stats-base-dists-hypergeometric-pmf';
import type { Answers } from '../../core/decision-logs.js';
import type { Estimate } from '../../core/estimate.js';
import { sum } from '../../stats/arrays.js';
import { bootstrap, emptyRatio, intervalOf } from '../../stats/bootstrap.js';
import { binomialDistribution, sumDrawer } from '../../stats/discrete.js';
import { quantile } from '../../stats/quantile.js';
import type { Random } from '../../stats/random.js';
import { spreadOf } from '../../stats/spread.js';
import { answersOf } from './answers.js';

export interface Vote {
  votes: number;
  instability: Estimate;
  /** The share of one run's instability that the vote removes. */
  removed: Estimate | null;
  /** The mean and the 95% band if every answer were an independent draw at its case's own rate. */
  expected: Estimate;
}

const MOST_VOTES = 15;
const NULL_DRAWS = 2000;

/** The chance that two disjoint sets of `votes` of a case's repeats have different majorities. */
export function voteDisagreement(repeats: number, ones: number, votes: number): number {
  let chance = 0;
  for (let first = Math.max(0, ones + votes - repeats); first <= Math.min(ones, votes >> 1); first++) {
    for (let second = (votes >> 1) + 1; second <= Math.min(votes, ones - first); second++) {
      chance +=
        hypergeometric(first, repeats, ones, votes) * hypergeometric(second, repeats - votes, ones - first, votes);
    }
  }
  return 2 * chance;
}

function remembered<Value>(work: (repeats: number, ones: number) => Value): typeof work {
  const known = new Map<string, Value>();
  return (repeats, ones) => {
    const key = `${repeats} ${ones}`;
    return known.get(key) ?? known.set(key, work(repeats, ones)).get(key)!;
  };
}

/** The instability of 1, 3, 5, … votes, pooled over binary actions. Every point rests on the same cells. */
export function measureVotes(actions: Answers[], cases: number, random: Random): Vote[] {
  const rerun = actions
    .flatMap((answers) => Array.from({ length: cases }, (_, index) => ({ index, present: answersOf(answers, index) })))
    .map(({ index, present }) => ({ index, repeats: present.length, ones: sum(present) }))
    .filter(({ repeats }) => repeats > 1);
  const usual = quantile(
    rerun.map(({ repeats }) => repeats),
    0.25,
  );
  const sizes = Array.from({ length: (MOST_VOTES + 1) / 2 }, (_, k) => 2 * k + 1).filter((votes) => 2 * votes <= usual);
  const cells = rerun.filter(({ repeats }) => repeats >= 2 * sizes[sizes.length - 1]);
  const varying = cells.filter(({ repeats, ones }) => ones > 0 && ones < repeats);
  if (sizes.length < 2 || varying.length === 0) return [];

  const curves = sizes.map((votes) => {
    const disagreement = remembered((repeats, ones) => voteDisagreement(repeats, ones, votes));
    const ratio = emptyRatio(cases);
    for (const { index, repeats, ones } of cells) {
      ratio.top[index] += disagreement(repeats, ones);
      ratio.bottom[index]++;
    }
    const term = remembered((repeats, ones) =>
      binomialDistribution(repeats, ones / repeats, (k) => disagreement(repeats, k)),
    );
    const terms = varying.map(({ repeats, ones }) => term(repeats, ones));
    const byChance = sumDrawer(terms, random)(NULL_DRAWS).map((total) => total / cells.length);
    return { ratio, expected: spreadOf(byChance) };
  });
  const single = curves[0].ratio.top;
  const removed = curves.map(({ ratio }) => ({
    top: single.map((one, index) => one - ratio.top[index]),
    bottom: single,
  }));
  const drawn = bootstrap([...curves.map(({ ratio }) => ratio), ...removed], random).map((each) => intervalOf(each!));
  return sizes.map((votes, k) => ({
    votes,
    instability: drawn[k],
    removed: k === 0 ? null : drawn[sizes.length + k],
    expected: curves[k].expected,
  }));
}
