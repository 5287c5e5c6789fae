// Which columns hold a regression model's output, and its folds.
import type { Categorical } from '../../core/columns.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import { isMissing } from '../../tables/cells.js';
import { renameLevels } from '../../tables/levels.js';
import { canonical, inNaturalOrder } from '../../tables/names.js';
import type { PredictionRoles, RowRoles } from '../predictions.js';
import type { Table } from '../../tables/table.js';
import { askFor, findColumn, role } from './find.js';
import { LABEL, profileOf } from './kinds.js';
import type { Rows } from './rows.js';
import { scoreLikeColumns } from './score-columns.js';

/** "" means that there is no such column. */
export interface ForecastRoles {
  prediction?: string;
  lower?: string;
  upper?: string;
  scale?: string;
}

export interface IntervalRoles extends RowRoles, ForecastRoles {
  label?: string;
  fold?: string;
  /** The prefix of the columns that hold each fold model's prediction. */
  foldPredictions?: string;
}

const endNames = (words: string[], levels: string) =>
  [
    ...words.flatMap((word) => ['', 'y', 'pred', 'ypred', 'yhat', 'prediction', 'q'].map((start) => start + word)),
    levels,
  ]
    .concat(`${words[0]}bound`, `${words[0]}quantile`)
    .join(' ');

const PREDICTION = role(
  'prediction',
  'the predicted value',
  'prediction pred y_pred predicted predictions y_hat oof_pred oof_prediction oof forecast point q50',
);
const LOWER = role('lower', 'the lower bound', endNames(['lower', 'lo', 'low'], 'lwr lb q05'));
const UPPER = role('upper', 'the upper bound', endNames(['upper', 'hi', 'high'], 'upr ub q95'));
const SCALE = role('scale', 'the expected size of the error', 'scale sigma pred_std y_std pred_sd');

function findAll(table: Table, given: IntervalRoles): Required<ForecastRoles> {
  const taken = [given.label, given.prediction, given.lower, given.upper, given.scale, ...(given.group ?? [])];
  const [prediction, lower, upper, scale] = [PREDICTION, LOWER, UPPER, SCALE].map(
    (one) => findColumn(table, one, given[one.option as keyof ForecastRoles], taken) ?? '',
  );
  // One end alone, found by its name, is some other column.
  const bounded = (lower && upper) || given.lower || given.upper;
  return { prediction, lower: bounded ? lower : '', upper: bounded ? upper : '', scale };
}

export function findForecasts(table: Table, given: IntervalRoles): Required<ForecastRoles> {
  const found = findAll(table, given);
  if (!found.lower !== !found.upper) throw askFor(table, found.lower ? UPPER : LOWER);
  if (!found.prediction && !found.lower) throw askFor(table, PREDICTION);
  if (found.scale && !found.prediction && given.scale) {
    throw new InputError('bad-option', `${mention('scale', found.scale)} needs a column for ${mention('prediction')}.`);
  }
  return found.prediction ? found : { ...found, scale: '' };
}

/** Whether the table holds predicted numbers, and not class probabilities. A role that was given settles it. */
export function holdsForecasts(table: Table, given: IntervalRoles & PredictionRoles & { sets?: string }): boolean {
  if ((given.probabilities ?? given.logits ?? given.classes) !== undefined || given.sets) return false;
  if (given.prediction || given.lower || given.upper) return true;
  const found = findAll(table, given);
  const main = found.prediction || found.lower;
  if (!main || profileOf(table, main).kind !== 'number') return false;
  const own: string[] = Object.values(found);
  const others = scoreLikeColumns(table).filter((column) => !own.includes(column) && !/fold/i.test(column));
  if (others.length > 1 || others.some((column) => profileOf(table, column).kind === 'list')) return false;
  const label = findColumn(table, LABEL, given.label, own);
  if (label === undefined) return true;
  const { kind, distinct, cells } = profileOf(table, label);
  const namesClasses = cells.every((cell) => table.columns.includes(canonical(cell)));
  return kind === 'blank' || (kind === 'number' && distinct > 2 && !namesClasses);
}

const FOLD = { option: 'fold', holds: 'the fold', names: ['fold', 'cv_fold', 'kfold', 'fold_id'] };
const NO_FOLD = /^(-1|test)$/i;
const FOLD_MODEL = /fold|pred|model|hat|^mu/i;

interface Folds {
  column: string;
  /** −1 for a test row. Missing if every row has a fold, or none has. */
  folds?: Categorical;
}

/** Training rows name the fold that they were held out of, and test rows name none. With a calibration file, only that file needs the column. */
export async function readFolds(table: Rows, given: IntervalRoles, split?: string): Promise<Folds | undefined> {
  const holder = table.files?.[1] ?? table;
  const column = findColumn(holder, FOLD, given.fold, [split, ...(given.group ?? [])]);
  if (column === undefined) return undefined;
  const [cells] = (await holder.read({ text: [column] })).text;
  const names = cells.levels.map(canonical);
  const levels = inNaturalOrder([...new Set(names)].filter((name) => !isMissing(name) && !NO_FOLD.test(name)));
  const testRows = table.files ? (await table.files[0].read({})).rows : 0;
  const codes = new Int32Array(testRows + cells.codes.length).fill(-1);
  codes.set(renameLevels(cells, names, levels).codes, testRows);
  return { column, folds: levels.length > 1 && codes.includes(-1) ? { codes, levels } : undefined };
}

/** The prefix under which every fold has a column, as pred_fold_0, pred_fold_1 and so on; "" if there is none. */
export function findFoldPrefix(table: Table, folds: string[], given: string | undefined): string {
  const lacking = (prefix: string) =>
    folds.map((fold) => prefix + fold).filter((name) => !table.columns.includes(name));
  if (given && lacking(given).length > 0) {
    const message = `${table.name} has no column ${listOf(lacking(given).map(quoted))}. ${mention('foldPredictions')} is the start of one column's name for each fold.`;
    throw new InputError('unknown-column', message);
  }
  const prefixes = table.columns
    .filter((name) => name.endsWith(folds[0]))
    .map((name) => name.slice(0, -folds[0].length));
  return given ?? prefixes.find((prefix) => FOLD_MODEL.test(prefix) && lacking(prefix).length === 0) ?? '';
}
