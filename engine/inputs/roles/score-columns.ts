// Where a table keeps its probabilities or logits, going by the shape of its columns and by its first rows.
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { joinColumns, listedColumns } from '../../core/roles.js';
import { listOf, quoted } from '../../core/words.js';
import { listEntries } from '../../tables/cells.js';
import { writtenName } from '../../tables/header.js';
import { columnList } from '../../tables/keep.js';
import { checkLimit } from '../../tables/limits.js';
import { canonical, columnKey, inNaturalOrder, nameFinder } from '../../tables/names.js';
import type { Table } from '../../tables/table.js';
import type { PredictionRoles } from '../predictions.js';
import { parseSet } from '../set-cell.js';
import { asClasses } from './labels.js';
import { askFor, givenColumn } from './find.js';
import { fieldName, holdsNumberLists, isIdentifier, isPredictedClass, profileOf } from './kinds.js';
import type { Rows } from './rows.js';

type ScoreOption = 'probabilities' | 'logits';

interface ClassColumn {
  column: string;
  name: string;
}

/** `value` is the option as resolved. */
export type Scores = {
  option: ScoreOption;
  value: string;
  /** Where each row names the classes of its own scores: the `scoreLabels` option, and the columns that it stands for. */
  named?: { value: string; columns: string[] };
} & (
  | { kind: 'file' }
  | { kind: 'list' | 'single'; column: string }
  | { kind: 'columns'; columns: ClassColumn[]; unused: string[] }
);

const WORDS = {
  probabilities:
    '(?:(?:y|class|pred|predict|predicted|scored)[_. ]?)?(?:probabilities|probability|probas?|probs?)|softmax|(?:y_?|prediction_)?scores?|confidence|(?:y_|\\.)?pred|pr|p',
  logits: '(?:(?:y|class)[_. ]?)?logits?|log_?probs?|log_?proba|logp',
};

const patternsOf = (words: string) => ({
  prefix: new RegExp(`^(?:${words})(?:[_.: -]+(?=[^_.: -]|\\b)|(?=\\d+$))`, 'i'),
  bracket: new RegExp(`^((?:${words}) ?[([](?:y ?= ?)?).+([)\\]])$`, 'i'),
  suffix: new RegExp(`.([_. -](?:${words}))$`, 'i'),
  whole: new RegExp(`^(?:${words})$`, 'i'),
});
const PATTERNS = { probabilities: patternsOf(WORDS.probabilities), logits: patternsOf(WORDS.logits) };
const NUMBERED = /^((top|rank)_?)?\d+$/i;
const OPTIONS = ['probabilities', 'logits'] as const;

/** Some tools put a star before the highest score of each row. */
export const holdsStars = (table: Table, column: string): boolean =>
  profileOf(table, column).cells.some((cell) => /^\*[\d.]/.test(cell));

const holdsNumbers = (table: Table, column: string) => ['number', 'blank'].includes(profileOf(table, column).kind);

const isFraction = (value: number) => !(value < 0 || value > 1);

/** The prefix or pattern under which this column would be one class's. */
function familyOf(column: string, option: ScoreOption): string | undefined {
  const { prefix, bracket, suffix } = PATTERNS[option];
  const [start, around, end] = [prefix.exec(column), bracket.exec(column), suffix.exec(column)];
  if (around) return `${around[1]}*${around[2]}`;
  // The minus of "p_-1" belongs to the class.
  return start?.[0].replace(/(?<=[_.: ])-$/, '') ?? (end ? `*${end[1]}` : undefined);
}

/** Columns named like a model's output, whether or not they are the ones in use. They describe no case. */
export const scoreLikeColumns = ({ columns }: Table): string[] =>
  columns.filter((column) =>
    OPTIONS.some((option) => PATTERNS[option].prefix.test(column) || PATTERNS[option].whole.test(column)),
  );

