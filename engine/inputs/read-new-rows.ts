// Rows with no label, read as a saved audit read its own.
import type { Categorical, Matrix } from '../core/columns.js';
import type { Finding } from '../core/finding.js';
import { InputError } from '../core/problem.js';
import { listOf, quoted } from '../core/words.js';
import { namesIn } from '../tables/keep.js';
import { renameLevels } from '../tables/levels.js';
import { nameFinder } from '../tables/names.js';
import type { PredictionRoles } from './predictions.js';
import { givenColumn } from './roles/find.js';
import { groupBy } from './roles/groups.js';
import { filledColumn } from './roles/key-columns.js';
import { findScores, type Scores } from './roles/score-columns.js';
import { readScores, scoreRequest } from './roles/scores.js';
import { speltAs } from './value-names.js';
import type { Inputs, Table } from '../tables/table.js';

export interface NewRows {
  /** `table.read({ text: table.columns })` gives every original cell. */
  table: Table;
  /** One column for each saved class, in the saved order. */
  probabilities: Matrix;
  /** The levels are the saved groups, in their order, and then any that the audit did not see. */
  groups: Categorical;
  /** Each row's identifier, if the roles name one. */
  keys?: Categorical;
  findings: Finding[];
}

export interface Saved {
  /** The audit's resolved roles. Set `group` to [] where the method needs none. */
  roles: PredictionRoles;
  classes: string[];
  groups: string[];
  /** Whether release 0.1.0 named the groups. */
  ofFirstRelease?: boolean;
}

function checkClasses(table: Table, found: string[], saved: string[]): void {
  const [inSaved, inFound] = [nameFinder(saved), nameFinder(found)];
  if (found.length === saved.length && found.every((name, k) => inSaved(name) === k)) return;
  const lacks = saved.filter((name) => inFound(name) === undefined).map(quoted);
  const extra = found.filter((name) => inSaved(name) === undefined).map(quoted);
  const differences = [lacks.length > 0 && `lacks ${listOf(lacks)}`, extra.length > 0 && `also has ${listOf(extra)}`];
  const how = differences.filter(Boolean).join(' and ') || 'spells them differently';
  const remedy = 'Use predictions from the same model, with the classes named in the same way.';
  throw new InputError('other-classes', `${table.name} does not have the audit's classes: it ${how}. ${remedy}`);
}

/** The levels are the saved groups, in their order, and then any others. */
export async function readNewGroups(table: Table, { roles, groups: known, ofFirstRelease }: Omit<Saved, 'classes'>) {
  const { group = [] } = roles;
  const { groups, findings } = await groupBy(
    table,
    { group, bands: group.length > 0 ? roles.bands : undefined, banded: roles.banded },
    false,
  );
  const names = groups.levels.map(speltAs(known, ofFirstRelease ? 'known' : undefined));
  return { groups: renameLevels(groups, names, [...new Set([...known, ...names])]), findings };
}

/** Where new rows keep their scores. Nothing is inferred from their values, so every batch is read in the same way. */
function findNewScores(table: Table, { roles, classes }: Saved): Promise<Scores> {
  const others = [roles.label, roles.split, roles.unit, roles.key, ...(roles.group ?? [])];
  const free = table.columns.filter((column) => !others.includes(column));
  const search = { table, free, firstLabels: classes, labels: () => Promise.resolve(classes) };
  return findScores(search, { ...roles, scoreLabels: roles.scoreLabels ?? '' });
}

/** What `readNewRows` reads. */
export async function findNewColumns(table: Table, saved: Saved) {
  const { group = [], key } = saved.roles;
  const scores = await findNewScores(table, saved);
  const request = scoreRequest(table, scores);
  const keyColumn = key ? givenColumn(table, 'key', key) : undefined;
  const others = [...group.map((name) => givenColumn(table, 'group', name)), ...(key ? [keyColumn!] : [])];
  return {
    scores,
    key: keyColumn,
    request: { ...request, text: [...(request.text ?? []), ...others] },
    dropped: namesIn({ ...request, text: [] }),
    matrixFile: scores.kind === 'file' ? { option: scores.option, path: scores.value } : undefined,
  };
}

export async function readNewRows(inputs: Inputs, saved: Saved): Promise<NewRows> {
  const { roles, classes } = saved;
  const table = await inputs.main();
  const { scores, key, request } = await findNewColumns(table, saved);
  await table.read(request);
  const hints = { ...roles, given: roles.classes, labels: () => Promise.resolve(classes) };
  const read = await readScores(inputs, table, scores, hints, classes);
  checkClasses(table, read.classes, classes);

  const { groups, findings } = await readNewGroups(table, saved);
  return {
    table,
    probabilities: read.probabilities,
    groups,
    keys: key === undefined ? undefined : await filledColumn(table, key),
    findings: [...table.findings, ...findings, ...read.findings],
  };
}
