// The gap between groups: the largest mean minus the smallest, with its interval and its noise floor.
import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import type { Gap } from '../core/estimate.js';
import { meanFloor, noiseFloor, rateFloor } from './floor.js';
import { effectiveCount, type Summary } from './summary.js';

export interface GapSettings {
  seed: number;
  /** Groups with fewer observations are left out. */
  minGroup: number;
  /** How many gaps are looked at together; the interval and the floor widen to hold for all of them. */
  comparisons?: number;
}

export interface GroupGap {
  gap: Gap;
  /** The groups, higher first, that show the gap when it is real, and the two extremes otherwise. */
  pair: [number, number];
}

/** One group's part in a comparison. */
export interface Contender {
  group: number;
  value: number;
  /** Where its interval is centred, and the variance of that. */
  centre: number;
  variance: number;
  /** Degrees of freedom; Infinity for a normal interval. */
  freedom: number;
}

const upperPoint = (tail: number, freedom: number) =>
  Number.isFinite(freedom) ? tQuantile(1 - tail, freedom) : normalQuantile(1 - tail, 0, 1);

/** Simultaneous (Bonferroni, Welch) intervals for all pairwise differences, reduced to one for the largest. */
function rangeInterval(contenders: Contender[], comparisons: number) {
  const tail = 0.05 / (contenders.length * (contenders.length - 1) * comparisons);
  const sorted = contenders.toSorted((a, b) => b.centre - a.centre);
  const least = upperPoint(tail, Infinity);
  const freedoms = sorted.map(({ freedom }) => freedom);
  const points = new Map([...new Set(freedoms)].map((freedom) => [freedom, upperPoint(tail, freedom)]));
  const mostFor = freedoms.map((freedom) => points.get(freedom)!);
  const most = Math.max(...mostFor);
  const variances = sorted.map(({ variance }) => variance);
  const [leastVariance, mostVariance] = [Math.min(...variances), Math.max(...variances)];
  let [low, high] = [0, 0];
  let shownBy: [number, number] | undefined;
  for (let i = 0; i < sorted.length; i++) {
    const a = sorted[i];
    const shortest = least * Math.sqrt(a.variance + leastVariance);
    const longest = most * Math.sqrt(a.variance + mostVariance);
    for (let j = sorted.length - 1; j > i; j--) {
      const b = sorted[j];
      const difference = a.centre - b.centre;
      // Differences only shrink from here on.
      if (difference - shortest <= low && difference + longest <= high) break;
      const error = Math.sqrt(a.variance + b.variance);
      // The t quantile is slow and lies between these two, so most of half a million pairs never need it.
      if (difference - least * error <= low && difference + Math.max(mostFor[i], mostFor[j]) * error <= high) continue;
      const freedom = (a.variance + b.variance) ** 2 / (a.variance ** 2 / a.freedom + b.variance ** 2 / b.freedom);
      const reach = error === 0 ? 0 : upperPoint(tail, freedom) * error;
      high = Math.max(high, difference + reach);
      if (difference - reach > low) [low, shownBy] = [difference - reach, [a.group, b.group]];
    }
  }
  return { low, high, shownBy };
}

/** The gap between contenders. `drawers` draw each one's value as chance alone would give it. */
export const rangeGap = (contenders: Contender[], drawers: (() => number)[], comparisons = 1): GroupGap | null =>
  gapOver(contenders, () => noiseFloor(drawers, comparisons), comparisons);

function gapOver(contenders: Contender[], floorOf: () => number, comparisons = 1): GroupGap | null {
  if (contenders.length < 2 || contenders.some(({ value }) => !Number.isFinite(value))) return null;
  const top = contenders.reduce((a, b) => (b.value > a.value ? b : a));
  const bottom = contenders.reduce((a, b) => (b.value <= a.value ? b : a));
  const value = top.value - bottom.value;
  const { low, high, shownBy } = rangeInterval(contenders, comparisons);
  return {
    gap: { value, low: Math.min(low, value), high: Math.max(high, value), floor: floorOf() },
    pair: shownBy ?? [top.group, bottom.group],
  };
}

const countsOf = (groups: Summary[]) => groups.map(({ n }) => n);
const largeEnough = (summaries: Summary[], minGroup: number) =>
  summaries.map((summary, group) => ({ ...summary, group })).filter(({ n }) => n >= minGroup);

export function pooledVariance(summaries: Summary[]): number {
  const present = summaries.filter(({ n }) => n > 1);
  const freedom = present.reduce((total, { n }) => total + n - 1, 0);
  return freedom === 0 ? 0 : present.reduce((total, { n, variance }) => total + (n - 1) * variance, 0) / freedom;
}

/**
 * The gap in a mean, such as set size. Null unless two groups are large enough and all means are finite.
 * No group's variance is taken as less than the pooled one: a small group can look steady by luck.
 */
export function meanGap(summaries: Summary[], { seed, minGroup, comparisons }: GapSettings): GroupGap | null {
  const groups = largeEnough(summaries, minGroup);
  const pooled = pooledVariance(groups);
  return gapOver(
    groups.map(({ group, n, mean, variance }) => ({
      group,
      value: mean,
      centre: mean,
      variance: Math.max(variance, pooled) / n,
      freedom: n - 1,
    })),
    () => Math.sqrt(pooled) * meanFloor(countsOf(groups), seed, comparisons),
    comparisons,
  );
}

/** The gap in a rate, such as coverage, with Agresti–Caffo intervals. Null unless two groups are large enough. */
export function rateGap(summaries: Summary[], { seed, minGroup, comparisons }: GapSettings): GroupGap | null {
  const groups = largeEnough(summaries, minGroup).map((summary) => ({ ...summary, n: effectiveCount(summary) }));
  const pooled = groups.reduce((hits, { n, mean }) => hits + n * mean, 0) / groups.reduce((all, { n }) => all + n, 0);
  const found = gapOver(
    groups.map(({ group, n, mean }) => {
      const centre = (n * mean + 1) / (n + 2);
      return { group, value: mean, centre, variance: (centre * (1 - centre)) / (n + 2), freedom: Infinity };
    }),
    () => rateFloor(countsOf(groups), pooled, seed, comparisons),
    comparisons,
  );
  return found && { ...found, gap: { ...found.gap, high: Math.min(1, found.gap.high) } };
}