function columnsUnder(table: Table, free: string[], family: string): ClassColumn[] {
  const [start, end = ''] = free.some((column) => column.startsWith(family)) ? [family] : family.split('*');
  const fits = (column: string) =>
    column.length > start.length + end.length && column.startsWith(start) && column.endsWith(end);
  // Beside p0 and p1, "predict" and "price" are other words, and not the classes "redict" and "rice".
  const continuesWord = (column: string) => /\p{L}$/u.test(start) && /^\p{Ll}/u.test(column.slice(start.length));
  const under = free.filter(fits);
  const apart = under.filter((column) => !continuesWord(column));
  const fitting = apart.length > 1 ? apart : under;
  if (family !== '') checkLimit('classes', fitting.length, table.name);
  const names = fitting.map((column) => column.slice(start.length, column.length - end.length));
  // The prefix "p" is meant as "p_".
  const skip = start !== '' && names.every((name) => /^[_.: ]./.test(name)) ? 1 : 0;
  const all = fitting.map((column, k) => ({ column, name: canonical(names[k].slice(skip).trim()) }));
  return inNaturalOrder(all, ({ name }) => name);
}

function firstSums(table: Table, columns: ClassColumn[]): number[] {
  const numbers = columns.map(({ column }) => profileOf(table, column).numbers);
  return table.sample.map((_, row) => numbers.reduce((total, values) => total + values[row], 0));
}

/** Whether most of the first rows add up to 1, or to 100. */
function addUp(table: Table, columns: ClassColumn[]): boolean {
  const sums = firstSums(table, columns);
  return 2 * sums.filter((sum) => Math.abs(sum - 1) < 0.02 || Math.abs(sum - 100) < 2).length > sums.length;
}

/** Tells a class with no rows from a feature between 0 and 1: only a class brings the known classes' sums nearer 1. */
function completes(table: Table, known: ClassColumn[]): (entry: ClassColumn) => boolean {
  const sums = firstSums(table, known);
  const miss = (sum: number) => Math.abs(sum - (sum > 50 ? 100 : 1));
  return ({ column }) => {
    const { numbers } = profileOf(table, column);
    return sums.reduce((gain, sum, row) => gain + (miss(sum) - miss(sum + numbers[row]) || 0), 0) > 0;
  };
}

export interface Search {
  table: Table;
  /** The columns that have no other role. */
  free: string[];
  /** The labels of the first rows. */
  firstLabels: string[];
  /** The labels that occur. It may cost a pass over the file. */
  labels: () => Promise<string[]>;
}

/** Leaves out what only looks like a class, such as p_value beside p_cat and p_dog, and keeps a class with no rows. */
async function classColumns(
  { table, free, labels, firstLabels }: Search,
  option: ScoreOption,
  family: string,
): Promise<Scores | undefined> {
  const all = columnsUnder(table, free, family).filter(({ column, name }) =>
    family === '' ? !isIdentifier(column) : !isPredictedClass(column) || firstLabels.includes(name),
  );
  const numeric = all.filter(({ column }) => holdsNumbers(table, column));
  let columns = numeric;
  if (family === '' || (option === 'probabilities' && !addUp(table, numeric))) {
    const find = nameFinder(all.map(({ name }) => name));
    const seen = new Set((await labels()).map((label) => all[find(label) ?? -1]));
    const named = all.filter((entry) => seen.has(entry));
    const isClass =
      family === ''
        ? completes(table, named)
        : ({ column }: ClassColumn) => profileOf(table, column).numbers.every(isFraction);
    const likely = all.filter((entry) => seen.has(entry) || (numeric.includes(entry) && isClass(entry)));
    // A few rare classes hardly change a sum, so the wider choice is tried first.
    const whole =
      named.length > 0 ? [likely, named].find((choice) => choice.length > 1 && addUp(table, choice)) : undefined;
    columns = whole ?? (family === '' ? named : all.filter((entry) => seen.has(entry) || numeric.includes(entry)));
  }
  if (columns.length === 0 || (columns.length === 1 && family === '')) return undefined;
  if (columns.length === 1) return { kind: 'single', option, value: columns[0].column, column: columns[0].column };
  const kept = new Set(columns);
  const unused = family === '' ? [] : numeric.filter((entry) => !kept.has(entry)).map(({ column }) => column);
  return { kind: 'columns', option, value: family, columns, unused };
}

