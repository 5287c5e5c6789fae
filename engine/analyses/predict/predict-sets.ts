import { METHODS, type MethodName } from '../../conformal/methods/index.js';
import { Scorer } from '../../conformal/scores/scorer.js';
import { listSets } from '../../conformal/sets/count.js';
import type { Rule } from '../../conformal/sets/rule.js';
import { range } from '../../stats/arrays.js';
import { readFeatures } from '../../inputs/features.js';
import { readNewRows } from '../../inputs/read-new-rows.js';
import type { Table } from '../../tables/table.js';
import audit, { type AuditOptions } from '../audit/audit.js';
import { setCalibration } from '../audit/calibration.js';
import { parseOptions } from '../parse-options.js';
import { prepareSets } from '../sets/prepare.js';
import { firstDraw, groupRoles, scoreRoles } from './new-rows.js';
import {
  besideInput,
  chooseMethod,
  groupColumns,
  type Prediction,
  type PredictionTask,
  readCalibration,
  setColumns,
  unseenGroups,
} from './prediction.js';

const UNSEEN_GROUP_FATE: Partial<Record<MethodName, string>> = {
  mondrian:
    'every label, the only set that keeps the guarantee. Calibrate on rows of theirs, or use a method that needs no group',
  'group-clustered': 'the marginal threshold',
  'equal-size': "the threshold of the pooled size curve, so their sets may not have the others' size",
};

async function neighbourhood(task: PredictionTask, saved: AuditOptions, table: Table, rows: number) {
  const { experiment, features } = await prepareSets(await task.recordedInputs(), saved, { withFeatures: true });
  const training = experiment.training('localized');
  return { training, features: features!.encode((await readFeatures(table, saved.features, [])).features, rows) };
}

export async function predictSets(task: PredictionTask): Promise<Prediction> {
  const { classes, groups: known, score, methods } = readCalibration(setCalibration, task.report);
  const saved = parseOptions(audit.options, task.report.options);
  const names = Object.keys(methods) as MethodName[];
  const name = chooseMethod(task, names);
  const [method, fitted] = [METHODS[name], methods[name]!];
  const blind = names.filter((other) => !METHODS[other].needsGroup);
  const group = method.needsGroup ? groupColumns(task, saved.group ?? [], await task.inputs.main(), name, blind) : [];
  const roles = { ...saved, ...scoreRoles(task, saved), ...groupRoles(saved, group) };
  const { table, scoreColumns, probabilities, groups, findings } = await readNewRows(task.inputs, {
    roles,
    classes,
    groups: known,
  });

  const scored = new Scorer(
    probabilities,
    score,
    saved.seed,
    await firstDraw(table, probabilities, task.report.inputs[0]?.rows),
  );
  const scorer = method.ownScore ? scored.byProbability() : scored;
  const rows = { index: range(probabilities.rows), groups: groups.codes.map((code) => Math.min(code, known.length)) };
  const local = method.needsFeatures ? await neighbourhood(task, saved, table, probabilities.rows) : undefined;
  const rule: Rule =
    method.ruleFor?.(fitted, { scorer, rows, features: local?.features }, saved, local?.training) ?? fitted;
  const members = listSets(scorer, rows, rule, saved.empty);
  return {
    method: name,
    rows: members.length,
    findings: [...findings, ...(method.needsGroup ? unseenGroups(groups, known.length, UNSEEN_GROUP_FATE[name]!) : [])],
    sets: { classes, members },
    columns() {
      const added = setColumns({ classes, members });
      if (rule.levels) added.set('level', rule.levels);
      return besideInput(table, scoreColumns, added);
    },
  };
}
