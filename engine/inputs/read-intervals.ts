// True values beside a regression model's predictions or quantiles.
import { type Categorical, Part } from '../core/columns.js';
import { aboutRows, type Finding, info } from '../core/finding.js';
import { mention } from '../core/mention.js';
import { InputError } from '../core/problem.js';
import { plural, quoted } from '../core/words.js';
import { addFault, noFaults, refuseFaults } from '../tables/faults.js';
import { readNumbers } from '../tables/numbers.js';
import type { Uses } from './predictions.js';
import { readRowFacts, type ResolvedFacts } from './roles/facts.js';
import { requireColumn } from './roles/find.js';
import { findFoldPrefix, findForecasts, type ForecastRoles, type IntervalRoles, readFolds } from './roles/forecasts.js';
import { LABEL } from './roles/kinds.js';
import { findSplit } from './roles/row-roles.js';
import { openRows, type Rows } from './roles/rows.js';
import type { Inputs, Table } from '../tables/table.js';

export interface ReadForecasts {
  point?: { lower: Float64Array; upper: Float64Array; scale?: Float64Array };
  quantiles?: { lower: Float64Array; upper: Float64Array };
  byFold?: Float64Array[];
}

export interface ReadIntervals extends ResolvedFacts, ReadForecasts {
  table: Rows;
  /** NaN where it is blank. */
  truth: Float64Array;
  /** Only where the calibration rows were predicted out of fold. */
  folds?: Categorical;
  roles: IntervalRoles;
}

/** Columns of numbers in which only the rows that are not `needed` may be blank. */
async function readNeeded(table: Table, columns: string[], needed: (row: number) => boolean) {
  const numbers = await readNumbers(table, columns, columns);
  const faults = noFaults();
  numbers.forEach((values, k) => {
    for (let row = 0; row < values.length; row++)
      if (Number.isNaN(values[row]) && needed(row)) addFault(faults, row, columns[k], 'the value is empty or NaN');
  });
  await refuseFaults(table, faults, 'empty-number', 'Give it a finite number, or remove the row.');
  return numbers;
}

function uncross(lower: Float64Array, upper: Float64Array, roles: ForecastRoles, findings: Finding[]) {
  let crossed = 0;
  for (let row = 0; row < lower.length; row++) crossed += +(lower[row] > upper[row]);
  if (crossed === 0) return { lower, upper };
  const found = `${quoted(roles.lower!)} is above ${quoted(roles.upper!)}`;
  findings.push(
    aboutRows(crossed, (rows) =>
      info('crossed-bounds', `${found} in ${plural(rows, 'row')}, so the two are swapped there.`),
    ),
  );
  return {
    lower: lower.map((value, row) => Math.min(value, upper[row])),
    upper: upper.map((value, row) => Math.max(value, lower[row])),
  };
}

/** The columns that the resolved `roles` name. */
export async function readForecasts(
  table: Table,
  roles: ForecastRoles,
  findings: Finding[],
  needed: (row: number) => boolean = () => true,
): Promise<ReadForecasts> {
  const columns = [roles.prediction, roles.lower, roles.upper, roles.scale];
  const named = columns.filter((column): column is string => !!column);
  const numbers = await readNeeded(table, named, needed);
  const [prediction, lower, upper, scale] = columns.map((column) =>
    column ? numbers[named.indexOf(column)] : undefined,
  );
  const faults = noFaults();
  for (let row = 0; scale && row < scale.length; row++)
    if (scale[row] <= 0 && needed(row)) addFault(faults, row, roles.scale, `the scale is ${scale[row]}`);
  await refuseFaults(table, faults, 'bad-scale', `A scale must be above 0. Add ${mention('scale', '')} to use none.`);
  return {
    point: prediction && { lower: prediction, upper: prediction, scale },
    quantiles: lower && upper && uncross(lower, upper, roles, findings),
  };
}

/** Each fold model's predictions. `needed` rows must have them all. */
export const readByFold = (table: Table, prefix: string, folds: string[], needed: (row: number) => boolean) =>
  readNeeded(
    table,
    folds.map((fold) => prefix + fold),
    needed,
  );

/** A test row with no prediction of its own takes the mean of the fold models'. */
function withFoldMeans(prediction: Float64Array, byFold: Float64Array[]) {
  const filled = prediction.map((value, row) =>
    Number.isNaN(value) ? byFold.reduce((total, values) => total + values[row], 0) / byFold.length : value,
  );
  return { lower: filled, upper: filled };
}

/** `alsoTaken` are columns that the analysis uses for something else. */
export async function readIntervals(
  inputs: Inputs,
  given: IntervalRoles,
  alsoTaken: string[] = [],
  uses: Uses = {},
): Promise<ReadIntervals> {
  const table = await openRows(inputs, given);
  const main = table.files?.[0] ?? table;
  const found = findForecasts(table, given);
  const own = Object.values(found).filter(Boolean);
  const label = requireColumn(table, LABEL, given.label, [...own, ...alsoTaken, ...(given.group ?? [])]);
  if (own.includes(label))
    throw new InputError('bad-option', `${quoted(label)} cannot be both the true value and a prediction.`);
  const split = findSplit(table, given.split, own);
  const { column: fold = '', folds } = (await readFolds(table, given, split)) ?? {};
  const prefix = folds ? findFoldPrefix(main, folds.levels, given.foldPredictions) : '';
  const foldColumns = folds && prefix ? folds.levels.map((name) => prefix + name) : [];
  const taken = [...alsoTaken, fold, ...foldColumns, ...(folds && split ? [split] : [])];
  const facts = await readRowFacts(
    table,
    folds ? { ...given, split: '' } : given,
    { numbers: [label, ...own], taken },
    uses,
  );

  const findings = [...facts.findings];
  const parts = folds ? Uint8Array.from(folds.codes, (code) => (code < 0 ? Part.test : Part.calibration)) : facts.parts;
  const isTest = (row: number) => parts?.[row] === Part.test;
  const needed = (row: number) => parts?.[row] !== Part.unused && !(prefix && isTest(row));
  const forecasts = await readForecasts(table, found, findings, needed);
  if (folds && forecasts.point) {
    forecasts.byFold = prefix ? await readByFold(main, prefix, folds.levels, isTest) : undefined;
    forecasts.point = withFoldMeans(forecasts.point.lower, forecasts.byFold ?? []);
  } else if (fold) {
    const text = `${quoted(fold)} does not mark test rows by leaving them blank, so the rows are split as usual. If the predictions were made out of fold, the guarantees hold for them, and not for a model refitted on all rows.`;
    findings.push(info('folds-unused', text));
  }
  const [truth] = await readNumbers(table, [label], [label]);
  let blank = 0;
  for (let row = 0; row < truth.length; row++) blank += +(Number.isNaN(truth[row]) && parts?.[row] !== Part.unused);
  if (blank > 0) findings.push(info('unlabelled-rows', `Left out ${plural(blank, 'row')} with no ${quoted(label)}.`));
  const roles = {
    ...facts.roles,
    ...found,
    label,
    fold,
    ...(folds && { foldPredictions: prefix, split: split ?? '' }),
  };
  return { ...facts, ...forecasts, table, truth, parts, folds, findings, roles };
}
