import { Part } from '../../core/columns.js';
import { InputError } from '../../core/problem.js';
import {
  INTERVAL_METHOD_NAMES,
  INTERVAL_METHODS,
  type IntervalMethodName,
  type Regression,
} from '../../conformal/intervals/methods.js';
import { type Split, splitRows } from '../../conformal/split.js';
import { groupingOf } from '../../stats/by-group.js';
import type { Grouping } from '../../stats/summary.js';
import type { ReadIntervals } from '../../inputs/read-intervals.js';

/** A regression file, split: where every analysis of intervals starts. */
export interface PreparedIntervals {
  read: ReadIntervals;
  data: Regression;
  split: Split;
  /** The groups and people of the test rows. */
  grouping: Grouping;
}

/** With `resplit`, the rows in use are split at random even if the input has its own split. */
export function prepareIntervals(read: ReadIntervals, seed: number, resplit = false): PreparedIntervals {
  const { truth, parts, units, groups, folds, point, quantiles, byFold } = read;
  const usable = (row: number) => !Number.isNaN(truth[row]) && parts?.[row] !== Part.unused;
  const split = splitRows(truth.length, seed, { parts: resplit ? undefined : parts, units, usable });
  for (const part of ['calibration', 'test'] as const) {
    if (split[part].length > 0) continue;
    const message = `${read.table.name} has no labelled ${part} rows. Intervals need at least a few hundred labelled rows, some for calibration and some for test.`;
    throw new InputError('too-few-rows', message);
  }
  const count = groups.levels.length;
  return {
    read,
    data: {
      ...{ truth, point, quantiles, byFold, groups: groups.codes, groupCount: count },
      folds: folds && { codes: folds.codes, count: folds.levels.length },
    },
    split,
    grouping: groupingOf(read, split.test),
  };
}

const NEEDS = {
  point: 'a column for --prediction',
  quantiles: 'columns for --lower and --upper',
  byFold: "each fold model's predictions for the test rows (--fold-predictions)",
};

function whatIsLacking(name: IntervalMethodName, read: ReadIntervals): string | undefined {
  const { widens, outOfFold } = INTERVAL_METHODS[name];
  if (outOfFold && !read.folds) return 'a column for --fold that is blank in the test rows';
  if (!outOfFold && read.folds) return 'calibration rows from the same model as the test rows, not out-of-fold ones';
  return read[widens] ? undefined : NEEDS[widens];
}

/** The methods that were asked for, if the columns allow them; or else all that they allow. */
export function chooseMethods(read: ReadIntervals, given?: IntervalMethodName[]): IntervalMethodName[] {
  const useful = INTERVAL_METHOD_NAMES.filter(
    (name) => !whatIsLacking(name, read) && (read.groups.levels.length > 1 || !INTERVAL_METHODS[name].needsGroup),
  );
  const chosen = [...new Set(given ?? (useful.length > 0 ? useful : ['pooled' as const]))];
  for (const name of chosen) {
    const lacking = whatIsLacking(name, read);
    if (lacking)
      throw new InputError('method-needs-column', `${name} cannot run on ${read.table.name}: it needs ${lacking}.`);
  }
  return chosen;
}

/** The method to speak of first: the one that adapts its width, where there is one. */
export const leadingMethod = (names: IntervalMethodName[]): IntervalMethodName =>
  names.includes('cqr') ? 'cqr' : names[0];
