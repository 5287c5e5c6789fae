// Coverage and size, of sets or of intervals, overall and by group, with the gaps between groups.
import type { Estimate } from '../core/estimate.js';
import { sum } from '../stats/arrays.js';
import { SCALES } from '../stats/by-group.js';
import type { GapSettings, GroupGap, Luck } from '../stats/gap.js';
import { type Grouping, massOf, mergeSummaries, summarise, summariseByGroup, type Summary } from '../stats/summary.js';
import { luckFrom, type Recount, shifts, besideLuck } from './luck.js';

type Counts = Record<'sizes' | 'covered', ArrayLike<number>>;

export interface Measurement {
  coverage: Estimate | null;
  size: Estimate | null;
  coverageByGroup: Summary[];
  sizeByGroup: Summary[];
  coverageGap: GroupGap | null;
  sizeGap: GroupGap | null;
  /** The lowest coverage of any group that is large enough. */
  worst: { group: number; coverage: Estimate } | null;
  /** All rows together. */
  coverageOverall: Summary;
  /** Each group's, where the rows were counted again. */
  coverageLuck?: Luck[];
  sizeLuck?: Luck[];
}

/** Groups that share a threshold err together, and the others apart. */
function overallLuck(all: Float64Array[][], byGroup: Summary[], { reach, pools }: Recount<Counts>): Luck {
  const rows = sum(byGroup.map(massOf));
  return luckFrom(all, reach, (shift) => {
    const byPool = new Float64Array(byGroup.length + 1);
    byGroup.forEach((summary, group) => (byPool[pools?.[group] ?? 0] += (massOf(summary) / rows) * shift[group]));
    return Math.sign(sum(byPool)) * Math.sqrt(sum(byPool.map((part) => part ** 2)));
  });
}

/**
 * With thresholds by group, alike groups get unlike figures, so the gap's interval and floor take in each group's luck.
 * Thresholds that all groups share cannot make a gap: there the luck only stands beside it.
 */
function measureFigure(
  valuesOf: (counts: Counts) => ArrayLike<number>,
  scale: (typeof SCALES)['rate'],
  {
    counts,
    grouping,
    settings,
    recount,
  }: { counts: Counts; grouping: Grouping; settings: GapSettings; recount?: Recount<Counts> },
) {
  const byGroup = summariseByGroup(valuesOf(counts), grouping);
  const summary = grouping.units || grouping.weights ? summarise(valuesOf(counts), grouping) : mergeSummaries(byGroup);
  const overall = scale.estimate(summary);
  if (!recount) return { byGroup, summary, overall, gap: scale.gap(byGroup, settings) };

  const all = shifts(recount, valuesOf, grouping);
  const luck = byGroup.map((_, group) => luckFrom(all, recount.reach, (shift) => shift[group]));
  const isApart = new Set(recount.pools).size > 1;
  const found = scale.gap(byGroup, settings, isApart ? luck : undefined);
  const beside = ([a, b]: number[]) => luckFrom(isApart ? [] : all, recount.reach, (shift) => shift[a] - shift[b]);
  const gap = found && { ...found, gap: besideLuck(found.gap, beside(found.pair))! };
  return { byGroup, summary, overall: besideLuck(overall, overallLuck(all, byGroup, recount)), gap, luck };
}

export function measure(
  counts: Counts,
  grouping: Grouping,
  settings: GapSettings,
  recount?: Recount<Counts>,
): Measurement {
  const rows = { counts, grouping, settings, recount };
  const coverage = measureFigure(({ covered }) => covered, SCALES.rate, rows);
  const size = measureFigure(({ sizes }) => sizes, SCALES.size, rows);
  const [worst] = [...coverage.byGroup.keys()]
    .filter((group) => coverage.byGroup[group].n >= settings.minGroup)
    .sort((a, b) => coverage.byGroup[a].mean - coverage.byGroup[b].mean);
  return {
    coverage: coverage.overall,
    size: size.overall,
    coverageByGroup: coverage.byGroup,
    sizeByGroup: size.byGroup,
    coverageGap: coverage.gap,
    sizeGap: size.gap,
    worst:
      worst === undefined
        ? null
        : {
            group: worst,
            coverage: besideLuck(SCALES.rate.estimate(coverage.byGroup[worst]), coverage.luck?.[worst])!,
          },
    coverageOverall: coverage.summary,
    coverageLuck: coverage.luck,
    sizeLuck: size.luck,
  };
}
