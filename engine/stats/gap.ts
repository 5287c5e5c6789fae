// The gap between groups: the largest mean minus the smallest, with its interval and its noise floor.
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import type { Gap } from '../core/estimate.js';
import { meanFloor, noiseFloor, rateFloor } from './floor.js';
import { tQuantile } from './student.js';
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

/** The standard errors by which other thresholds could move a group's figure. Ties make the two differ. */
export interface Luck {
  down: number;
  up: number;
}

/** One group's mean, as a comparison needs it. */
export interface GroupMean {
  group: number;
  value: number;
  /** Where its interval is centred, and the variance of that. */
  centre: number;
  variance: number;
  /** Degrees of freedom; Infinity for a normal interval. */
  freedom: number;
  luck?: Luck;
}

const upperPoint = (tail: number, freedom: number) =>
  Number.isFinite(freedom) ? tQuantile(1 - tail, freedom) : normalQuantile(1 - tail, 0, 1);
const tailOf = (groups: number, comparisons: number) => 0.05 / (groups * (groups - 1) * comparisons);

/** How many standard errors the interval of a gap between so many groups reaches. */
export const gapReach = (groups: number, comparisons = 1): number =>
  upperPoint(tailOf(Math.max(2, groups), comparisons), Infinity);

/**
 * Simultaneous (Bonferroni, Welch) intervals for all pairwise differences, reduced to one for the largest. Luck is
 * added to each end from the side that moves it (Zou and Donner 2008).
 */
function rangeInterval(means: GroupMean[], comparisons: number) {
  const tail = tailOf(means.length, comparisons);
  const sorted = means
    .map(({ group, centre, variance, freedom, luck = { down: 0, up: 0 } }) => ({
      group,
      centre,
      variance,
      freedom,
      down: luck.down ** 2,
      up: luck.up ** 2,
    }))
    .sort((a, b) => b.centre - a.centre);
  const least = upperPoint(tail, Infinity);
  // Only bounds, so a few rounded-down degrees of freedom serve a thousand groups.
  const mostFor = sorted.map(({ freedom }) =>
    upperPoint(tail, Math.min(freedom, 2 ** (Math.floor(4 * Math.log2(freedom)) / 4))),
  );
  const most = Math.max(...mostFor);
  const leastVariance = Math.min(...sorted.map(({ variance }) => variance));
  const mostVariance = Math.max(...sorted.map(({ variance, down }) => variance + down));
  const reach = (point: number, variance: number, luck: number) => Math.sqrt(point ** 2 * variance + least ** 2 * luck);
  let [low, high] = [0, 0];
  let shownBy: [number, number] | undefined;
  for (let i = 0; i < sorted.length; i++) {
    const a = sorted[i];
    const shortest = least * Math.sqrt(a.variance + leastVariance);
    const longest = most * Math.sqrt(a.variance + a.up + mostVariance);
    for (let j = sorted.length - 1; j > i; j--) {
      const b = sorted[j];
      const difference = a.centre - b.centre;
      // Differences only shrink from here on.
      if (difference - shortest <= low && difference + longest <= high) break;
      const variance = a.variance + b.variance;
      const narrowing = a.down + b.up;
      const widening = a.up + b.down;
      // The t quantile is slow and lies between these two, so most of half a million pairs never need it.
      const mayRaiseLow = difference - reach(least, variance, narrowing) > low;
      if (!mayRaiseLow && difference + reach(Math.max(mostFor[i], mostFor[j]), variance, widening) <= high) continue;
      const freedom = variance ** 2 / (a.variance ** 2 / a.freedom + b.variance ** 2 / b.freedom);
      const point = variance === 0 ? 0 : upperPoint(tail, freedom);
      high = Math.max(high, difference + reach(point, variance, widening));
      const lowest = difference - reach(point, variance, narrowing);
      if (lowest > low) [low, shownBy] = [lowest, [a.group, b.group]];
    }
  }
  return { low, high, shownBy };
}

