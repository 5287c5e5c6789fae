import { type Finding, warning } from '../../core/finding.js';
import { InputError } from '../../core/problem.js';
import { listOf, plural, quoted } from '../../core/words.js';
import type { Ends } from '../../conformal/intervals/bounds.js';
import { cvPlusEnds } from '../../conformal/intervals/cv-plus.js';
import {
  fittedEnds,
  foldResiduals,
  INTERVAL_METHODS,
  type IntervalMethodName,
} from '../../conformal/intervals/methods.js';
import { range } from '../../stats/arrays.js';
import { readByFold, readForecasts, readIntervals } from '../../inputs/read-intervals.js';
import { readNewGroups } from '../../inputs/read-new-rows.js';
import type { Table } from '../../tables/table.js';
import { parseOptions } from '../parse-options.js';
import { groupRoles } from '../predict/new-rows.js';
import {
  besideInput,
  chooseMethod,
  groupColumns,
  type Prediction,
  type PredictionTask,
  readCalibration,
  unseenGroups,
} from '../predict/prediction.js';
import { intervalCalibration } from './calibration.js';
import intervals, { type IntervalsOptions } from './intervals.js';
import { prepareIntervals } from './prepare.js';

const UNSEEN_GROUP_FATE =
  'an infinite interval, the only one that keeps the guarantee. Calibrate on rows of theirs, or use a method that needs no group';

function requireColumns(table: Table, method: string, columns: (string | undefined)[]): void {
  const missing = columns.filter((column): column is string => !!column && !table.columns.includes(column));
  if (missing.length === 0) return;
  const message = `${method} needs ${listOf(missing.map(quoted))} in ${table.name}, named as in the report's input.`;
  throw new InputError('unknown-column', message);
}

async function cvPlusFor(task: PredictionTask, saved: IntervalsOptions, table: Table): Promise<Ends> {
  const { read, data, split } = prepareIntervals(await readIntervals(await task.recordedInputs(), saved), saved.seed);
  const [prefix, folds] = [saved.foldPredictions ?? '', read.folds?.levels];
  if (!folds) throw new InputError('bad-report', "The report's input has no folds. Make the report again.");
  requireColumns(
    table,
    'cv-plus',
    folds.map((fold) => prefix + fold),
  );
  const byFold = await readByFold(table, prefix, folds, () => true);
  return cvPlusEnds(foldResiduals(data, split.calibration), byFold, range(byFold[0].length), saved.alpha);
}

export async function predictIntervals(task: PredictionTask): Promise<Prediction> {
  const { groups: known, methods } = readCalibration(intervalCalibration, task.report);
  const saved = parseOptions(intervals.options, task.report.options);
  const names = Object.keys(methods) as IntervalMethodName[];
  const name = chooseMethod(task, names);
  const { widens, needsGroup } = INTERVAL_METHODS[name];
  const table = await task.inputs.main();
  const findings: Finding[] = [...table.findings];

  async function widened(): Promise<Ends> {
    const blind = names.filter((other) => !INTERVAL_METHODS[other].needsGroup);
    const group = needsGroup ? groupColumns(task, saved.group ?? [], table, name, blind) : [];
    const { prediction, scale, lower, upper } = saved;
    const roles = widens === 'point' ? { prediction, scale } : { lower, upper };
    requireColumns(table, name, Object.values(roles));
    const forecasts = await readForecasts(table, roles, findings);
    const { groups, findings: found } = await readNewGroups(table, { ...saved, ...groupRoles(saved, group) }, known);
    findings.push(...found, ...(needsGroup ? unseenGroups(groups, known.length, UNSEEN_GROUP_FATE) : []));
    return fittedEnds(name, methods[name]!, { ...forecasts, groups: groups.codes }, range(groups.codes.length));
  }

  const { low, high } = await (widens === 'byFold' ? cvPlusFor(task, saved, table) : widened());
  const empty = low.filter((end, row) => end > high[row]).length;
  if (empty > 0) {
    const text = `The ends cross in ${plural(empty, 'row')}. Those intervals are empty, and have width 0.`;
    findings.push(warning('empty-intervals', text));
  }
  const width = high.map((end, row) => Math.max(0, end - low[row]));
  const added = { interval_lower: low, interval_upper: high, width };
  return {
    method: name,
    rows: low.length,
    findings,
    columns: () => besideInput(table, [], new Map(Object.entries(added))),
  };
}
