import type { Finding } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import type { SplitSettings } from '../../conformal/experiment.js';
import { IntervalExperiment } from '../../conformal/intervals/experiment.js';
import { INTERVAL_METHOD_NAMES, INTERVAL_METHODS, type IntervalMethodName } from '../../conformal/intervals/methods.js';
import type { ReadIntervals } from '../../inputs/read-intervals.js';
import { chooseFolds, datasetOf, requireRows, samplingFindings } from './splitting.js';

/** A regression file, split: where every analysis of intervals starts. */
export interface PreparedIntervals {
  read: ReadIntervals;
  experiment: IntervalExperiment;
  findings: Finding[];
}

export function prepareIntervals(read: ReadIntervals, settings: SplitSettings): PreparedIntervals {
  const { truth, folds, point, quantiles, byFold } = read;
  const heldOutOf = folds && { codes: folds.codes, count: folds.levels.length };
  // A fold's intervals may all be as wide, so groups that fell unevenly into folds would seem to differ in width.
  const strata = read.groups.codes;
  const experiment = new IntervalExperiment(
    { ...datasetOf(read), truth, point, quantiles, byFold, heldOutOf, strata },
    settings,
  );
  requireRows(experiment, read.table.name, folds ? undefined : read.roles.split);
  return { read, experiment, findings: samplingFindings(read, experiment) };
}

/** Predictions that were made out of fold have their folds already. */
export function chooseIntervalFolds(read: ReadIntervals, given?: number): number {
  if (!read.folds) return chooseFolds(read, (row) => !Number.isNaN(read.truth[row]), given);
  if ((given ?? 1) === 1) return 1;
  const found = `The predictions of ${read.table.name} were made out of fold, so every one of those rows calibrates already`;
  throw new InputError('conflicting-options', `${found}. Leave out ${mention('folds')}.`);
}

function whatIsLacking(name: IntervalMethodName, read: ReadIntervals): string | undefined {
  const { basis, outOfFold } = INTERVAL_METHODS[name];
  if (outOfFold && !read.folds) return `a column for ${mention('fold')} that is blank in the test rows`;
  if (!outOfFold && read.folds) return 'calibration rows from the same model as the test rows, not out-of-fold ones';
  if (read[basis]) return undefined;
  return {
    point: `a column for ${mention('prediction')}`,
    quantiles: `columns for ${mention('lower')} and ${mention('upper')}`,
    byFold: `each fold model's predictions for the test rows (${mention('foldPredictions')})`,
  }[basis];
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