const oneColumn = (table: Table, option: ScoreOption, column: string): Scores => ({
  kind: holdsNumberLists(table, column) ? 'list' : 'single',
  ...{ option, value: column, column },
});

function listed(option: ScoreOption, columns: string[], labels: string[]): Scores {
  const names = asClasses(columns, labels);
  return {
    kind: 'columns',
    option,
    value: joinColumns(columns),
    columns: columns.map((column, k) => ({ column, name: names[k] })),
    unused: [],
  };
}

/** How many of the first labels have a column in this family. */
function labelsUnder({ table, free, firstLabels }: Search, family: string): number {
  const find = nameFinder(columnsUnder(table, free, family).map(({ name }) => name));
  return firstLabels.filter((label) => find(label) !== undefined).length;
}

/** The families of columns that are named like scores, and the columns that are alone under such a name. */
function namedFamilies({ table, free }: Search, option: ScoreOption) {
  const members = new Map<string, string[]>();
  for (const column of free) {
    const family = familyOf(column, option);
    if (family === undefined || (option === 'probabilities' && familyOf(column, 'logits'))) continue;
    if (holdsNumbers(table, column)) (members.get(family) ?? members.set(family, []).get(family)!).push(column);
  }
  const several = [...members.keys()].filter((family) => members.get(family)!.length > 1);
  const whole = several.filter((family) => addUp(table, columnsUnder(table, members.get(family)!, family)));
  // Columns such as math_score and reading_score are features, unless they add up.
  const families = whole.length > 0 ? whole : several.filter((family) => !/^\*.(score|pred|pr?$|conf)/i.test(family));
  return { families, others: [...members].flatMap(([family, columns]) => (whole.includes(family) ? [] : columns)) };
}

/** Families under any name, as in chanceLow and chanceHigh: every label has a column, and they add up. */
function familiesOfLabels(search: Search): string[] {
  const { table, free, firstLabels } = search;
  // A label's own indicator columns add up too.
  const fractions = free.filter((column) => profileOf(table, column).numbers.some((value) => value % 1 > 0));
  const patterns = firstLabels.slice(0, 3).flatMap((label) =>
    fractions.flatMap((column) => {
      const at = column.toLowerCase().lastIndexOf(label.toLowerCase());
      return at < 0 ? [] : `${column.slice(0, at)}*${column.slice(at + label.length)}`.replace(/\*$/, '');
    }),
  );
  const numeric = free.filter((column) => holdsNumbers(table, column));
  return [...new Set(patterns)].filter(
    (family) =>
      family !== '' &&
      labelsUnder(search, family) === firstLabels.length &&
      addUp(table, columnsUnder(table, numeric, family)),
  );
}

/** One heading over several columns, of which all but the first have no name. */
function unnamedRun({ table, free }: Search): string[] | undefined {
  const isUnnamed = (field: number) => field < table.columns.length && writtenName(table.columns[field]) === '';
  const start = table.columns.findIndex((_, field) => !isUnnamed(field) && isUnnamed(field + 1));
  let end = start + 1;
  while (isUnnamed(end)) end++;
  const run = table.columns.slice(start, end);
  const isScore = (column: string) =>
    free.includes(column) && profileOf(table, column).cells.every((cell) => /^\*?[01]([.,]\d+)?$/.test(cell));
  return start >= 0 && run.every(isScore) ? run : undefined;
}

function addsUpInCell(table: Table, column: string): boolean {
  const sumOf = (cell: string) => listEntries(cell)?.reduce((total, entry) => total + (+entry >= 0 ? +entry : NaN), 0);
  const { cells } = profileOf(table, column);
  return cells.every((cell) => Math.abs(sumOf(cell)! - 1) < 0.02) && cells.some((cell) => /0\.\d*[1-9]/.test(cell));
}

