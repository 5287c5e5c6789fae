// A decision log, in Fairset's format or the paper's: one row for each decision.
import type { Categorical } from '../../core/columns.js';
import type { Decisions } from '../../core/decision-logs.js';
import type { Finding } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { RUN_COLUMNS } from '../../core/model-run.js';
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import { isMissing } from '../../tables/cells.js';
import { levelFaults, refuseFaults } from '../../tables/faults.js';
import { renameLevels } from '../../tables/levels.js';
import { columnKey, shown, spellingKey } from '../../tables/names.js';
import { readNumbers } from '../../tables/numbers.js';
import type { Table } from '../../tables/table.js';
import { readRowFacts } from '../roles/facts.js';
import { askFor, findColumn, givenColumn, requireColumn, role, type Role } from '../roles/find.js';
import { filledColumn, keyColumn, textColumn } from '../roles/key-columns.js';
import { isIdentifier, LABEL, profileOf } from '../roles/kinds.js';
import { readRunNotes } from './run-notes.js';
import { scoreDecisions } from './score-decisions.js';

/** The paper's code also writes `marginal` as `ConformalMethod.MARGINAL`. */
const armKey = (name: string): string =>
  name
    .toLowerCase()
    .replace(/^conformalmethod\./, '')
    .replace(/\s+/g, ' ');

const CONTROL_NAMES = ['control', 'noset', 'none', 'unaided'];

/** Control first, then the arms in the order of the log, each under its first spelling. */
function orderArms(column: Categorical, file: string, control?: string): Categorical {
  const spellings = new Map(column.levels.toReversed().map((level) => [armKey(level), level]));
  const names = column.levels.map((level) => spellings.get(armKey(level))!);
  const arms = [...new Set(names)];
  const [first] =
    control === undefined
      ? CONTROL_NAMES.flatMap((usual) => arms.filter((name) => columnKey(armKey(name)) === usual))
      : arms.filter((name) => armKey(name) === armKey(control));
  if (first === undefined) {
    const found = `${file} has no arm ${quoted(control ?? 'control')}. Its arms are ${listOf(arms.map(quoted), 10)}`;
    throw new InputError('no-control', `${found}. Name the one in which no set was shown with ${mention('control')}.`);
  }
  if (arms.length < 2) {
    throw new InputError('only-control', `${file} has only the control arm. Add decisions that were made with sets.`);
  }
  return renameLevels(column, names, [first, ...arms.filter((name) => name !== first)]);
}

export interface DecisionLog {
  decisions: Decisions;
  /** Control comes first. */
  arms: string[];
  groups: string[];
  /** The values of the column `model`: none where people decided. */
  models: string[];
  findings: Finding[];
  /** The marginal arm's place, or −1. */
  marginal: number;
  roles: DecisionRoles;
}

type Column = 'item' | 'arm' | 'label' | 'answer' | 'correct' | 'sets' | 'difficulty' | 'participant';

export interface DecisionRoles extends Partial<Record<Column | 'control' | 'banded', string>> {
  group?: string[];
  bands?: number[];
  /** ARM=COLUMN. */
  armSets?: string[];
  labels?: string[];
}

const ITEM = role(
  'item',
  'the item decided on',
  'item item_id case case_id question_id example_id image_id image_name stimulus prompt_idx index id',
);
const ARM = role('arm', 'the arm', 'arm method treatment condition experiment');
const ANSWER = role('answer', 'the decision', 'answer result decision response');
const CORRECT = role('correct', 'whether the decision was right', 'correct is_correct right');
const SETS = role('sets', 'the set that was shown', 'set sets conformal_set prediction_set');
const DIFFICULTY = role('difficulty', "the item's difficulty", 'difficulty');
const PARTICIPANT = role(
  'participant',
  'who decided',
  'participant participant_id worker worker_id annotator annotator_id rater rater_id reader reader_id subject_id user_id',
);
const MODEL = role('model', 'the model that decided', 'model');
const STATUS = role('status', 'why there is no answer', 'status');
const REPEAT = role('repeat', 'the number of the repeat', 'repeat');

export const DECISION_NEEDS = [[ANSWER, CORRECT], ITEM, ARM, [LABEL, CORRECT]];

/** Were a row number taken for the item, an item's repeats would count as independent and raise false alarms. */
function findItem(table: Table, given: string | undefined, taken: unknown[]): string {
  const item = requireColumn(table, ITEM, given, taken);
  const repeats = (column: string) => profileOf(table, column).distinct < profileOf(table, column).cells.length;
  if (given !== undefined || !isIdentifier(item) || repeats(item)) return item;
  const others = table.columns.filter((column) => isIdentifier(column) && !taken.includes(column) && repeats(column));
  if (others.length > 0) throw askFor(table, ITEM, [...others, item]);
  return item;
}

