// The audit's main tables: methods, groups and the sizes of their sets.
import type { SetSizes } from '../../conformal/apply/count.js';
import type { Estimate } from '../../core/estimate.js';
import { listOf } from '../../core/words.js';
import { besideLuck, luckByCode } from '../../conformal/luck.js';
import { sizeEstimate } from '../../stats/by-group.js';
import { positionsByCode, sum } from '../../stats/arrays.js';
import { massOf, rateEstimate, summariseByGroup, wilson } from '../../stats/summary.js';
import {
  column,
  coverageColumn,
  detail,
  effectiveColumn,
  groupColumn,
  methodColumn,
  rowsColumn,
  sizeColumn,
  shortfallColumn,
} from '../../report/columns.js';
import { figureCells, figureColumns } from '../shared/method-figures.js';
import type { ReportTable, Row } from '../../report/report.js';
import type { MeasuredSets, TestRows } from './audited.js';

/** What a method chose from the data besides its thresholds. Another split may choose otherwise, and then all its figures jump. */
function choiceOf({ fitted }: MeasuredSets, { groups, classes }: TestRows): string | null {
  const { clusters, byLabel, rankPenalty, level, atLeast, budget } = fitted ?? {};
  if (rankPenalty !== undefined) return `rank penalty ${rankPenalty}`;
  if (level !== undefined) return `cap ${atLeast}`;
  if (budget) return `price ${Number(budget.price.toPrecision(4))}`;
  if (!clusters) return null;
  const members = (cluster: number) => (byLabel ? classes : groups).filter((_, key) => clusters[key] === cluster);
  return [...new Set(clusters)].map((cluster) => listOf(members(cluster), 4)).join(' | ');
}

/** `classCoverage` has a row for each method, in the same order. */
export function methodsTable(audited: MeasuredSets[], classCoverage: ReportTable, test: TestRows): ReportTable {
  return {
    title: 'Methods',
    keys: ['method'],
    columns: {
      method: methodColumn,
      ...figureColumns(test.alpha),
      worstClassCoverage: classCoverage.columns.worst,
      needsGroup: column('Needs group', 'name', "Whether a new row's group must be known to make its set."),
      choice: detail(
        column(
          'Chose',
          'name',
          'What the method chose from the data besides thresholds: clusters, a penalty or a cap.',
        ),
      ),
    },
    rows: audited.map((sets, i) => ({
      method: sets.name,
      ...figureCells(sets),
      worstClassCoverage: classCoverage.rows[i].worst,
      needsGroup: sets.fitted ? sets.promises.needsGroup === true : null,
      choice: choiceOf(sets, test),
    })),
  };
}

/** The upper ends of the histogram's bins. */
const SIZE_BINS = [0, 1, 2, 3, 4, 5, 6, 7, 10, 20, 50, 200, Infinity];
const HISTOGRAM_GROUPS = 50;

function binName(bin: number): string {
  const [from, to] = [bin === 0 ? 0 : SIZE_BINS[bin - 1] + 1, SIZE_BINS[bin]];
  return from === to ? String(to) : to === Infinity ? `${from}+` : `${from}–${to}`;
}

const BIN_OF_SIZE = Uint8Array.from({ length: 202 }, (_, size) => SIZE_BINS.findIndex((end) => size <= end));

const binOf = (size: number) => BIN_OF_SIZE[Math.min(size, BIN_OF_SIZE.length - 1)];

/** The positions of the test rows in each bin that has any. */
export function placesBySize(sizes: SetSizes): Map<string, Int32Array> {
  const bins = positionsByCode(sizes.map(binOf), SIZE_BINS.length);
  return new Map(bins.flatMap((places, bin) => (places.length > 0 ? [[binName(bin), places]] : [])));
}

/** Each group's rows, or their weight, in each bin. */
function histograms(sizes: SetSizes, { codes, count, weights, counts }: TestRows['grouping']): Float64Array[] {
  const byGroup = Array.from({ length: count }, () => new Float64Array(SIZE_BINS.length));
  const times = weights ?? counts;
  for (let i = 0; i < sizes.length; i++) byGroup[codes[i]][binOf(sizes[i])] += times ? times[i] : 1;
  return byGroup;
}

function areSingletons({ sizes }: { sizes: SetSizes }): Uint8Array {
  const singletons = new Uint8Array(sizes.length);
  for (let i = 0; i < sizes.length; i++) singletons[i] = +(sizes[i] === 1);
  return singletons;
}

function surplusOf({ value, low, high, luck }: Estimate, share: number, target: number): Estimate {
  return {
    value: share * (value - target),
    low: share * (low - target),
    high: share * (high - target),
    luck: luck && share * luck,
  };
}

export function groupTables(audited: MeasuredSets[], { grouping, groups: groupNames, alpha }: TestRows) {
  const [groupRows, sizeRows]: Row[][] = [[], []];
  for (const sets of audited) {
    const { name: method, counts, coverageByGroup, sizeByGroup, coverageLuck, sizeLuck, recount } = sets;
    const singletonLuck = luckByCode(recount, areSingletons, grouping);
    const total = sum(coverageByGroup.map(massOf));
    const singletons = grouping.weights && summariseByGroup(areSingletons(counts), grouping);
    histograms(counts.sizes, grouping).forEach((histogram, g) => {
      const group = groupNames[g];
      const { rows, n, weighted } = coverageByGroup[g];
      const mass = massOf(coverageByGroup[g]);
      const coverage = besideLuck(rateEstimate(coverageByGroup[g]), coverageLuck?.[g]);
      groupRows.push({
        method,
        group,
        n: rows,
        ...(grouping.units && { people: weighted?.observations ?? n }),
        ...(weighted && { effective: Math.round(n) }),
        coverage,
        size: besideLuck(sizeEstimate(sizeByGroup[g]), sizeLuck?.[g]),
        singletons: besideLuck(
          singletons ? rateEstimate(singletons[g]) : wilson((histogram[1] / rows) * n, n),
          singletonLuck(g),
        ),
        surplus: coverage && surplusOf(coverage, mass / total, 1 - alpha),
        shortfall: sets.groups[g].shortfall,
      });
      if (groupNames.length > HISTOGRAM_GROUPS) return;
      histogram.forEach(
        (sets, bin) => sets > 0 && sizeRows.push({ method, group, size: binName(bin), share: sets / mass }),
      );
    });
  }
  const groups: ReportTable = {
    title: 'Groups',
    keys: ['method', 'group'],
    columns: {
      method: methodColumn,
      group: groupColumn,
      n: rowsColumn,
      ...(grouping.units && { people: column('People', 'count', 'How many people those rows are about.') }),
      ...(grouping.weights && { effective: effectiveColumn }),
      coverage: coverageColumn(alpha),
      size: sizeColumn,
      singletons: column('One label', 'rate', 'The share of sets that hold exactly one label.'),
      surplus: detail(
        column(
          'Surplus',
          'points',
          "The group's share of rows times its coverage above target: who makes up for whom.",
        ),
      ),
      shortfall: shortfallColumn,
    },
    rows: groupRows,
  };
  const sizes: ReportTable = {
    title: 'Set sizes',
    detail: true,
    keys: ['method', 'group', 'size'],
    columns: {
      method: methodColumn,
      group: groupColumn,
      size: column('Labels', 'name', 'The number of labels in a set.'),
      share: column('Share', 'rate', "The share of the group's sets that have this size."),
    },
    rows: sizeRows,
  };
  return { groups, sizes };
}
