// Which columns say who each row is about and what it is for.
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { count, listOf, quoted } from '../../core/words.js';
import { columnKey } from '../../tables/names.js';
import type { ColumnRequest } from '../../tables/table.js';
import type { RowRoles, Uses } from '../predictions.js';
import { timeRequest } from '../times.js';
import { askFor, findColumn, givenColumn, role } from './find.js';
import {
  holdsFolds,
  isFreeText,
  isIdentifier,
  isNamedGroup,
  isRowNumber,
  MOST_CODES,
  profileOf,
  TIME,
  unclaimedColumns,
} from './kinds.js';
import { type Rows, sharedColumns, whereColumns } from './rows.js';

/** Each role's column. `taken` is every column that has a role but for the groups: what features and other groups may not be. */
export interface RowColumns extends Partial<Record<'split' | 'unit' | 'key' | 'weight' | 'time', string>> {
  group: string[];
  taken: string[];
}

/** The columns that a reader has taken for its own roles. It reads all but `taken`. */
export interface OwnColumns extends ColumnRequest {
  label?: string;
  taken?: string[];
}

const USES = [
  ['training', /^train(ing)?(set)?$/],
  ['tuning', /^tun(e|ing)(set)?$/],
  ['calibration', /^(cal|calib|calibrate|calibration|conformali[sz]e)(set)?$/],
  ['validation', /^(val|valid|validate|validation|dev)(set)?$/],
  ['test', /^(test|testing|eval|evaluation|holdout)(set)?$/],
] as const;

const OTHER_NAMES = /^(data)?(split|set|subset|partition|part|fold|phase|stage|role|usage|sample)(name|type)?$/;

export const useOf = (value: string) => USES.find(([, pattern]) => pattern.test(columnKey(value)))?.[0];

export function findSplit(rows: Rows, given: string | undefined, taken: readonly unknown[]): string | undefined {
  const columns = sharedColumns(rows);
  const firstCells = new Map(rows.columns.map((column, field) => [column, rows.sample[0][field]]));
  // A column called "set" or "fold" often means something else, so most of its values must agree; of any other, all.
  const likely = columns.filter((column) => {
    const named = OTHER_NAMES.test(columnKey(column));
    if (!named && !useOf(firstCells.get(column) ?? '')) return false;
    const { cells } = profileOf(rows, column);
    return named ? 2 * cells.filter(useOf).length > cells.length : cells.every(useOf);
  });
  const role = { option: 'split', holds: 'the split', names: ['split', ...likely] };
  return findColumn(given === undefined ? { name: rows.name, columns } : rows, role, given, taken);
}

const PERSON =
  /^((patient|user|person|participant|customer|client|member|speaker|student|respondent|applicant|individual|author|employee|account|household|unit|subject|subj)(id|number|num|no|nr|code|key)|patient|participant|user|subj|pid|mrn)$/;

const MOST_SETTINGS = 12;
const SETTING = /model|config|run|seed|epoch|checkpoint|step|param|trial|variant|version|method|learner|algorithm/i;

const repeats = (rows: Rows, column: string) =>
  profileOf(rows, column).distinct < 0.9 * profileOf(rows, column).cells.length;

/** One that would be the unit if its values repeat. */
function findPerson(rows: Rows, free: readonly string[]): string | undefined {
  const people = free.filter((column) => PERSON.test(columnKey(column)) && !holdsFolds(rows, column));
  return people.find((column) => repeats(rows, column)) ?? people[0];
}

/** Whether the rows that share a code also share one of `values`. */
function isSameWithin(cases: Int32Array, values: Int32Array): boolean {
  const first = new Int32Array(cases.length).fill(-1);
  return cases.every((code, row) => (first[code] < 0 ? (first[code] = values[row]) : first[code]) === values[row]);
}

/**
 * The column that numbers the cases, if they come several times, as under repeated folds. If they come once for each
 * setting of a model, the file holds several models, and it asks for one. A row number that starts again is told by its labels.
 */
