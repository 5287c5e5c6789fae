// The luck of calibration: how far a figure would move had other rows set the thresholds. Each threshold is moved to
// both ends of its own interval, which order statistics give with ties or without, and the rows are counted again
// (Woodruff 1952, JASA 47).
import type { Estimate } from '../core/estimate.js';
import { tally } from '../stats/arrays.js';
import { type GapSettings, type GroupGap, type Luck, meanGap, pooledVariance } from '../stats/gap.js';
import { valueAtWeight } from '../stats/quantile.js';
import { streamKey, uniformAt } from '../stats/random.js';
import type { Grouping, Summary } from '../stats/summary.js';
import { type Fitted, usesGroup } from './apply/calibration.js';
import { cellPools, clusterPools, penalisedPool, poolsBy } from './pools.js';
import type { LabelledRows, ScoredRows } from './rows.js';
import { conformalRank, type Pool, rowsBehind } from './threshold.js';

/** Thresholds of classes err independently, so they are moved in so many separate batches. */
const BATCHES = 6;
const RECOUNTED_ROWS = 4000;
const FEWEST_OF_A_GROUP = 200;

/** Some test rows, by their places among all, and how many rows each stands for. */
export interface Sample {
  places: Int32Array;
  weights: Float64Array;
}

/** The sample's outcomes under the fitted thresholds, and under each batch's thresholds moved one way and the other. */
export interface Recount<Counts> extends Sample {
  fitted: Counts;
  moved: [Counts, Counts][];
  /** How many standard errors they were moved. */
  reach: number;
  /** Where groups have thresholds of their own: a number for each group, shared by those that share one. */
  pools?: number[];
}

/** A bounded sample that keeps small groups and rare classes whole. */
export function sampleRows(
  { codes: groups, count: groupCount, weights: given }: Grouping,
  labels?: Int32Array,
  classes = 1,
): Sample {
  const chancesOf = (codes: ArrayLike<number>, count: number, fewest: number) =>
    Float64Array.from(tally(codes, count), (rows) => Math.min(1, Math.max(fewest, RECOUNTED_ROWS / count) / rows));
  const [ofGroup, ofClass] = [
    chancesOf(groups, groupCount, FEWEST_OF_A_GROUP),
    labels && chancesOf(labels, classes, 1),
  ];
  const [places, weights]: number[][] = [[], []];
  const key = streamKey(0, 'recount');
  for (let i = 0; i < groups.length; i++) {
    const chance = Math.max(ofGroup[groups[i]], ofClass ? ofClass[labels![i]] : 0);
    if (uniformAt(key, i) >= chance) continue;
    places.push(i);
    weights.push((given ? given[i] : 1) / chance);
  }
  return { places: Int32Array.from(places), weights: Float64Array.from(weights) };
}

/** The weight of the scores under a threshold, of those at most that, and of all. */
function weightAround(threshold: number, { order, weighted }: Pool): Iterable<number> {
  if (!weighted) return [...order.countUpTo(threshold), order.length];
  const { scores, weights } = weighted;
  const around = new Float64Array(3);
  for (let i = 0, below = 0, atMost = 0, total = 0; i < scores.length; i++) {
    const weight = weights[i];
    around[0] = below += weight * +(scores[i] < threshold);
    around[1] = atMost += weight * +(scores[i] <= threshold);
    around[2] = total += weight;
  }
  return around;
}

/**
 * The ends of a threshold's interval. Where groups are compared, a group that has few rows must not seem sure of its
 * threshold: the interval then goes on past the largest score, and comes down from a threshold that is infinite.
 */
