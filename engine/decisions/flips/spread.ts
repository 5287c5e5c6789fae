// All the conditions at once. The range within a case is from Morla et al. 2026, arXiv 2606.16723.
import type { Gap } from '../../core/estimate.js';
import { sampledTest } from '../../stats/chance-test.js';
import { mean, sum } from '../../stats/arrays.js';
import { shuffle } from '../../stats/random.js';
import { meanEstimate, summarise, wilson } from '../../stats/summary.js';
import { type Answers, answersOf, type Kind } from './answers.js';
import type { Design } from './differences.js';

export interface Spread {
  /** The range of one answer from each condition, or for a decision whether they are split. Its floor is that of as many reruns. */
  range: Gap | null;
  /** The highest mean answer of any condition minus the lowest. */
  between: { gap: Gap; p: number; highest: number; lowest: number } | null;
}

type Passes = (value: number) => boolean;

/** The mean range of some answers, given the chance that all of them pass a test. */
function expectedRange(levels: number[], kind: Kind, allPass: (passes: Passes) => number): number {
  if (kind !== 'score') return 1 - sum(levels.map((level) => allPass((value) => value === level)));
  const straddles = (level: number) => 1 - allPass((value) => value < level) - allPass((value) => value >= level);
  return sum(levels.slice(1).map((level, k) => (level - levels[k]) * straddles(level)));
}

function rangeOf(cases: number[][][], kind: Kind): Gap | null {
  const rerun = cases.filter((groups) => groups.some((answers) => answers.length > 1));
  const ranges = rerun.map((groups) => {
    const pooled = groups.flat();
    const levels = [...new Set(pooled)].sort((x, y) => x - y);
    const oneOfEach = (passes: Passes) =>
      groups.reduce((chance, answers) => chance && (chance * answers.filter(passes).length) / answers.length, 1);
    const shuffled = (passes: Passes) => {
      const passing = pooled.filter(passes).length;
      return groups.reduce((chance, _, drawn) => (chance * Math.max(0, passing - drawn)) / (pooled.length - drawn), 1);
    };
    return [oneOfEach, shuffled].map((allPass) => expectedRange(levels, kind, allPass));
  });
  const summary = summarise(ranges.map(([observed]) => observed));
  const estimate =
    kind !== 'score' && summary.variance === 0 ? wilson(summary.mean * summary.n, summary.n) : meanEstimate(summary);
  if (!estimate) return null;
  const [low, high] = [Math.max(0, estimate.low), Math.min(kind === 'score' ? Infinity : 1, estimate.high)];
  return { value: estimate.value, low, high, floor: mean(ranges.map(([, byChance]) => byChance)) };
}

function betweenOf(cases: number[][][], design: Design): Spread['between'] {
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
  const shuffled = () => widest(varying.map((row) => shuffle(row, design.random)));
  const { p, floor } = sampledTest(value, (length) => Float64Array.from({ length }, shuffled), 999);
  // The gap's error is at most the range of the conditions' errors, which is what the floor bounds.
  const high = Math.min(design.kind === 'score' ? Infinity : 1, value + floor);
  return { gap: { value, low: Math.max(0, value - floor), high, floor }, p, highest, lowest };
}

/** Over the cases that have an answer under every condition. */
export function measureSpread(conditions: Answers[], design: Design): Spread {
  const cases = Array.from({ length: design.cases }, (_, index) =>
    conditions.map((answers) => answersOf(answers, index)),
  );
  const complete = cases.filter((groups) => groups.every((answers) => answers.length > 0));
  const hasMeans = complete.length > 1 && design.kind !== 'category' && !design.batched;
  return { range: rangeOf(complete, design.kind), between: hasMeans ? betweenOf(complete, design) : null };
}