/** "" is a role that no column plays. A right-or-wrong column is used if it is named, or where the answers are missing. */
function findRoles(table: Table, given: DecisionRoles): Record<Column, string> {
  const taken = [given.item, given.arm, given.label, given.answer, given.correct, given.sets, ...(given.group ?? [])];
  const optional = (each: Role, name: string | undefined, ...more: string[]) =>
    findColumn(table, each, name, [...taken, ...more]) ?? '';
  const answer = optional(ANSWER, given.answer);
  const label = optional(LABEL, given.label, answer);
  const correct = answer && label && !given.correct ? '' : optional(CORRECT, given.correct);
  const participant = optional(PARTICIPANT, given.participant);
  return {
    answer: correct ? answer : requireColumn(table, ANSWER, given.answer, taken),
    item: findItem(table, given.item, [...taken, participant]),
    arm: requireColumn(table, ARM, given.arm, taken),
    label: correct ? label : requireColumn(table, LABEL, given.label, [...taken, answer]),
    sets: given.armSets ? '' : optional(SETS, given.sets),
    difficulty: optional(DIFFICULTY, given.difficulty),
    ...{ correct, participant },
  };
}

function givenSetColumns(table: Table, arms: string[], entries: string[]): string[] {
  const columns = arms.map(() => '');
  for (const entry of entries) {
    const arm = arms.findIndex((name, at) => at > 0 && armKey(entry).startsWith(`${armKey(name)}=`));
    if (arm < 0) {
      const remedy = `Write ARM=COLUMN, with one of the arms ${listOf(arms.slice(1).map(quoted), 10)}`;
      throw new InputError('bad-option', `${quoted(entry)} cannot be read for ${mention('armSets')}. ${remedy}.`);
    }
    columns[arm] = givenColumn(table, 'armSets', entry.slice(entry.lastIndexOf('=') + 1));
  }
  return columns;
}

/** Each arm's column of sets, or "", where the arms have columns of their own. */
function setColumnsByArm(table: Table, arms: string[], sets: string, given: DecisionRoles): string[] | undefined {
  if (given.armSets) return givenSetColumns(table, arms, given.armSets);
  const keys = arms.map((arm) => columnKey(armKey(arm)));
  const named = keys.map((key, arm) => {
    const isOwn = (column: string) =>
      [key, `${key}set`, `${key}sets`, `set${key}`, `sets${key}`].includes(
        columnKey(column).replace(/^(conformal|prediction)(?=.{5})/, ''),
      );
    const own = table.columns.filter((column) => isOwn(column) && /set/i.test(column));
    return arm > 0 && own.length === 1 ? own[0] : '';
  });
  const found = named.filter(Boolean);
  const isOneOfMany = found.length > 1 && found.includes(sets);
  if (found.length === 0 || given.sets === '' || (sets !== '' && !isOneOfMany)) return undefined;
  if (!given.sets && found.length === arms.length - 1) return named;
  const example = mention(
    'armSets',
    arms.flatMap((arm, at) => (at > 0 ? `${arm}=${named[at] || 'COLUMN'}` : [])),
  );
  const fault = isOneOfMany
    ? `${quoted(sets)} is not what every arm saw`
    : 'not every arm has one that is named after it';
  throw new InputError(
    'sets-by-arm',
    `${table.name} has a column of sets for each arm, and ${fault}. Give ${example}.`,
  );
}

/** Each row's cell from its own arm's column. */
async function setsShown(table: Table, arms: Categorical, columns: string[]): Promise<Categorical> {
  const levels: string[] = [];
  const codes = new Int32Array(arms.codes.length);
  for (const [arm, column] of columns.entries()) {
    const own = await textColumn(table, column);
    for (let row = 0; row < codes.length; row++)
      if (arms.codes[row] === arm) codes[row] = levels.length + own.codes[row];
    for (const level of own.levels) levels.push(level);
  }
  return { codes, levels };
}

const GRADES = new Map(
  [
    ['0', 'false', 'no', 'wrong', 'incorrect'],
    ['1', 'true', 'yes', 'right', 'correct'],
  ].flatMap((names, grade) => names.map((name) => [name, grade] as const)),
);

