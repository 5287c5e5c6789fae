import { INTERVAL_METHODS } from '../../conformal/intervals/methods.js';
import type { IntervalCounts } from '../../conformal/apply/bounds.js';
import { besideLuck, luckByCode } from '../../conformal/luck.js';
import { sizeEstimate } from '../../stats/by-group.js';
import { sum, valuesByCode } from '../../stats/arrays.js';
import { quantile, valueAtWeight } from '../../stats/quantile.js';
import { rateEstimate, summariseByGroup } from '../../stats/summary.js';
import {
  column,
  coverageColumn,
  detail,
  effectiveColumn,
  groupColumn,
  methodColumn,
  rowsColumn,
  shortfallColumn,
  widthColumn,
} from '../../report/columns.js';
import type { ReportTable } from '../../report/report.js';
import type { MeasuredIntervals } from '../../conformal/intervals/experiment.js';
import type { Judged } from '../shared/advice/standing.js';
import { figureCells, figureColumns } from '../shared/method-figures.js';
import type { PreparedIntervals } from '../shared/prepare-intervals.js';

export type JudgedIntervals = MeasuredIntervals & Judged;

const medianColumn = column('Median width', 'number', 'Half of the intervals are no wider than this.', 'lower');

const median = (widths: Float64Array, weights?: Float64Array): number =>
  weights?.length ? valueAtWeight(widths, weights, sum(weights) / 2) : quantile(widths, 0.5);

export function methodsTable(measured: MeasuredIntervals[], alpha: number, weights?: Float64Array): ReportTable {
  return {
    title: 'Methods',
    keys: ['method'],
    columns: {
      method: column('Method', 'name', 'How the intervals are made.'),
      ...figureColumns(alpha, 'width'),
      medianWidth: detail(medianColumn),
      needsGroup: column('Needs group', 'name', "Whether a new row's group must be known to make its interval."),
    },
    rows: measured.map((method) => ({
      method: method.name,
      ...figureCells(method, 'width'),
      medianWidth: median(method.counts.sizes, weights),
      needsGroup: INTERVAL_METHODS[method.name].needsGroup === true,
    })),
  };
}

function missedBelow({ covered, above }: IntervalCounts): Uint8Array {
  const below = new Uint8Array(covered.length);
  for (let i = 0; i < below.length; i++) below[i] = 1 - covered[i] - above[i];
  return below;
}

export function groupsTable(measured: JudgedIntervals[], prepared: PreparedIntervals, alpha: number): ReportTable {
  const { read, experiment } = prepared;
  const { grouping } = experiment;
  return {
    title: 'Groups',
    keys: ['method', 'group'],
    columns: {
      method: methodColumn,
      group: groupColumn,
      n: rowsColumn,
      ...(grouping.weights && { effective: effectiveColumn }),
      coverage: coverageColumn(alpha),
      width: widthColumn,
      medianWidth: medianColumn,
      below: column('Missed below', 'rate', 'The share of true values that lie below their interval.'),
      above: column('Missed above', 'rate', 'The share of true values that lie above their interval.'),
      shortfall: shortfallColumn,
    },
    rows: measured.flatMap(
      ({ name, counts, coverageByGroup, sizeByGroup, coverageLuck, sizeLuck, recount, groups }) => {
        const [below, above] = [missedBelow, (own: IntervalCounts) => own.above].map((missesOf) => {
          const luck = luckByCode(recount, missesOf, grouping);
          return summariseByGroup(missesOf(counts), grouping).map((missed, g) =>
            besideLuck(rateEstimate(missed), luck(g)),
          );
        });
        const widths = valuesByCode(counts.sizes, grouping.codes, grouping.count);
        const weights = grouping.weights && valuesByCode(grouping.weights, grouping.codes, grouping.count);
        return read.groups.levels.map((group, g) => ({
          method: name,
          group,
          n: coverageByGroup[g].rows,
          ...(grouping.weights && { effective: Math.round(coverageByGroup[g].n) }),
          coverage: besideLuck(rateEstimate(coverageByGroup[g]), coverageLuck?.[g]),
          width: besideLuck(sizeEstimate(sizeByGroup[g]), sizeLuck?.[g]),
          medianWidth: median(widths[g], weights?.[g]),
          below: below[g],
          above: above[g],
          shortfall: groups[g].shortfall,
        }));
      },
    ),
  };
}
