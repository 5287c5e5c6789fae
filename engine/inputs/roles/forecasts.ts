// Which columns hold a regression model's output.
import { InputError } from '../../core/problem.js';
import { quoted } from '../../core/words.js';
import { canonical } from '../../tables/names.js';
import type { PredictionRoles, RowRoles } from '../predictions.js';
import type { Table } from '../../tables/table.js';
import { askFor, findColumn, role } from './find.js';
import { LABEL, profileOf } from './kinds.js';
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
    throw new InputError('bad-option', `--scale ${quoted(found.scale)} needs a column for --prediction.`);
  }
  return found.prediction ? found : { ...found, scale: '' };
}

/** Whether the table holds predicted numbers, and not class probabilities. A role that was given settles it. */
export function holdsForecasts(table: Table, given: IntervalRoles & PredictionRoles & { sets?: string }): boolean {
  if ((given.probabilities ?? given.logits ?? given.classes ?? given.sets) !== undefined) return false;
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