async function findRepeatedCases(rows: Rows, numbering: string[], settings: string[], label: string) {
  const { text } = await rows.read({ text: [label, ...numbering, ...settings] });
  const cellsOf = (column: string) => text[1 + [...numbering, ...settings].indexOf(column)];
  const [labels] = text;
  const cases = numbering.find((column) => {
    const { codes, levels } = cellsOf(column);
    return levels.length >= 20 && 1.5 * levels.length <= codes.length && isSameWithin(codes, labels.codes);
  });
  if (cases === undefined || labels.levels.length < 2) return undefined;
  const { codes, levels } = cellsOf(cases);
  const varying = settings.filter(
    (column) =>
      (isRowNumber(cases) || SETTING.test(column)) &&
      cellsOf(column).levels.length <= Math.ceil(codes.length / levels.length) &&
      !isSameWithin(codes, cellsOf(column).codes),
  );
  if (varying.length === 0) return cases;
  const under = listOf(varying.map((column) => `${quoted(column)} (${cellsOf(column).levels.slice(0, 8).join(', ')})`));
  const found = `The ${count(codes.length)} rows of ${rows.name} are ${count(levels.length)} cases (${quoted(cases)}) that repeat under several values of ${under}`;
  const example = varying.map((column) => mention('where', `${column}=${cellsOf(column).levels[0]}`)).join(' ');
  const candidates = cellsOf(varying[0]).levels.map((level) => `${varying[0]}=${level}`);
  throw new InputError(
    'repeated-cases',
    `${found}. Which is the model to audit? Choose one, as in ${example}, or pool them with ${mention('unit', cases)}.`,
    { question: { option: 'where', candidates } },
  );
}

function holdsCategories(rows: Rows, column: string): boolean {
  const { kind, distinct, numbers, cells } = profileOf(rows, column);
  if (kind !== 'number') return true;
  const whole = numbers.every((value) => Number.isNaN(value) || Number.isInteger(value));
  return whole && distinct <= MOST_CODES && (distinct < cells.length || distinct <= 2);
}

/** Every column that could be the group: categories first, then quantities, which `groupBy` cuts into bands. */
export function groupCandidates(rows: Rows, taken: readonly string[]): string[] {
  const columns = sharedColumns(rows, taken);
  const named = columns.filter((column) => isNamedGroup(column));
  const plain = (column: string) =>
    !['list', 'time'].includes(profileOf(rows, column).kind) && !isFreeText(rows, column);
  const all = [...new Set([...named, ...unclaimedColumns(rows, columns, []).filter(plain)])];
  return [...all.filter((name) => holdsCategories(rows, name)), ...all.filter((name) => !holdsCategories(rows, name))];
}

async function inferGroup(rows: Rows, taken: readonly string[]): Promise<string[]> {
  const candidates = groupCandidates(rows, taken);
  const named = candidates.filter((column) => isNamedGroup(column));
  const plainest = named.length > 1 ? named.filter((column) => columnKey(column) === 'group') : named;
  if (plainest.length === 1) return plainest;
  const categories = candidates.filter((column) => holdsCategories(rows, column));
  // The first rows of a sorted file do not show whether a column ever changes.
  const flat = categories.length > 1 ? categories.filter((column) => profileOf(rows, column).distinct < 2) : [];
  const { text } = flat.length > 0 ? await rows.read({ text: flat }) : { text: [] };
  const varies = (column: string) => text[flat.indexOf(column)]?.levels.length !== 1;
  const choices = categories.some(varies) ? categories.filter(varies) : candidates.filter(varies);
  if (choices.length > 1) throw askFor(rows, { option: 'group', holds: 'the groups' }, candidates.filter(varies));
  return choices;
}

export const WEIGHT = role(
  'weight',
  "each row's weight",
  'sample_weight sample_weights sampling_weight survey_weight case_weight case_weights instance_weight row_weight pweight',
);

/** An identifier that names each of the first rows, and does not merely number them. */
function findKey(rows: Rows, free: readonly string[]): string | undefined {
  return free.find((column) => {
    if (isRowNumber(column) || !(isIdentifier(column) || PERSON.test(columnKey(column)))) return false;
    const { distinct, numbers } = profileOf(rows, column);
    return distinct === rows.sample.length && !numbers.every((value, row) => value === row + +(numbers[0] === 1));
  });
}