/** The likeliest shapes come first. Scores whose names are no labels come last: they may be of something else. */
async function inferScores(search: Search): Promise<Scores | undefined> {
  const { table, free, firstLabels } = search;
  const only = (option: ScoreOption, choices: string[]) => {
    if (choices.length > 1) throw askFor(table, { option, holds: `the ${option}` }, choices);
    return choices.length === 1;
  };
  const lone: Scores[] = [];
  const unmatched: [ScoreOption, string[]][] = [];
  const lists = free.filter((column) => holdsNumberLists(table, column));
  for (const option of OPTIONS) {
    const { families, others } = namedFamilies(search, option);
    const isNumbered = (family: string) => columnsUnder(table, free, family).some(({ name }) => NUMBERED.test(name));
    const fitting = families.filter((family) => isNumbered(family) || labelsUnder(search, family) > 0);
    if (only(option, fitting)) return classColumns(search, option, fitting[0]);
    if (families.length > 0) unmatched.push([option, families]);

    const isNamed = (column: string) => PATTERNS[option].whole.test(fieldName(column));
    const namedLists = lists.filter(isNamed);
    if (only(option, namedLists)) return oneColumn(table, option, namedLists[0]);
    const plausible = (column: string) => {
      const { kind, numbers } = profileOf(table, column);
      if (option === 'logits' || /prob|^p(_|$)/i.test(column)) return kind === 'number';
      return numbers.some((value) => value > 0 && value < 1) && numbers.every(isFraction);
    };
    const named = free.filter((column) => isNamed(column) || (option === 'probabilities' && isPredictedClass(column)));
    const singles = [...new Set([...named, ...others])].filter(plausible);
    if (lone.length === 0) lone.push(...singles.map((column) => oneColumn(table, option, column)));
  }
  const bare = await classColumns(search, 'probabilities', '');
  if (bare) return bare;
  const byLabel = familiesOfLabels(search);
  if (only('probabilities', byLabel)) return classColumns(search, 'probabilities', byLabel[0]);
  const summing = lists.filter((column) => addsUpInCell(table, column));
  if (only('probabilities', summing)) return oneColumn(table, 'probabilities', summing[0]);
  const run = unnamedRun(search);
  if (run) return listed('probabilities', run, firstLabels);
  if (
    only(
      lone[0]?.option,
      lone.map(({ value }) => value),
    )
  )
    return lone[0];
  const [option, families] = unmatched[0] ?? ['probabilities', []];
  return only(option, families) ? classColumns(search, option, families[0]) : undefined;
}

function givenScores(search: Search, option: ScoreOption, value: string): Promise<Scores | undefined> | Scores {
  const { table, free, firstLabels } = search;
  const fields = free.filter((column) => column.startsWith(`${value}.`));
  const lists = fields.filter((column) => holdsNumberLists(table, column));
  if (lists.length === 1) return oneColumn(table, option, lists[0]);
  if (free.includes(value) && (fields.length === 0 || holdsNumbers(table, value)))
    return oneColumn(table, option, value);
  if (/\.np[yz]$/i.test(value)) return { kind: 'file', option, value };
  const columns = listedColumns(value, table.columns);
  return columns
    ? listed(option, columns, firstLabels)
    : classColumns(search, option, free.includes(value) ? `${value}.` : value);
}

/** Whether each of the first rows names different classes in these columns, one for each of its scores. */
function namesClasses({ table, firstLabels }: Search, columns: string[], scores: (row: readonly string[]) => number) {
  const fields = columns.map((column) => table.columns.indexOf(column));
  const rows = table.sample.map((row) =>
    fields.flatMap((field) => (fields.length > 1 ? row[field] : parseSet(row[field]))),
  );
  if (
    !rows.every((names, k) => new Set(names).size === scores(table.sample[k]) && names.length === new Set(names).size)
  )
    return false;
  const find = nameFinder(asClasses([...new Set(rows.flat())], firstLabels));
  return 2 * firstLabels.filter((label) => find(label) !== undefined).length > firstLabels.length;
}

