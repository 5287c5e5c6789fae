// A threshold for each group is also a stroke of luck for each group. Two groups that are alike get different widths,
// which no spread among their test rows reveals, so their gaps must count the calibration rows too.
import { type GapSettings, meanGap, rateGap } from '../../stats/gap.js';
import { quantiles } from '../../stats/quantile.js';
import { effectiveCount, type Summary, Z95 } from '../../stats/summary.js';
import type { Measurement } from '../measure.js';

/** One group's calibration: its scores, how many independent rows they are worth, and the width that a unit of threshold adds. */
export interface GroupCalibration {
  scores: Float64Array;
  n: number;
  slope: number;
}

/** The variance of a threshold, from the order statistics at the ends of its 95% interval (McKean and Schrader 1984). */
function thresholdVariance({ scores, n }: GroupCalibration, alpha: number): number {
  if (n === 0) return 0;
  const error = Math.sqrt((alpha * (1 - alpha)) / n);
  const [from, to] = [Math.max(0, 1 - alpha - Z95 * error), Math.min(1, 1 - alpha + Z95 * error)];
  const [low, high] = quantiles(scores, [from, to]);
  return (((high - low) / (to - from)) * error) ** 2;
}

export function gapsWithLuck(
  { coverageByGroup, sizeByGroup }: Measurement,
  groups: GroupCalibration[],
  alpha: number,
  settings: GapSettings,
): Pick<Measurement, 'coverageGap' | 'sizeGap'> {
  const widths = sizeByGroup.map((summary, g) => ({
    ...summary,
    variance: summary.variance + summary.n * groups[g].slope ** 2 * thresholdVariance(groups[g], alpha),
  }));
  const coverages = coverageByGroup.map((summary, g): Summary => {
    const n = summary.n < settings.minGroup ? 0 : 1 / (1 / effectiveCount(summary) + 1 / groups[g].n);
    return { ...summary, rows: n, n };
  });
  return { sizeGap: meanGap(widths, settings), coverageGap: rateGap(coverages, { ...settings, minGroup: 1 }) };
}
