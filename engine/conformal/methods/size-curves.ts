// Size curves for `equal-size`: S(t) is the mean number of labels with a score of at most t, on tuning rows.
import chiSquareQuantile from '@stdlib/stats-base-dists-chisquare-quantile';
import { type Block, forEachBlock, reachOfDepth } from '../apply/blocks.js';
import { countSets } from '../apply/count.js';
import { scoresWithin } from './ranked-scores.js';
import { type LabelledRows, rowsAt, spread, thin } from '../rows.js';
import { concatenated, countAtMost, pick, positionsByCode, sum, tally, valuesByCode } from '../../stats/arrays.js';
import { pooledVariance } from '../../stats/gap.js';
import { summariseByGroup, type Summary } from '../../stats/summary.js';
import { threshold } from '../threshold.js';
import type { SetTraining } from '../method.js';

const KNOTS = 512;
const KNOT_ROWS = 1000;
export const ROWS_PER_GROUP = 10_000;

export interface SizeCurves {
  /** Ascending scores. Curves are given at these, are straight between them and flat beyond. */
  knots: Float64Array;
  pooled: Float64Array;
  byGroup: Float64Array[];
  /** How much of each group's difference from the pooled curve is more than noise, from 0 to 1. */
  weights: number[];
}

/** True-label scores with the likeliest label given the lowest score of all. */
function topFirstScores({ scores, ranks }: LabelledRows): Float64Array {
  const lowered = scores.slice();
  for (let i = 0; i < lowered.length; i++) if (ranks![i] === 1) lowered[i] = -Infinity;
  return lowered;
}

/** Random-effects shrinkage. Cochran's Q must pass its 95% point first, or a gap that was only noise would grow. */
export function shrinkageWeights(summaries: Summary[]): number[] {
  const present = summaries.filter(({ n }) => n > 0);
  if (present.length < 2) return summaries.map(() => 0);
  const total = sum(present.map(({ n }) => n));
  const overall = sum(present.map(({ n, mean }) => n * mean)) / total;
  const within = pooledVariance(present);
  const between = sum(present.map(({ n, mean }) => n * (mean - overall) ** 2));
  const excess = Math.max(0, between - chiSquareQuantile(0.95, present.length - 1) * within);
  const tau2 = excess / (total - sum(present.map(({ n }) => n * n)) / total);
  return summaries.map(({ n }) => (n === 0 || tau2 === 0 ? 0 : tau2 / (tau2 + within / n)));
}

/** Quantiles of the scores, closer together at the low end, where small sets are decided. */
function chooseKnots(scores: Float64Array): Float64Array {
  scores.sort();
  const knots = Array.from(
    { length: KNOTS },
    (_, j) => scores[Math.round((j / (KNOTS - 1)) ** 2 * (scores.length - 1))],
  );
  return scores.length === 0 ? Float64Array.of(0) : Float64Array.from(new Set(knots));
}

/** Adds each label but a row's first to its group's steps, at the first knot that takes it in. */
function addSteps(
  { first, count, starts, scores }: Block,
  rows: LabelledRows,
  knots: Float64Array,
  steps: Float64Array[],
) {
  for (let i = 0; i < count; i++) {
    const step = steps[rows.groups[first + i]];
    const weight = rows.weights ? rows.weights[first + i] : 1;
    for (let cell = starts[i] + 1; cell < starts[i + 1]; cell++) {
      const next = countAtMost(knots, scores[cell]);
      step[next > 0 && knots[next - 1] === scores[cell] ? next - 1 : next] += weight;
    }
  }
}

/** The mean size at each knot, of so many rows. */
function curveOf(step: Float64Array, rows: number): Float64Array {
  const curve = new Float64Array(step.length - 1);
  for (let j = 0, labels = 0; j < curve.length; j++) curve[j] = 1 + (labels += step[j]) / rows;
  return curve;
}

export function sizeCurves({ scorer, tuning, groupCount }: SetTraining, alpha: number): SizeCurves {
  const kept = positionsByCode(tuning.groups, groupCount).map((own) => pick(own, spread(own.length, ROWS_PER_GROUP)));
  const rows = rowsAt(tuning, concatenated(kept, Int32Array));

  const [{ sizes }] = countSets(
    scorer,
    rows,
    [{ threshold: threshold(topFirstScores(tuning), alpha, tuning.weights) }],
    'fill',
  );
  const weights = shrinkageWeights(
    summariseByGroup(sizes, { codes: rows.groups, count: groupCount, units: rows.units, weights: rows.weights }),
  );

  // Equal sizes lie between the groups' present ones, so hardly any set outgrows today's largest.
  const largest = tally(sizes, scorer.classes + 1).findLastIndex((sets) => sets > 0);
  const reach = reachOfDepth(scorer.classes, 1 + Math.max(1, largest));
  const knots = chooseKnots(scoresWithin(scorer, thin(rows, KNOT_ROWS).index, reach, 1));
  const steps = kept.map(() => new Float64Array(knots.length + 1));
  forEachBlock(scorer, rows.index, reach, (block) => addSteps(block, rows, knots, steps));

  const [sampled, whole] = [rows, tuning].map(({ groups, weights }) =>
    weights ? valuesByCode(weights, groups, groupCount).map(sum) : tally(groups, groupCount),
  );
  const total = sum(whole) || 1;
  const pooled = new Float64Array(knots.length);
  const byGroup = steps.map((step, g) => curveOf(step, sampled[g] || 1));
  for (let g = 0; g < groupCount; g++)
    for (let j = 0; j < pooled.length; j++) pooled[j] += (byGroup[g][j] * whole[g]) / total;
  return { knots, pooled, byGroup, weights };
}
