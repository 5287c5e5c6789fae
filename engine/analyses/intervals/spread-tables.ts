// How far coverage and width move with the calibration rows.
import { InputError } from '../../core/problem.js';
import { mention } from '../../core/mention.js';
import { applyIntervals } from '../../conformal/apply/apply.js';
import type { IntervalMethodName } from '../../conformal/intervals/methods.js';
import { spreadOf } from '../../stats/spread.js';
import { sizeEstimate } from '../../stats/by-group.js';
import { pick, valuesByCode } from '../../stats/arrays.js';
import { rateEstimate, summarise } from '../../stats/summary.js';
import { threshold } from '../../conformal/threshold.js';
import { column, coverageColumn, methodColumn, widthColumn } from '../../report/columns.js';
import type { ReportTable } from '../../report/report.js';
import type { Context } from '../analysis.js';
import { redrawSplits } from '../shared/repeats.js';
import type { PreparedIntervals } from '../shared/prepare-intervals.js';

/** What plain split intervals would give: each fold's model, calibrated on that fold alone. */
export function foldsTable({ read, experiment }: PreparedIntervals, alpha: number): ReportTable {
  const { data, split, grouping } = experiment;
  const { codes, count } = data.heldOutOf!;
  const weights =
    data.weights && valuesByCode(pick(data.weights, split.calibration), pick(codes, split.calibration), count);
  return {
    title: 'Split intervals from one fold alone',
    keys: ['fold'],
    columns: {
      fold: column('Fold', 'name', 'The fold that calibrates the model that did not see it.'),
      n: column('Calibration rows', 'count', 'How many rows the fold has.'),
      coverage: coverageColumn(alpha),
      width: widthColumn,
    },
    rows: experiment.training('cv-plus').byFold!.map((residuals, f) => {
      const point = { lower: data.byFold![f], upper: data.byFold![f] };
      const { covered, sizes } = applyIntervals(
        { threshold: threshold(residuals, alpha, weights?.[f]) },
        { point, truth: data.truth, index: split.test },
      );
      return {
        fold: read.folds!.levels[f],
        n: residuals.length,
        coverage: rateEstimate(summarise(covered, grouping)),
        width: sizeEstimate(summarise(sizes, grouping)),
      };
    }),
  };
}

export function repeatSplits(
  { read, experiment }: PreparedIntervals,
  methods: IntervalMethodName[],
  lead: IntervalMethodName,
  repeats: number,
  context: Context,
) {
  const { alpha } = experiment.settings;
  if (read.folds) {
    throw new InputError(
      'bad-option',
      `Out-of-fold rows cannot be split again: every one calibrates. Leave out ${mention('repeats')}.`,
    );
  }
  const runs = redrawSplits(experiment, { methods, lead, withGaps: false }, repeats, context);
  const help = 'The mean over the splits, and the range that holds 95% of them.';
  const table: ReportTable = {
    title: `Over ${repeats} random splits`,
    keys: ['method'],
    columns: { method: methodColumn, coverage: { ...coverageColumn(alpha), help }, width: { ...widthColumn, help } },
    rows: methods.map((method, m) => ({
      method,
      coverage: spreadOf(runs.map((run) => run.means[m].coverage)),
      width: spreadOf(runs.map((run) => run.means[m].size)),
    })),
  };
  return { table, leads: runs.map((run) => run.lead) };
}
