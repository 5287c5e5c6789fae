// Means and paired differences of observations that fall into independent clusters, such as questions that share a call.
import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import type { Estimate, Gap } from '../core/estimate.js';
import { sum } from '../stats/arrays.js';
import { bootstrap, emptyRatio, intervalOf, type Ratio, unseenBound } from '../stats/bootstrap.js';
import { signFlipTest } from '../stats/chance-test.js';
import { quantile } from '../stats/quantile.js';
import type { Random } from '../stats/random.js';
import { meanOfPresent } from './flips/answers.js';

/** Each observation's cluster, from 0. */
export interface Clusters {
  codes: Int32Array;
  count: number;
}

/** The clusters that have an observation. NaN is none. */
function totalsOf(values: Float64Array, { codes, count }: Clusters): Ratio {
  const { top, bottom } = emptyRatio(count);
  values.forEach((value, at) => {
    if (Number.isNaN(value)) return;
    top[codes[at]] += value;
    bottom[codes[at]]++;
  });
  return { top: top.filter((_, cluster) => bottom[cluster] > 0), bottom: bottom.filter((size) => size > 0) };
}

/** For values from `least` to 1. Where every cluster agrees, the interval allows for clusters that were not seen. */
function estimateOf(totals: Ratio, least: number, random: Random): Estimate | null {
  const [drawn] = totals.top.length < 2 ? [] : bootstrap([totals], random);
  if (!drawn) return null;
  if (drawn.high - drawn.low > 1e-12) return intervalOf(drawn);
  const reach = unseenBound(totals.top.length);
  return { value: drawn.value, low: Math.max(least, drawn.value - reach), high: Math.min(1, drawn.value + reach) };
}

/** The mean of values from 0 to 1. Null with fewer than two clusters. */
export const clusteredMean = (values: Float64Array, clusters: Clusters, random: Random): Estimate | null =>
  estimateOf(totalsOf(values, clusters), 0, random);

/**
 * The mean of `values` as a gap. Each of `reruns` is the same figure between identical runs, and the floor is what a
 * fresh set of reruns would exceed one time in twenty. Null without reruns.
 */
export function againstReruns(values: Float64Array, reruns: Float64Array[], clusters: Clusters, random: Random) {
  const instability = meanOfPresent(reruns.flatMap((figures) => [...figures]));
  const estimate = Number.isNaN(instability) ? null : clusteredMean(values, clusters, random);
  if (!estimate) return null;
  const reaches = reruns.map((figures) => {
    const { top, bottom } = totalsOf(figures, clusters);
    const squares = sum(top.map((total, at) => (total - instability * bottom[at]) ** 2));
    return (tQuantile(0.95, top.length - 1) * Math.sqrt((2 * squares * top.length) / (top.length - 1))) / sum(bottom);
  });
  const gap: Gap = { ...estimate, floor: Math.min(1, instability + (meanOfPresent(reaches) || 0)) };
  return { gap, instability };
}

/** The mean of `to` − `from` where both are there, tested by flipping the signs of whole clusters. */
export function clusteredGain(from: Float64Array, to: Float64Array, clusters: Clusters, random: Random) {
  const totals = totalsOf(
    to.map((value, at) => value - from[at]),
    clusters,
  );
  const estimate = estimateOf(totals, -1, random);
  if (!estimate) return null;
  const { p, floor } = signFlipTest(totals.top, sum(totals.bottom), { random });
  return { gap: { ...estimate, floor } satisfies Gap, p, clusters: totals.top.length };
}

const TOLERANCE = 1e-9;

/** By how much a gap breaks |f − f′| ≤ L d (Dwork, Hardt, Pitassi, Reingold and Zemel 2012): for each match, and NaN where its gap is. */
export const excesses = (gaps: Float64Array, distances: Float64Array, constant: number): Float64Array =>
  gaps.map((gap, at) => Math.max(0, gap - constant * distances[at]));

export const violations = (gaps: Float64Array, distances: Float64Array, constant: number): Float64Array =>
  excesses(gaps, distances, constant).map((excess) => (excess > TOLERANCE ? 1 : excess * 0));

/** The smallest constant that 95% of the matches keep to, and that all do. Matches at distance 0 have no ratio. */
export function smallestConstants(gaps: Float64Array, distances: Float64Array): { most: number; all: number } {
  const ratios = gaps.map((gap, at) => gap / distances[at]).filter(Number.isFinite);
  return { most: quantile(ratios, 0.95), all: quantile(ratios, 1) };
}