/** Scores that are sorted by rank have their classes beside them: in a second list, or in a column for each rank. */
function findScoreLabels(search: Search, scores: Scores, given: string | undefined): Scores['named'] {
  const { table, free } = search;
  if (given === '' || scores.kind === 'file') return undefined;
  if (scores.kind === 'columns') {
    const ranks = scores.columns.map(({ name }) => name);
    const columnsOf = (family: string) =>
      ranks.map((rank) => (family.includes('*') ? family.replace('*', rank) : family + rank));
    if (given !== undefined)
      return { value: given, columns: columnsOf(given).map((name) => givenColumn(table, 'scoreLabels', name)) };
    if (!ranks.every((rank) => NUMBERED.test(rank))) return undefined;
    const own = new Set(scores.columns.map(({ column }) => column));
    const families = free
      .filter((column) => !own.has(column) && column.includes(ranks[0]))
      .map((column) => column.replace(ranks[0], '*').replace(/(?<=.)\*$/, ''));
    const value = families.find(
      (family) =>
        columnsOf(family).every((column) => free.includes(column)) &&
        namesClasses(search, columnsOf(family), () => ranks.length),
    );
    return value === undefined ? undefined : { value, columns: columnsOf(value) };
  }
  const field = table.columns.indexOf(scores.column);
  const isBeside = (column: string) =>
    column !== scores.column &&
    profileOf(table, column).kind === 'list' &&
    namesClasses(search, [column], (row) => listEntries(row[field])?.length ?? 0);
  const value =
    given === undefined
      ? scores.kind === 'list'
        ? free.find(isBeside)
        : undefined
      : givenColumn(table, 'scoreLabels', given);
  return value === undefined ? undefined : { value, columns: [value] };
}

/** A class that only the calibration file has would otherwise go unseen. */
export function checkCalibrationClasses({ files }: Rows, scores: Scores): void {
  if (!files || scores.kind !== 'columns' || scores.value === '' || listedColumns(scores.value, files[0].columns))
    return;
  const [main, calibration] = files;
  const own = new Set(main.columns);
  const others = calibration.columns.filter((column) => !own.has(column) && holdsNumbers(calibration, column));
  const extra = columnsUnder(calibration, others, scores.value).map(({ name }) => quoted(name));
  if (extra.length === 0) return;
  const found = `${calibration.name} has probabilities for ${listOf(extra)}, and ${main.name} does not`;
  throw new InputError('other-classes', `${found}. Both files need the same classes.`);
}

export async function findScores(search: Search, roles: PredictionRoles): Promise<Scores> {
  const { table, free } = search;
  if (roles.probabilities !== undefined && roles.logits !== undefined) {
    throw new InputError(
      'conflicting-options',
      `Give ${mention('probabilities')} or ${mention('logits')}, and not both.`,
    );
  }
  const option = roles.logits === undefined ? 'probabilities' : 'logits';
  const value = roles[option];
  const found = await (value === undefined ? inferScores(search) : givenScores(search, option, value));
  if (found) return { ...found, named: findScoreLabels(search, found, roles.scoreLabels) };

  const candidates = free.filter((column) => holdsNumbers(table, column) || holdsNumberLists(table, column));
  const missing = value === undefined ? 'probabilities' : `columns of numbers for ${mention(option)} ${quoted(value)}`;
  const sets = free.some((column) => /sets?$/.test(columnKey(column)))
    ? `, or ${mention('sets', 'COLUMN')} for finished sets`
    : '';
  const decisions = free.some(isPredictedClass) ? ' Decisions alone make no sets, but `parity` compares them.' : '';
  const remedy = `Name them p_CLASS, or add ${mention(option)} with their prefix, their columns or an .npy file${sets}.${decisions}`;
  const message = `Found no ${missing} in ${table.name}. Its columns are ${columnList(table)}. ${remedy}`;
  throw new InputError('missing-role', message, { question: { option, candidates } });
}
