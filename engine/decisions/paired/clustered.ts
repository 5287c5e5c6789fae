// Means and paired differences of observations that fall into independent clusters, such as questions that share a call.
import type { Estimate, Gap } from '../../core/estimate.js';
import { bootstrap, emptyRatio, intervalOf, type Ratio, unseenBound } from '../../stats/bootstrap.js';
import { signFlipTest } from '../../stats/chance-test.js';
import { sum } from '../../stats/arrays.js';
import type { Random } from '../../stats/random.js';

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

export type Gain = NonNullable<ReturnType<typeof clusteredGain>>;
