// The same calibration rows are pooled in a few ways by many methods, and again for their luck, so each way is kept.
import { pairCodes, valuesByCode } from '../stats/arrays.js';
import { type LabelledRows, raisedScores, type ScoredRows } from './rows.js';
import { Pool, poolOf } from './threshold.js';

/** Pools by group or label are a copy of the scores, which for more rows would raise the peak of memory. */
const MOST_KEPT_ROWS = 2 ** 21;

const kept = new WeakMap<ScoredRows, Map<string, Pool[]>>();

function keep(rows: ScoredRows, way: string, make: () => Pool[]): Pool[] {
  const known = kept.get(rows) ?? kept.set(rows, new Map()).get(rows)!;
  return known.get(way) ?? known.set(way, make()).get(way)!;
}

function poolsByKey({ scores, weights }: ScoredRows, keys: ArrayLike<number>, count: number): Pool[] {
  const weightsByKey = weights && valuesByCode(weights, keys, count);
  return valuesByCode(scores, keys, count).map((own, key) => poolOf(own, weightsByKey?.[key]));
}

export const wholePool = (rows: ScoredRows): Pool => keep(rows, 'whole', () => [poolOf(rows.scores, rows.weights)])[0];

/** All the rows, with a penalty for each step of rank. */
export const penalisedPool = (rows: LabelledRows, rankPenalty: number): Pool =>
  rankPenalty === 0 ? wholePool(rows) : poolOf(raisedScores(rows, rankPenalty), rows.weights);

/** A pool for each of so many groups or labels. */
export function poolsBy<Key extends 'groups' | 'labels'>(
  rows: ScoredRows & Pick<LabelledRows, Key>,
  by: Key,
  count: number,
): Pool[] {
  const make = () => poolsByKey(rows, rows[by], count);
  return rows.scores.length > MOST_KEPT_ROWS ? make() : keep(rows, by, make);
}

/** A pool for each group and label, by group and then by label. They may be too many to keep. */
export const cellPools = (rows: LabelledRows, groups: number, classes: number): Pool[] =>
  poolsByKey(rows, pairCodes(rows.groups, rows.labels, classes), groups * classes);

/** The pool of each cluster, where `clusters` has that of each group or label. Those of the null cluster are in none. */
export function clusterPools(rows: LabelledRows, by: 'groups' | 'labels', clusters: number[]): Pool[] {
  const members = Array.from({ length: clusters.reduce((a, b) => Math.max(a, b), -1) + 1 }, (): Pool[] => []);
  poolsBy(rows, by, clusters.length).forEach((pool, key) => members[clusters[key]]?.push(pool));
  return members.map((own) => {
    if (own.length === 1) return own[0];
    if (own.length === clusters.length) return wholePool(rows);
    const scores = own.flatMap(({ order }) => order.parts);
    return new Pool(scores, rows.weights && own.map(({ weighted }) => weighted!.weights));
  });
}
