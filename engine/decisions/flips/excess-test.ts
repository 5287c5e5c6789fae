// The test of no effect: within each case, the answers are shuffled between the two conditions.
import logChoose from '@stdlib/math-base-special-binomcoefln';
import { type Chance, sumTest, type Test } from '../../stats/chance-test.js';
import type { Discrete } from '../../stats/discrete.js';
import { type Random, shuffle } from '../../stats/random.js';
import { across, type Contrast, within } from './contrast.js';

/** A case that can be split in more ways than this is shuffled this many times instead. */
const MOST_SPLITS = 128;

/** Every way to take `wanted` of the pooled answers, with the logarithm of how many arrangements give it. */
function* splits(
  pooled: number[],
  wanted: number,
  left: number,
  taken: number[] = [],
  ways = 0,
): Generator<[number[], number], void, void> {
  if (taken.length === pooled.length) return yield [taken, ways];
  const here = pooled[taken.length];
  for (let take = Math.max(0, wanted - (left - here)); take <= Math.min(here, wanted); take++) {
    yield* splits(pooled, wanted - take, left - here, [...taken, take], ways + logChoose(here, take));
  }
}

/** What the excess of the case that was last counted could be by chance. */
function nullDistribution({ a, b, kind }: Contrast, levels: number[], pooled: number[], random: Random): Discrete {
  const observed = levels.map((_, k) => a.counts[k]);
  const excessWith = (taken: number[]) => {
    for (let k = 0; k < levels.length; k++) b.counts[k] = pooled[k] - (a.counts[k] = taken[k]);
    return across(a, b, levels, kind) - within(a, b, levels, kind);
  };
  const total = a.answers + b.answers;
  // The commonest value takes whatever the others leave.
  const most = pooled.reduce((product, count) => product * (count + 1), 1) / (Math.max(...pooled) + 1);
  if (most <= MOST_SPLITS) {
    const all = [...splits(pooled, a.answers, total)];
    const chances = all.map(([, ways]) => Math.exp(ways - logChoose(total, a.answers)));
    return { values: all.map(([taken]) => excessWith(taken)), chances };
  }
  // The observed split is one of the sample, which keeps the test exact.
  const values = [excessWith(observed)];
  const answers = pooled.flatMap((count, k) => Array<number>(count).fill(k));
  while (values.length < MOST_SPLITS) {
    shuffle(answers, random);
    observed.fill(0);
    for (let i = 0; i < a.answers; i++) observed[answers[i]]++;
    values.push(excessWith(observed));
  }
  return { values, chances: values.map(() => 1 / MOST_SPLITS) };
}

/** Exact if the runs of a case are exchangeable between the conditions. */
export function excessTest(contrast: Contrast, chance: Chance): Test {
  const { a, b, kind } = contrast;
  const terms: Discrete[] = [];
  const known = new Map<string, Discrete>();
  let [observed, cases] = [0, 0];
  contrast.levels.forEach((levels, index) => {
    contrast.count(index);
    const excess = across(a, b, levels, kind) - within(a, b, levels, kind);
    if (Number.isNaN(excess)) return;
    cases++;
    observed += excess;
    if (levels.length === 1) return;
    const pooled = levels.map((_, k) => a.counts[k] + b.counts[k]);
    const key = kind === 'binary' && Math.min(...pooled) < MOST_SPLITS ? `${a.answers} ${pooled.join()}` : `${index}`;
    if (!known.has(key)) known.set(key, nullDistribution(contrast, levels, pooled, chance.random));
    terms.push(known.get(key)!);
  });
  const { p, floor } = sumTest(terms, observed, (total) => total, chance);
  return { p, floor: Math.max(0, floor / cases) };
}
