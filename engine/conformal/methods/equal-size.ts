// Fairset's own construction. Each score s is replaced by its group's size curve at s, and the result is calibrated
// marginally, so every group gets the same expected size. Gao et al. (arXiv 2605.14260) show why that must cost
// equal coverage.
import type { Fitted } from '../apply/calibration.js';
import { type Codes, countAtMost, pick, sum } from '../../stats/arrays.js';
import { kthSmallest, valueAtWeight } from '../../stats/quantile.js';
import { summariseByGroup } from '../../stats/summary.js';
import { conformalRank, conformalWeight } from '../threshold.js';
import type { SetMethod, SetTraining } from '../method.js';
import { ROWS_PER_GROUP, sizeCurves } from './size-curves.js';

/** Where a score lies among the knots, as a knot's number plus the fraction of the way to the next. */
function placeOf(knots: Float64Array, score: number): number {
  const next = countAtMost(knots, score);
  if (next === 0 || next === knots.length) return Math.max(0, next - 1);
  return next - 1 + (score - knots[next - 1]) / (knots[next] - knots[next - 1]);
}

function heightAt(curve: Float64Array, place: number): number {
  const knot = Math.floor(place);
  if (knot === place) return curve[knot];
  return Math.min(curve[knot + 1], curve[knot] + (place - knot) * (curve[knot + 1] - curve[knot]));
}

/** The largest number that passes a test which, once failed, fails for all larger numbers. Exact to the last bit. */
function largestPassing(passes: (score: number) => boolean, low: number, high: number): number {
  if (!passes(low)) return -Infinity;
  if (passes(high)) return Infinity;
  for (let middle = (low + high) / 2; middle > low && middle < high; middle = (low + high) / 2) {
    if (passes(middle)) low = middle;
    else high = middle;
  }
  return low;
}

function belowTheTop(ranks: Uint16Array): Int32Array {
  const positions = new Int32Array(ranks.length);
  let count = 0;
  for (let i = 0; i < ranks.length; i++) {
    positions[count] = i;
    count += +(ranks[i] > 1);
  }
  return positions.subarray(0, count);
}

function blend(pooled: Float64Array, own: Float64Array, share: number): Float64Array {
  const curve = new Float64Array(pooled.length);
  for (let j = 0; j < curve.length; j++) curve[j] = (1 - share) * pooled[j] + share * own[j];
  return curve;
}

function heightsAt(curves: Float64Array[], groups: Codes, places: Float64Array, heights: Float64Array): Float64Array {
  for (let i = 0; i < heights.length; i++) heights[i] = heightAt(curves[groups[i]], places[i]);
  return heights;
}

/** The conformal threshold of the pairs (height, score): the score breaks ties between heights. */
function pairAt(heights: Float64Array, scores: Float64Array, needed: number, weights?: Float64Array) {
  const height = weights ? valueAtWeight(heights, weights, needed) : kthSmallest(heights, needed);
  let below = 0;
  const tied: number[] = [];
  for (let i = 0; i < heights.length; i++) {
    below += (weights ? weights[i] : 1) * +(heights[i] < height);
    if (heights[i] === height) tied.push(i);
  }
  const places = Int32Array.from(tied);
  const own = pick(scores, places);
  // The sums may round apart, so the last of the tied scores is never passed over.
  const tieBreak = weights
    ? Math.min(valueAtWeight(own, pick(weights, places), needed - below), kthSmallest(own, own.length))
    : kthSmallest(own, needed - below);
  return { height, tieBreak };
}

/** Does the work that all strengths share, and gives the fit at any one of them. */
export function prepareEqualSize(training: SetTraining, alpha: number): (strength: number) => Fitted {
  const { calibration } = training;
  const [ranks, all] = [calibration.ranks!, calibration.weights];
  const [total, overall] = all
    ? [sum(all), conformalWeight(all, alpha)]
    : [ranks.length, conformalRank(ranks.length, alpha)];
  if (overall > total) return () => ({ threshold: Infinity });
  // A true label that is the likeliest has the lowest score of all, so only the other rows can set the threshold.
  const others = belowTheTop(ranks);
  const rowWeights = all && pick(all, others);
  const needed = overall - (total - (rowWeights ? sum(rowWeights) : others.length));
  if (needed <= 0) return () => ({ threshold: -Infinity, atLeast: 1 });
  const [scores, groups] = [pick(calibration.scores, others), pick(calibration.groups, others)];
  const { knots, pooled, byGroup, weights } = sizeCurves(training, alpha);
  const places = new Float64Array(scores.length);
  for (let i = 0; i < places.length; i++) places[i] = placeOf(knots, scores[i]);
  const room = new Float64Array(places.length);

  return (strength) => {
    const curves = byGroup.map((own, g) => blend(pooled, own, strength * weights[g]));
    const { height, tieBreak } = pairAt(heightsAt(curves, groups, places, room), scores, needed, rowWeights);

    // A curve never falls, so that pair comes down to one plain threshold on the score for each group.
    const thresholdOf = (curve: Float64Array) =>
      largestPassing(
        (score) => {
          const own = heightAt(curve, placeOf(knots, score));
          return own < height || (own === height && score <= tieBreak);
        },
        Math.min(knots[0], tieBreak) - 1,
        Math.max(knots[knots.length - 1], tieBreak) + 1,
      );
    return { threshold: thresholdOf(pooled), byGroup: curves.map(thresholdOf), atLeast: 1 };
  };
}

const prepared = new WeakMap<SetTraining, { alpha: number; at: (strength: number) => Fitted }>();

export const equalSize: SetMethod = {
  guarantee: (coverage) =>
    `At least ${coverage} coverage over all rows. It aims at the same mean size in every group, as far as ties and the tuning rows allow, and gives up equal coverage to get it.`,
  covers: 'overall',
  needsGroup: true,
  unseenGroup: "the threshold of the pooled size curve, so their sets may not have the others' size",
  needsTuning: true,
  needsRanks: true,
  sizesMatchedOn: ({ tuning: { scores, groups, units, weights }, groupCount }) =>
    summariseByGroup(scores, { codes: groups, count: groupCount, units, weights }).map(({ n }) =>
      Math.min(n, ROWS_PER_GROUP),
    ),
  fit(training, { alpha, strength }) {
    // The frontier fits the same rows at several strengths.
    if (prepared.get(training)?.alpha !== alpha)
      prepared.set(training, { alpha, at: prepareEqualSize(training, alpha) });
    return prepared.get(training)!.at(strength);
  },
};
