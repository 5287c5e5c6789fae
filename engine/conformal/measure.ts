// Coverage and size, of sets or of intervals, overall and by group, with the gaps between groups.
import type { Estimate } from '../core/estimate.js';
import { sizeEstimate } from '../stats/by-group.js';
import { type GapSettings, type GroupGap, meanGap, rateGap } from '../stats/gap.js';
import {
  type Grouping,
  mergeSummaries,
  rateEstimate,
  summarise,
  summariseByGroup,
  type Summary,
} from '../stats/summary.js';

export interface Measurement {
  coverage: Estimate | null;
  size: Estimate | null;
  coverageByGroup: Summary[];
  sizeByGroup: Summary[];
  coverageGap: GroupGap | null;
  sizeGap: GroupGap | null;
  /** The lowest coverage of any group that is large enough. */
  worst: { group: number; coverage: Estimate } | null;
}

export { sizeEstimate };

export function measure(
  { sizes, covered }: { sizes: ArrayLike<number>; covered: ArrayLike<number> },
  grouping: Grouping,
  settings: GapSettings,
): Measurement {
  const { units } = grouping;
  const coverageByGroup = summariseByGroup(covered, grouping);
  const sizeByGroup = summariseByGroup(sizes, grouping);
  const [worstGroup] = [...coverageByGroup.keys()]
    .filter((group) => coverageByGroup[group].n >= settings.minGroup)
    .sort((a, b) => coverageByGroup[a].mean - coverageByGroup[b].mean);
  return {
    coverage: rateEstimate(units ? summarise(covered, units) : mergeSummaries(coverageByGroup)),
    size: sizeEstimate(units ? summarise(sizes, units) : mergeSummaries(sizeByGroup)),
    coverageByGroup,
    sizeByGroup,
    coverageGap: rateGap(coverageByGroup, settings),
    sizeGap: meanGap(sizeByGroup, settings),
    worst:
      worstGroup === undefined ? null : { group: worstGroup, coverage: rateEstimate(coverageByGroup[worstGroup])! },
  };
}
