// One figure of some rows: over all of them, in each group, and as a gap between the groups.
import type { Categorical } from '../core/columns.js';
import type { Estimate } from '../core/estimate.js';
import { pick } from './arrays.js';
import { type GapSettings, type GroupGap, meanGap, rateGap } from './gap.js';
import {
  type Grouping,
  meanEstimate,
  rateEstimate,
  type Sampling,
  summarise,
  summariseByGroup,
  type Summary,
} from './summary.js';

export interface ByGroup {
  overall: Estimate | null;
  summaries: Summary[];
  byGroup: (Estimate | null)[];
  gap: GroupGap | null;
}

/** The groups, people, weights and counts of some rows. */
export const groupingOf = (
  { groups, units, weights, counts }: Sampling & { groups: Categorical },
  rows: Int32Array,
) => ({
  codes: pick(groups.codes, rows),
  count: groups.levels.length,
  units: units && pick(units, rows),
  weights: weights && pick(weights, rows),
  counts: counts && pick(counts, rows),
});

/** A mean size cannot be negative, whatever its t interval says. */
export function sizeEstimate(summary: Summary): Estimate | null {
  const estimate = meanEstimate(summary);
  return estimate && { ...estimate, low: Math.max(0, estimate.low) };
}

/** Shares that are all alike have no spread to go by, so they get the interval of the most erratic shares. */
function shareEstimate(summary: Summary): Estimate | null {
  const estimate = summary.variance > 0 ? meanEstimate(summary) : rateEstimate(summary);
  return estimate && { ...estimate, low: Math.max(0, estimate.low), high: Math.min(1, estimate.high) };
}

/** What a row's value is decides its interval and its gap: 0 or 1, anything between, or anything from 0 up. */
export const SCALES = {
  rate: { estimate: rateEstimate, gap: rateGap },
  share: { estimate: shareEstimate, gap: meanGap },
  size: { estimate: sizeEstimate, gap: meanGap },
};
export type Scale = keyof typeof SCALES;

export function measureByGroup(
  values: ArrayLike<number>,
  grouping: Grouping,
  scale: Scale,
  settings: GapSettings,
): ByGroup {
  const { estimate, gap } = SCALES[scale];
  const summaries = summariseByGroup(values, grouping);
  return {
    overall: estimate(summarise(values, grouping)),
    summaries,
    byGroup: summaries.map(estimate),
    gap: gap(summaries, settings),
  };
}
