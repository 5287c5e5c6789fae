// How far coverage and width move with the calibration rows.
import { InputError } from '../../core/problem.js';
import { countIntervals, widen } from '../../conformal/intervals/bounds.js';
import { foldResiduals, type IntervalMethodName } from '../../conformal/intervals/methods.js';
import { spreadOf } from '../../stats/spread.js';
import { sizeEstimate } from '../../conformal/sets/measure.js';
import { mean } from '../../stats/arrays.js';
import { rateEstimate, summarise } from '../../stats/summary.js';
import { threshold } from '../../conformal/threshold.js';
import { column, coverageColumn, methodColumn } from '../../report/columns.js';
import type { ReportTable } from '../../report/report.js';
import type { Context } from '../analysis.js';
import { widthColumn } from './interval-tables.js';
import { countMethod } from './measured.js';
import { type PreparedIntervals, prepareIntervals } from './prepare.js';

/** What plain split intervals would give: each fold's model, calibrated on that fold alone. */
export function foldsTable({ read, data, split, grouping }: PreparedIntervals, alpha: number): ReportTable {
  return {
    title: 'Split intervals from one fold alone',
    keys: ['fold'],
    columns: {
      fold: column('Fold', 'name', 'The fold that calibrates the model that did not see it.'),
      n: column('Calibration rows', 'count', 'How many rows the fold has.'),
      coverage: coverageColumn(alpha),
      width: widthColumn,
    },
    rows: foldResiduals(data, split.calibration).map((residuals, f) => {
      const thresholds = new Float64Array(split.test.length).fill(threshold(residuals, alpha));
      const ends = widen({ lower: data.byFold![f], upper: data.byFold![f] }, split.test, thresholds);
      const { covered, sizes } = countIntervals(ends, data.truth, split.test);
      return {
        fold: read.folds!.levels[f],
        n: residuals.length,
        coverage: rateEstimate(summarise(covered, grouping.units)),
        width: sizeEstimate(summarise(sizes, grouping.units)),
      };
    }),
  };
}

export function repeatsTable(
  { read }: PreparedIntervals,
  methods: IntervalMethodName[],
  { alpha, seed, repeats }: { alpha: number; seed: number; repeats: number },
  context: Context,
): ReportTable {
  if (read.folds) {
    throw new InputError(
      'bad-option',
      'Out-of-fold rows cannot be split again: every one calibrates. Leave out --repeats.',
    );
  }
  const runs = Array.from({ length: repeats }, (_, repeat) => {
    context.progress({ stage: 'Redrawing the split', fraction: repeat / repeats });
    const redrawn = prepareIntervals(read, seed + repeat, true);
    return methods.map((name) => {
      const { covered, sizes } = countMethod(redrawn, name, alpha).counts;
      return { coverage: mean(covered), width: mean(sizes) };
    });
  });
  const help = 'The mean over the splits, and the range that holds 95% of them.';
  return {
    title: `Over ${repeats} random splits`,
    keys: ['method'],
    columns: { method: methodColumn, coverage: { ...coverageColumn(alpha), help }, width: { ...widthColumn, help } },
    rows: methods.map((method, m) => ({
      method,
      coverage: spreadOf(runs.map((run) => run[m].coverage)),
      width: spreadOf(runs.map((run) => run[m].width)),
    })),
  };
}