/** The gap between some means. `drawers` draw each one's value as chance alone would give it. */
export const rangeGap = (means: GroupMean[], drawers: (() => number)[], comparisons = 1): GroupGap | null =>
  gapOver(means, () => noiseFloor(drawers, comparisons), comparisons);

function gapOver(means: GroupMean[], floorOf: () => number, comparisons = 1): GroupGap | null {
  if (means.length < 2 || means.some(({ value }) => !Number.isFinite(value))) return null;
  const top = means.reduce((a, b) => (b.value > a.value ? b : a));
  const bottom = means.reduce((a, b) => (b.value <= a.value ? b : a));
  const value = top.value - bottom.value;
  const { low, high, shownBy } = rangeInterval(means, comparisons);
  return {
    gap: { value, low: Math.min(low, value), high: Math.max(high, value), floor: floorOf() },
    pair: shownBy ?? [top.group, bottom.group],
  };
}

const luckVariance = ({ down, up }: Luck) => (down ** 2 + up ** 2) / 2;

const countsOf = (groups: Summary[]) => groups.map(({ n }) => n);
const largeEnough = (summaries: Summary[], minGroup: number) =>
  summaries
    .map(({ rows, n, mean, variance }, group) => ({ group, rows, n, mean, variance }))
    .filter(({ n }) => n >= minGroup);

export function pooledVariance(summaries: Summary[]): number {
  const present = summaries.filter(({ n }) => n > 1);
  const freedom = present.reduce((total, { n }) => total + n - 1, 0);
  return freedom === 0 ? 0 : present.reduce((total, { n, variance }) => total + (n - 1) * variance, 0) / freedom;
}

/**
 * The gap in a mean, such as set size. Null unless two groups are large enough and all means are finite.
 * `luck` is for groups that have thresholds of their own, where alike groups get unlike figures.
 * No group's variance is taken as less than the pooled one: a small group can look steady by luck.
 */
export function meanGap(summaries: Summary[], settings: GapSettings, luck?: Luck[]): GroupGap | null {
  const { seed, minGroup, comparisons } = settings;
  const groups = largeEnough(summaries, minGroup);
  const pooled = pooledVariance(groups);
  return gapOver(
    groups.map(({ group, n, mean, variance }) => ({
      group,
      value: mean,
      centre: mean,
      variance: Math.max(variance, pooled) / n,
      freedom: n - 1,
      luck: luck?.[group],
    })),
    () =>
      luck
        ? meanFloor(
            groups.map(({ group, n }) => 1 / (pooled / n + luckVariance(luck[group]))),
            seed,
            comparisons,
          )
        : Math.sqrt(pooled) * meanFloor(countsOf(groups), seed, comparisons),
    comparisons,
  );
}

/** The gap in a rate, such as coverage, with Agresti–Caffo intervals. Null unless two groups are large enough. */
export function rateGap(summaries: Summary[], settings: GapSettings, luck?: Luck[]): GroupGap | null {
  const { seed, minGroup, comparisons } = settings;
  const groups = largeEnough(summaries, minGroup).map((one) => ({
    group: one.group,
    mean: one.mean,
    n: effectiveCount(one),
  }));
  const pooled = groups.reduce((hits, { n, mean }) => hits + n * mean, 0) / groups.reduce((all, { n }) => all + n, 0);
  // Luck makes a group's rate as unsteady as that of fewer rows.
  const worth = ({ group, n }: (typeof groups)[number]) =>
    luck && pooled > 0 && pooled < 1 ? 1 / (1 / n + luckVariance(luck[group]) / (pooled * (1 - pooled))) : n;
  const found = gapOver(
    groups.map(({ group, n, mean }) => {
      const centre = (n * mean + 1) / (n + 2);
      return {
        group,
        value: mean,
        centre,
        variance: (centre * (1 - centre)) / (n + 2),
        freedom: Infinity,
        luck: luck?.[group],
      };
    }),
    () => rateFloor(groups.map(worth), pooled, seed, comparisons),
    comparisons,
  );
  return found && { ...found, gap: { ...found.gap, high: Math.min(1, found.gap.high) } };
}
