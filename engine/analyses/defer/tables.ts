import { rateEstimate } from '../../stats/summary.js';
import { classColumn, column, coverageColumn, gapColumn, groupColumn, sizeColumn } from '../../report/columns.js';
import type { ReportTable } from '../../report/report.js';
import type { Batch } from './batch.js';
import type { BatchFigures, BudgetFigures } from './outcomes.js';

const casesColumn = column('Cases', 'count', 'How many cases of the batch the figures rest on.');

export function deferralTables(batch: Batch, outcomes: BatchFigures, everyBudget: BudgetFigures[]) {
  const { read, strata, options } = batch;
  const { budget, alpha, within } = options;
  const { deferred, error, coverage, size } = outcomes;
  const columns = {
    deferred: column('Deferred', 'rate', 'The share of cases that are not acted on, and get a set instead.', 'lower'),
    error: column(
      'Wrong when acted on',
      'rate',
      'Among the cases acted on, the share whose top label is wrong.',
      'lower',
    ),
    coverage: {
      ...coverageColumn(alpha),
      title: 'Covered when deferred',
      help: 'The share of deferred cases whose set holds the true label.',
    },
    size: { ...sizeColumn, help: 'The mean number of labels in the set of a deferred case.' },
  };
  const figures = (of: (name: keyof BatchFigures) => BatchFigures['size']['overall']) => ({
    deferred: of('deferred'),
    error: of('error'),
    coverage: of('coverage'),
    size: of('size'),
  });
  const compared = read.groups.levels.length > 1;
  const methods: ReportTable = {
    title: 'The batch',
    keys: ['method'],
    columns: {
      method: column('Method', 'name', 'How cases are chosen to act on.'),
      ...columns,
      ...(compared && {
        deferralGap: gapColumn('Deferral gap', 'points', 'share deferred'),
        errorGap: gapColumn('Error gap', 'points', 'share of wrong calls'),
        coverageGap: gapColumn('Coverage gap', 'points', 'coverage when deferred'),
        sizeGap: gapColumn('Size gap', 'labels', 'mean set size'),
      }),
    },
    rows: [
      {
        method: 'stratcp',
        ...figures((name) => outcomes[name].overall),
        ...(compared && {
          deferralGap: deferred.gap?.gap ?? null,
          errorGap: error.gap?.gap ?? null,
          coverageGap: coverage.gap?.gap ?? null,
          sizeGap: size.gap?.gap ?? null,
        }),
      },
    ],
  };
  const rules: ReportTable = {
    title: 'When to act, in this batch',
    keys: ['within'],
    columns: {
      within: column(within === 'class' ? 'Predicted class' : 'Group', 'name', 'The cases that share a budget.'),
      actFrom: column('Act from', 'number', 'Act on a case whose top probability is at least this; ∞ means on none.'),
      n: casesColumn,
      calibration: column('Calibration rows', 'count', 'The labelled rows that the rule rests on.'),
    },
    rows: strata.map(({ name, cuts, members, known }) => ({
      within: name,
      actFrom: cuts.lowest(budget),
      n: members.length,
      calibration: known.scores.length,
    })),
  };
  const groups: ReportTable = {
    title: 'Groups',
    keys: ['group'],
    columns: { group: groupColumn, n: casesColumn, ...columns },
    rows: read.groups.levels.map((group, g) => ({
      group,
      n: deferred.summaries[g].rows,
      ...figures((name) => outcomes[name].byGroup[g]),
    })),
  };
  const budgets: ReportTable = {
    title: 'Other budgets',
    keys: ['budget'],
    columns: {
      budget: column('Error budget', 'rate', 'The share of the cases acted on that may be wrong.'),
      deferred: columns.deferred,
      error: columns.error,
    },
    rows: everyBudget.map((one) => ({ budget: one.budget, deferred: one.deferred, error: one.error })),
  };
  const { deferredByClass, missedByClass } = everyBudget.find((one) => one.budget === budget)!;
  const classes: ReportTable = {
    title: 'Classes',
    keys: ['class'],
    columns: {
      class: classColumn,
      n: casesColumn,
      deferred: columns.deferred,
      missed: column('Missed', 'rate', "The share of the class's cases that are acted on with a wrong call.", 'lower'),
    },
    rows: read.classes.flatMap((name, k) =>
      missedByClass[k].rows > 0
        ? {
            class: name,
            n: missedByClass[k].rows,
            deferred: rateEstimate(deferredByClass[k]),
            missed: rateEstimate(missedByClass[k]),
          }
        : [],
    ),
  };
  return { methods, classes, rules, ...(compared && { groups }), budgets };
}
