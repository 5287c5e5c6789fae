// All the conditions at once. The range within a case is from Morla et al. 2026, arXiv 2606.16723.
import type { Answers, Kind } from '../../core/decision-logs.js';
import type { Gap } from '../../core/estimate.js';
import { mean, sum } from '../../stats/arrays.js';
import { sampledTest } from '../../stats/chance-test.js';
import { sumDrawer } from '../../stats/discrete.js';
import { quantile } from '../../stats/quantile.js';
import { type Random, shuffle } from '../../stats/random.js';
import { meanEstimate, summarise, wilson } from '../../stats/summary.js';
import { answersOf } from './answers.js';
import type { TestSettings } from './differences.js';

export interface Spread {
  /** The range of one answer from each condition, or for a decision whether they are split. */
  range: Gap | null;
  /** Its mean for as many answers drawn regardless of condition. */
  instability: number;
  /** The highest mean answer of any condition minus the lowest. */
  between: { gap: Gap; p: number; highest: number; lowest: number } | null;
}

/** About so many shuffles of single cases give the floor. */
const SHUFFLES = 4000;

/** For each level, how many of the answers are at it or, for scores, below it. */
function countsOf(answers: number[], levels: number[], kind: Kind): number[] {
  return levels.map((level) => {
    let count = 0;
    for (const answer of answers) count += Number(kind === 'score' ? answer < level : answer === level);
    return count;
  });
}

/** The mean range of some answers, given the chance that all of them are, or are not, among those counted at a level. */
function expectedRange(levels: number[], kind: Kind, chanceOfAll: (level: number, counted: boolean) => number): number {
  if (kind !== 'score') return 1 - sum(levels.map((_, k) => chanceOfAll(k, true)));
  return sum(
    levels.map((level, k) => k && (level - levels[k - 1]) * (1 - chanceOfAll(k, true) - chanceOfAll(k, false))),
  );
}

/** A case's range, its mean if conditions did not matter, and what it then could be. */
function rangeInCase(groups: number[][], kind: Kind, shuffles: number, random: Random) {
  const pooled = groups.flat();
  const levels = [...new Set(pooled)].sort((x, y) => x - y);
  const oneOfEach = (dealt: number[][]) => {
    const shares = dealt.map((answers) => countsOf(answers, levels, kind).map((count) => count / answers.length));
    return expectedRange(levels, kind, (k, counted) =>
      shares.reduce((chance, own) => chance * (counted ? own[k] : 1 - own[k]), 1),
    );
  };
  const counts = countsOf(pooled, levels, kind);
  const expected = expectedRange(levels, kind, (k, counted) => {
    const passing = counted ? counts[k] : pooled.length - counts[k];
    return groups.reduce((chance, _, drawn) => (chance * Math.max(0, passing - drawn)) / (pooled.length - drawn), 1);
  });
  const drawn = Array.from({ length: levels.length > 1 ? shuffles : 1 }, () => {
    let dealt = 0;
    shuffle(pooled, random);
    return oneOfEach(groups.map(({ length }) => pooled.slice(dealt, (dealt += length))));
  });
  const offset = expected - mean(drawn);
  const byChance = { values: drawn.map((range) => range + offset), chances: drawn.map(() => 1 / drawn.length) };
  return { observed: oneOfEach(groups), expected, byChance };
}

function rangeOf(cases: number[][][], { kind, random }: TestSettings): Pick<Spread, 'range' | 'instability'> {
  const rerun = cases.filter((groups) => groups.some((answers) => answers.length > 1));
  const shuffles = Math.max(6, Math.min(50, Math.round(SHUFFLES / (rerun.length * (rerun[0]?.length ?? 1)))));
  const ranges = rerun.map((groups) => rangeInCase(groups, kind, shuffles, random));
  const instability = mean(ranges.map(({ expected }) => expected));
  const summary = summarise(ranges.map(({ observed }) => observed));
  const estimate =
    kind !== 'score' && summary.variance === 0 ? wilson(summary.mean * summary.n, summary.n) : meanEstimate(summary);
  if (!estimate) return { range: null, instability };
  const [low, high] = [Math.max(0, estimate.low), Math.min(kind === 'score' ? Infinity : 1, estimate.high)];
  const totals = sumDrawer(
    ranges.map(({ byChance }) => byChance),
    random,
  )(999);
  return { range: { value: estimate.value, low, high, floor: quantile(totals, 0.95) / ranges.length }, instability };
}

function betweenOf(cases: number[][][], settings: TestSettings): Spread['between'] {
  const means = cases.map((groups) => Float64Array.from(groups, mean));
  const totals = new Float64Array(means[0].length);
  const widest = (rows: Float64Array[]) => {
    totals.fill(0);
    for (const row of rows) for (let group = 0; group < row.length; group++) totals[group] += row[group];
    return (Math.max(...totals) - Math.min(...totals)) / cases.length;
  };
  const varying = means.filter((row) => row.some((value) => value !== row[0]));
  const value = widest(varying);
  const [highest, lowest] = [Math.max(...totals), Math.min(...totals)].map((total) => totals.indexOf(total));
  const shuffled = () => widest(varying.map((row) => shuffle(row, settings.random)));
  const { p, floor } = sampledTest(value, (length) => Float64Array.from({ length }, shuffled), 999);
  // The gap's error is at most the range of the conditions' errors, which is what the floor bounds.
  const high = Math.min(settings.kind === 'score' ? Infinity : 1, value + floor);
  return { gap: { value, low: Math.max(0, value - floor), high, floor }, p, highest, lowest };
}

/** Over the cases that have an answer under every condition. */
export function measureSpread(conditions: Answers[], settings: TestSettings): Spread {
  const cases = Array.from({ length: settings.cases }, (_, index) =>
    conditions.map((answers) => answersOf(answers, index)),
  );
  const complete = cases.filter((groups) => groups.every((answers) => answers.length > 0));
  const hasMeans = complete.length > 1 && settings.kind !== 'category' && !settings.batched;
  const between = hasMeans ? betweenOf(complete, settings) : null;
  return { between, ...rangeOf(complete, settings) };
}