function endsOf(threshold: number, pool: Pool, alpha: number, reach: number, byGroup: boolean) {
  const { order, weighted } = pool;
  const [below, atMost, total] = weightAround(threshold, pool);
  const n = weighted ? rowsBehind(weighted, threshold) : order.length;
  const scoreAt = (rank: number) =>
    weighted ? valueAtWeight(weighted.scores, weighted.weights, (total * (rank - 0.5)) / n) : order.kthSmallest(rank);
  if (!Number.isFinite(threshold)) {
    if (!byGroup || threshold < 0 || (!weighted && conformalRank(n, alpha) <= n)) return [threshold, threshold];
    const rank = Math.floor(n * (1 - alpha) - reach * Math.sqrt(n * alpha * (1 - alpha)));
    return [rank < 1 ? -Infinity : scoreAt(rank), threshold];
  }
  if (n === 0) return [threshold, threshold];
  // Where the threshold stands among the scores. Among ties, it is at the rank that α asked for.
  const [first, last] = [Math.round((below * n) / total) + 1, Math.round((atMost * n) / total)];
  const rank = Math.max(1, Math.min(last, Math.max(first, conformalRank(n, alpha))));
  const offset = Math.round(reach * Math.sqrt((rank * (n + 1 - rank)) / (n + 1)));
  const low = Math.min(threshold, scoreAt(Math.max(1, rank - offset)));
  const high = Math.max(threshold, scoreAt(Math.min(n, rank + offset)));
  if (!byGroup || rank + offset <= n) return [low, high];
  // Scores thin out in the tail, so the ranks that are missing are taken to lie ever further apart.
  return [low, threshold + (rank < n ? (high - threshold) * (offset / (n - rank)) ** 2 : threshold - low)];
}

/** The pool of all the calibration rows. */
const SHARED = 0;

/** A rule's thresholds as one list, and the pools of those that are not shared. */
function flatten(fitted: Fitted, rows: LabelledRows) {
  const { byCell, byLabel, byGroup, clusters } = fitted;
  if (byCell) {
    const { length } = byCell[0];
    const put = (all: number[]) => ({ byCell: byCell.map((_, g) => all.slice(g * length, (g + 1) * length)) });
    return { thresholds: byCell.flat(), own: cellPools(rows, byCell.length, length), put };
  }
  const [by, thresholds] = [byLabel ? 'labels' : 'groups', byLabel ?? byGroup] as const;
  if (!thresholds) return { thresholds: [fitted.threshold], put: ([threshold]: number[]) => ({ threshold }) };
  const own = clusters ? clusterPools(rows, by, clusters) : poolsBy(rows, by, thresholds.length);
  return { thresholds, own, put: (all: number[]) => (byLabel ? { byLabel: all } : { byGroup: all }) };
}

/** The rules to count again, in pairs. */
export function movedRules(fitted: Fitted, calibration: ScoredRows, alpha: number, reach: number) {
  const rows = calibration as LabelledRows;
  const { thresholds, own, put } = flatten(fitted, rows);
  const { rankPenalty = 0, clusters } = fitted;
  const byGroup = usesGroup(fitted);
  const isShared = (limit: number) => !own || (limit === fitted.threshold && Number.isFinite(limit));
  const poolOf = Int32Array.from(thresholds, (limit, key) => 1 + (clusters?.[key] ?? (isShared(limit) ? -1 : key)));
  const moves = new Map<number, { ends: number[]; turn: number }>();
  poolOf.forEach((number, key) => {
    if (moves.has(number)) return;
    // Only a method with one threshold has a penalty.
    const pool = number === SHARED ? penalisedPool(rows, rankPenalty) : own![number - 1];
    // Groups' rows are apart, so all groups can move at once. A group's classes move with it, which is cautious.
    moves.set(number, { ends: endsOf(thresholds[key], pool, alpha, reach, byGroup), turn: byGroup ? 0 : moves.size });
  });
  const batches = byGroup ? 1 : Math.min(BATCHES, moves.size);
  // Classes that share a batch move in opposite directions, so that their effects add up as independent errors do.
  const moved = (batch: number, side: number) =>
    thresholds.map((own, key) => {
      const { ends, turn } = moves.get(poolOf[key])!;
      return turn % batches === batch ? ends[(Math.floor(turn / batches) + side) % 2] : own;
    });
  return {
    rules: Array.from({ length: batches }, (_, batch) =>
      [0, 1].map((side) => ({ ...fitted, ...put(moved(batch, side)) })),
    ),
    pools: fitted.byCell ? [...fitted.byCell.keys()] : fitted.byGroup && Array.from(poolOf),
  };
}