/** An empty cell is no decision, which counts as wrong. */
async function readGrades(table: Table, column: string): Promise<Pick<Decisions, 'correct' | 'invalid'>> {
  const { codes, levels } = await textColumn(table, column);
  const grades = levels.map((level) => GRADES.get(spellingKey(level)));
  const complaints = levels.map((level, code) =>
    grades[code] !== undefined || isMissing(level) ? undefined : `${shown(level)} is neither right nor wrong`,
  );
  await refuseFaults(
    table,
    levelFaults(codes, complaints, column),
    'bad-grade',
    'Write 1 or 0, true or false, or yes or no.',
  );
  return {
    correct: Uint8Array.from(codes, (code) => grades[code] ?? 0),
    invalid: Uint8Array.from(codes, (code) => Number(grades[code] === undefined)),
  };
}

async function readRefusals(table: Table, column: string): Promise<Uint8Array | undefined> {
  const status = column ? await textColumn(table, column) : undefined;
  const code = status?.levels.indexOf('refused') ?? -1;
  return code < 0 ? undefined : Uint8Array.from(status!.codes, (each) => Number(each === code));
}

/** Each item's set size in the marginal arm, if every item has been seen there. */
function marginalSizes(
  marginal: number,
  arms: Categorical,
  items: Categorical,
  sizes: Int32Array,
): Float64Array | undefined {
  const byItem = new Float64Array(items.levels.length).fill(NaN);
  arms.codes.forEach((arm, row) => arm === marginal && (byItem[items.codes[row]] = sizes[row]));
  return byItem.includes(NaN) ? undefined : Float64Array.from(items.codes, (item) => byItem[item]);
}

export async function readDecisionLog(table: Table, given: DecisionRoles): Promise<DecisionLog> {
  const roles = findRoles(table, given);
  const [model, repeat, status] = [MODEL, REPEAT, STATUS].map(
    (each) => findColumn(table, each, undefined, [...Object.values(roles), ...(given.group ?? [])]) ?? '',
  );
  const present = (...columns: string[]) => columns.filter((column) => column !== '');
  const { difficulty, ...named } = roles;
  const [text, numbers] = [present(...Object.values(named), model, model && status), present(difficulty)];
  await table.read({
    text: [...text, ...table.columns.filter((column) => (given.group ?? ['group']).includes(column))],
    numbers,
  });
  const arms = orderArms(await filledColumn(table, roles.arm), table.name, given.control);
  const byArm = setColumnsByArm(table, arms.levels, roles.sets, given);
  const rowRoles = { group: given.group, bands: given.bands, banded: given.banded, split: '', unit: '' };
  const taken = [...present(repeat, ...(byArm ?? [])), ...Object.values(RUN_COLUMNS)];
  const facts = await readRowFacts(table, rowRoles, { text, numbers, taken });
  const items = await keyColumn(table, roles.item);
  const participants = roles.participant ? await keyColumn(table, roles.participant) : undefined;
  const columns = {
    arm: arms.codes,
    label: roles.label ? await filledColumn(table, roles.label) : undefined,
    answer: roles.answer ? await textColumn(table, roles.answer) : undefined,
    sets: byArm ? await setsShown(table, arms, byArm) : await textColumn(table, roles.sets),
    matched: model !== '',
  };
  const { scored, hasSets, findings } = scoreDecisions(table.name, columns, given.labels);
  const known = arms.levels.map((_, arm) => {
    const size = hasSets[arm] ?? false;
    return { size, covered: size && roles.label !== '', adopted: size && roles.answer !== '' };
  });
  const marginal = arms.levels.findIndex((name, arm) => arm > 0 && armKey(name) === 'marginal');
  const [stated] = await readNumbers(table, numbers);
  const { group, bands, banded } = facts.roles;
  const armSets = byArm?.flatMap((column, arm) => (column ? `${arms.levels[arm]}=${column}` : []));
  return {
    decisions: {
      ...scored,
      ...(roles.correct && (await readGrades(table, roles.correct))),
      ...{ arms: arms.levels.length, groups: facts.groups.levels.length, known },
      ...{ arm: arms.codes, group: facts.groups.codes, item: items.codes, participant: participants?.codes },
      refused: await readRefusals(table, model && status),
      difficulty: stated ?? (known[marginal]?.size ? marginalSizes(marginal, arms, items, scored.size) : undefined),
    },
    arms: arms.levels,
    groups: facts.groups.levels,
    marginal,
    models: present(...(await textColumn(table, model)).levels),
    findings: [...(await readRunNotes(table)), ...facts.findings, ...findings],
    roles: { ...roles, correct: roles.correct || undefined, armSets, group, bands, banded, control: arms.levels[0] },
  };
}