/** Dates, by their name or as the only ones. Plain numbers under the name "time" are as often how long something took. */
function findDates(rows: Rows, free: readonly string[]): string | undefined {
  const dated = free.filter((column) => {
    const { kind, numbers } = profileOf(rows, column);
    return kind === 'time' || (numbers[0] >= 1e8 && TIME.names.map(columnKey).includes(columnKey(column)));
  });
  const ofTheRow = dated.filter((column) => !/birth|dob|born/i.test(column));
  return (
    TIME.names.flatMap((name) => dated.filter((column) => columnKey(column) === columnKey(name)))[0] ??
    (ofTheRow.length === 1 ? ofTheRow[0] : undefined)
  );
}

const present = (...columns: (string | undefined)[]) => columns.filter((column) => column !== undefined);

/** Settles every role, and has the table read their columns and the reader's own in one pass. */
export async function findRowColumns(rows: Rows, given: RowRoles, own: OwnColumns, uses: Uses): Promise<RowColumns> {
  const { text = [], numbers = [], matrix = [], list, label } = own;
  const [givenUnit, givenKey, givenWeight, givenTime, givenCount] = (
    ['unit', 'key', 'weight', 'time', 'count'] as const
  ).map((option) => (given[option] ? givenColumn(rows, option, given[option]) : undefined));
  const chosen = given.group?.filter((name) => name !== '').map((name) => givenColumn(rows, 'group', name));
  const taken = [...text, ...numbers, ...matrix, ...(own.taken ?? []), ...whereColumns(rows, given.where)];
  taken.push(...present(list, givenUnit, givenKey, givenWeight, givenTime, givenCount));
  const free = () => sharedColumns(rows, [...taken, ...(chosen ?? [])]);

  const split = findSplit(rows, given.split, [...taken, ...(chosen ?? [])]);
  const key = !uses.key ? undefined : given.key === undefined ? findKey(rows, free()) : givenKey;
  const person = given.unit === undefined ? findPerson(rows, givenKey ? [...free(), givenKey] : free()) : givenUnit;
  const weight = given.weight === undefined ? findColumn({ name: rows.name, columns: free() }, WEIGHT) : givenWeight;
  const time = !uses.time ? undefined : given.time === undefined ? findDates(rows, free()) : givenTime;
  taken.push(...present(split, person, weight, time));

  // A plain "id" is mostly a row number, and costly to read, so it is looked at only where the first rows give a reason.
  const inferUnit = given.unit === undefined && person === undefined;
  const numbering = free().filter(
    (column) =>
      inferUnit &&
      (isRowNumber(column) || /^(case|doc|example|item|sample)?id$/.test(columnKey(column))) &&
      !holdsFolds(rows, column),
  );
  const repeating = numbering.filter((column) => repeats(rows, column));
  const id = repeating.find((column) => columnKey(column) === 'id');
  const group = chosen ?? (await inferGroup(rows, taken));
  const others = numbering.length > 0 && label ? unclaimedColumns(rows, free(), group) : [];
  const settings = others
    .filter((column) => profileOf(rows, column).distinct <= (repeating.length > 0 ? 100 : 1))
    .filter((column) => rows.columns.indexOf(column) === rows.columns.lastIndexOf(column))
    .slice(0, MOST_SETTINGS);

  const alsoRead = sharedColumns(rows).find((column) => column === uses.alsoRead);
  const times = time === undefined ? {} : timeRequest(rows, time);
  const read = await rows.read({
    ...own,
    text: [...settings, ...text, ...group, ...present(split, person, id, key, alsoRead), ...(times.text ?? [])],
    numbers: [...numbers, ...present(uses.weight ? weight : undefined), ...(times.numbers ?? [])],
  });
  const hasFolds = numbering.length > 0 && free().some((column) => holdsFolds(rows, column));
  const mayRepeat = repeating.length > 0 || hasFolds || settings.some((_, k) => read.text[k].levels.length > 1);
  const unit =
    person ?? (label && mayRepeat ? await findRepeatedCases(rows, numbering, settings, label) : undefined) ?? id;
  return { group, split, unit, key, weight, time, taken: [...taken, ...present(unit)] };
}