/** For a method that works out each row's threshold: the levels that move all of them as far. */
export function movedAlphas(alpha: number, rows: number, reach: number): number[] {
  const step = reach * Math.sqrt((alpha * (1 - alpha)) / rows);
  return [Math.min(alpha + step, (1 + alpha) / 2), Math.max(alpha - step, alpha / 2)];
}

function shiftOf(before: ArrayLike<number>, after: ArrayLike<number>, { codes, weights, totals }: CodedSample) {
  const shift = new Float64Array(totals.length);
  for (let i = 0; i < codes.length; i++)
    if (after[i] !== before[i]) shift[codes[i]] += (weights[i] * (after[i] - before[i])) / totals[codes[i]];
  return shift;
}

/** The code of each sampled row, and the weight that the sample has of each code. */
interface CodedSample {
  codes: Int32Array;
  weights: Float64Array;
  totals: Float64Array;
}

/** All the methods share a sample, and each looks at it by group, by class and by both. */
const codedSamples = new WeakMap<Sample['places'], WeakMap<ArrayLike<number>, CodedSample>>();

function codedSample({ places, weights }: Sample, all: ArrayLike<number>, count: number): CodedSample {
  const known = codedSamples.get(places) ?? codedSamples.set(places, new WeakMap()).get(places)!;
  if (!known.has(all)) {
    const [codes, totals] = [new Int32Array(places.length), new Float64Array(count)];
    for (let i = 0; i < places.length; i++) totals[(codes[i] = all[places[i]])] += weights[i];
    known.set(all, { codes, weights, totals });
  }
  return known.get(all)!;
}

/** For each batch and side, how the mean of a value moved among the test rows of each code. */
export function shifts<Counts>(
  recount: Recount<Counts>,
  valuesOf: (counts: Counts) => ArrayLike<number>,
  { codes, count }: { codes: ArrayLike<number>; count: number },
): Float64Array[][] {
  const [before, sample] = [valuesOf(recount.fitted), codedSample(recount, codes, count)];
  return recount.moved.map((pair) => pair.map((counts) => shiftOf(before, valuesOf(counts), sample)));
}

/** The luck of any figure that is worked out from the shifts. */
export function luckFrom(all: Float64Array[][], reach: number, figureOf: (shift: Float64Array) => number): Luck {
  let down = 0;
  let up = 0;
  for (const pair of all) {
    const a = figureOf(pair[0]);
    const b = figureOf(pair[1]);
    down += Math.min(0, a, b) ** 2;
    up += Math.max(0, a, b) ** 2;
  }
  return { down: Math.sqrt(down) / reach, up: Math.sqrt(up) / reach };
}

/** The luck of a value's mean in each group, class or cell. */
export function luckByCode<Counts>(
  recount: Recount<Counts> | undefined,
  valuesOf: (counts: Counts) => ArrayLike<number>,
  grouping: { codes: ArrayLike<number>; count: number },
): (code: number) => Luck | undefined {
  if (!recount) return () => undefined;
  const all = shifts(recount, valuesOf, grouping);
  return (code) => luckFrom(all, recount.reach, (shift) => shift[code]);
}

/** The size gap of a method that matched the groups' sizes on so many rows each. Its luck is the error of those means. */
export function matchedGap(sizes: Summary[], matchedOn: number[], settings: GapSettings): GroupGap | null {
  const pooled = pooledVariance(sizes);
  const errors = sizes.map(({ variance }, group) =>
    Math.sqrt(Math.max(variance, pooled) / Math.max(1, matchedOn[group])),
  );
  const found = meanGap(
    sizes,
    settings,
    errors.map((error) => ({ down: error, up: error })),
  );
  return found && { ...found, gap: { ...found.gap, luck: 0 } };
}

const standardError = ({ down, up }: Luck): number => Math.max(down, up);

/** An estimate with the luck that its interval leaves out, for comparing it with another calibration's. */
export const besideLuck = <Some extends Estimate>(estimate: Some | null, luck: Luck | undefined): Some | null =>
  estimate && luck && Number.isFinite(standardError(luck)) ? { ...estimate, luck: standardError(luck) } : estimate;
