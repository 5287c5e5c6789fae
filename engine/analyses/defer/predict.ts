import { info } from '../../core/finding.js';
import { count, plural } from '../../core/words.js';
import { Scorer } from '../../conformal/apply/scorer.js';
import { triage } from '../../conformal/selection/triage.js';
import { range } from '../../stats/arrays.js';
import { readNewRows } from '../../inputs/read-new-rows.js';
import { parseOptions } from '../parse-options.js';
import { firstDraw, groupColumns, groupRoles, scoreRoles, unseenGroups } from '../shared/new-rows.js';
import {
  besideInput,
  chooseMethod,
  type PredictedColumns,
  type Prediction,
  type PredictionTask,
  setColumns,
} from '../shared/prediction.js';
import { readCalibrated, sortCases } from './batch.js';
import { options as deferOptions } from './options.js';

/** Decides a new batch against the report's calibration rows. A case that is acted on has its top label for a set. */
export async function predictDeferral(task: PredictionTask): Promise<Prediction> {
  const method = chooseMethod({ ...task, options: { method: task.options.method ?? 'stratcp' } }, ['stratcp']);
  const saved = parseOptions(deferOptions, task.report.options);
  const calibrated = await readCalibrated(await task.recordedInputs(), saved);
  const {
    classes,
    groups: { levels: known },
  } = calibrated.read;
  const group =
    saved.within === 'group' ? groupColumns(task, saved.group ?? [], await task.inputs.main(), method, []) : [];
  const roles = { ...saved, ...scoreRoles(task, saved), ...groupRoles(saved, group) };
  const { table, probabilities, groups, findings, scoreColumns } = await readNewRows(task.inputs, {
    roles,
    classes,
    groups: known,
  });

  const scorer = new Scorer(probabilities, calibrated.scorer.spec, saved.seed, await firstDraw(table, probabilities));
  const cases = sortCases(
    calibrated,
    scorer,
    { index: range(probabilities.rows), groups: groups.codes },
    groups.levels,
  );
  const decisions = new Array<string>(probabilities.rows);
  const members = new Array<number[]>(probabilities.rows);
  triage(scorer, cases, saved, (row, set) => {
    decisions[row] = set ? 'defer' : 'act';
    members[row] = set ?? [cases.labels[row]];
  });
  const acted = decisions.filter((decision) => decision === 'act').length;
  const added: PredictedColumns = new Map([['decision', decisions], ...setColumns({ classes, members })]);
  return {
    method,
    rows: members.length,
    findings: [
      ...findings,
      ...(group.length > 0 ? unseenGroups(groups, known.length, 'deferred, with every label') : []),
      info(
        'acted-on',
        `Act on ${count(acted)} of ${plural(members.length, 'case')}. The decisions hold for this batch as a whole.`,
      ),
    ],
    sets: { classes, members },
    columns: () => besideInput(table, scoreColumns, added),
  };
}
