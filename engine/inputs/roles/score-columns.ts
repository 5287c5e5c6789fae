// Where a table keeps its probabilities or logits.
import { InputError } from '../../core/problem.js';
import { flagOf, listOf, quoted } from '../../core/words.js';
import { columnList } from '../../tables/keep.js';
import { checkLimit } from '../../tables/limits.js';
import { canonical, columnKey, inNaturalOrder, nameFinder } from '../../tables/names.js';
import type { PredictionRoles } from '../predictions.js';
import type { Table } from '../../tables/table.js';
import { askFor } from './find.js';
import { holdsNumberLists, isIdentifier, profileOf } from './kinds.js';
import type { Rows } from './rows.js';

type ScoreOption = 'probabilities' | 'logits';

interface ClassColumn {
  column: string;
  name: string;
}

/** `value` is the option as resolved. */
export type Scores = { option: ScoreOption; value: string } & (
  | { kind: 'file' }
  | { kind: 'list' | 'single'; column: string }
  | { kind: 'columns'; columns: ClassColumn[]; unused: string[] }
);

const WORDS = {
  probabilities:
    '(?:(?:y|class|pred|predict|predicted)[_. ]?)?(?:probabilities|probability|probas?|probs?)|softmax|(?:y_?)?scores?|confidence|(?:y_|\\.)?pred|pr|p',
  logits: '(?:(?:y|class)[_. ]?)?logits?|log_?probs?|log_?proba|logp',
};

const patternsOf = (words: string) => ({
  prefix: new RegExp(`^(?:${words})(?:[_.: -]+(?=[^_.: -]|\\b)|(?=\\d+$))`, 'i'),
  bracket: new RegExp(`^((?:${words}) ?[([](?:y ?= ?)?).+([)\\]])$`, 'i'),
  suffix: new RegExp(`.([_. -](?:${words}))$`, 'i'),
  whole: new RegExp(`^(?:${words})$`, 'i'),
});
const PATTERNS = { probabilities: patternsOf(WORDS.probabilities), logits: patternsOf(WORDS.logits) };
const OPTIONS = ['probabilities', 'logits'] as const;

const holdsNumbers = (table: Table, column: string) => ['number', 'blank'].includes(profileOf(table, column).kind);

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
  const fitting = free.filter(fits);
  if (family !== '') checkLimit('classes', fitting.length, table.name);
  const names = fitting.map((column) => column.slice(start.length, column.length - end.length));
  // "--probabilities p" is meant as "p_".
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

interface Search {
  table: Table;
  /** The columns that have no other role. */
  free: string[];
  /** The labels that occur. It may cost a pass over the file. */
  labels: () => Promise<string[]>;
}

/** Leaves out what only looks like a class, such as p_value beside p_cat and p_dog, and keeps a class with no rows. */
async function classColumns(
  { table, free, labels }: Search,
  option: ScoreOption,
  family: string,
): Promise<Scores | undefined> {
  const all = columnsUnder(table, free, family).filter(({ column }) => family !== '' || !isIdentifier(column));
  const numeric = all.filter(({ column }) => holdsNumbers(table, column));
  let columns = numeric;
  if (family === '' || (option === 'probabilities' && !addUp(table, numeric))) {
    const find = nameFinder(all.map(({ name }) => name));
    const seen = new Set((await labels()).map((label) => all[find(label) ?? -1]));
    const named = all.filter((entry) => seen.has(entry));
    const isFraction = (value: number) => !(value < 0 || value > 1);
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

async function inferScores(search: Search): Promise<Scores | undefined> {
  const { table, free } = search;
  const ask = (option: ScoreOption, choices: string[]) => askFor(table, { option, holds: `the ${option}` }, choices);
  const lone: Scores[] = [];
  for (const option of OPTIONS) {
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
    if (families.length > 1) throw ask(option, families);
    if (families.length === 1) return classColumns(search, option, families[0]);

    const named = free.filter((column) => PATTERNS[option].whole.test(column));
    const lists = named.filter((column) => holdsNumberLists(table, column));
    if (lists.length > 1) throw ask(option, lists);
    if (lists.length === 1) return oneColumn(table, option, lists[0]);
    const plausible = (column: string) => {
      const { kind, numbers } = profileOf(table, column);
      if (option === 'logits' || /prob|^p(_|$)/i.test(column)) return kind === 'number';
      return numbers.some((value) => value > 0 && value < 1) && !numbers.some((value) => value < 0 || value > 1);
    };
    const singles = [...named, ...[...members.values()].flat()].filter(plausible);
    if (lone.length === 0) lone.push(...singles.map((column) => oneColumn(table, option, column)));
  }
  const bare = await classColumns(search, 'probabilities', '');
  if (bare || lone.length < 2) return bare ?? lone[0];
  throw ask(
    lone[0].option,
    lone.map(({ value }) => value),
  );
}

/** A class that only the calibration file has would otherwise go unseen. */
export function checkCalibrationClasses({ files }: Rows, scores: Scores): void {
  if (!files || scores.kind !== 'columns' || scores.value === '') return;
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
    throw new InputError('conflicting-options', 'Give --probabilities or --logits, and not both.');
  }
  const option = roles.logits === undefined ? 'probabilities' : 'logits';
  const value = roles[option];
  if (value !== undefined && free.includes(value)) return oneColumn(table, option, value);
  if (value !== undefined && /\.np[yz]$/i.test(value)) return { kind: 'file', option, value };
  const found = await (value === undefined ? inferScores(search) : classColumns(search, option, value));
  if (found) return found;

  const candidates = free.filter((column) => holdsNumbers(table, column) || holdsNumberLists(table, column));
  const missing = value === undefined ? 'probabilities' : `columns of numbers for ${flagOf(option)} ${quoted(value)}`;
  const sets = free.some((column) => /sets?$/.test(columnKey(column))) ? ', or --sets COLUMN for finished sets' : '';
  const remedy = `Name them p_CLASS, or add ${flagOf(option)} with their prefix, their column or an .npy file${sets}.`;
  const message = `Found no ${missing} in ${table.name}. Its columns are ${columnList(table)}. ${remedy}`;
  throw new InputError('missing-role', message, { question: { option, candidates } });
}
