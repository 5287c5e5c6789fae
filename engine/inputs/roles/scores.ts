// The classes and their probabilities, from wherever score-columns.ts found them.
import type { Matrix } from '../../core/columns.js';
import { info } from '../../core/finding.js';
import { roomyCopy } from '../../core/jobs.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { listOf, plural, quoted } from '../../core/words.js';
import { parseNumber } from '../../tables/cells.js';
import { addFault, noFaults, refuseFaults } from '../../tables/faults.js';
import { checkSize } from '../../tables/limits.js';
import { canonical, columnKey, inNaturalOrder, nameFinder } from '../../tables/names.js';
import type { ColumnRequest, Inputs, Table } from '../../tables/table.js';
import { parseSet } from '../set-cell.js';
import { holdsNumberLists } from './kinds.js';
import { asClasses } from './labels.js';
import { readLoneScore } from './lone-score.js';
import {
  type ClassHints,
  type ClassScores,
  fromLogits,
  fromOneColumn,
  fromScores,
  type Origin,
} from './probabilities.js';
import { remember } from './rows.js';
import { holdsStars, type Scores } from './score-columns.js';

/** The columns to read for these scores. */
export function scoreRequest(table: Table, scores: Scores): ColumnRequest {
  const text = scores.named?.columns ?? [];
  if (scores.kind === 'file') return {};
  if (scores.kind !== 'columns')
    return scores.kind === 'list' ? { list: scores.column, text } : { numbers: [scores.column], text };
  const columns = scores.columns.map(({ column }) => column);
  return columns.slice(0, 50).some((column) => holdsStars(table, column))
    ? { text: [...columns, ...text] }
    : { matrix: columns, text };
}

async function readMatrix(table: Table, scores: Scores & { kind: 'columns' }): Promise<Matrix> {
  const { matrix, text, rows } = await table.read(scoreRequest(table, scores));
  if (matrix) return matrix;
  const columns = scores.columns.length;
  const values = new Float64Array(rows * columns);
  text.slice(0, columns).forEach(({ codes, levels }, k) => {
    const numbers = levels.map((level) => parseNumber(level.replace(/^\*/, ''), table.decimalMark) ?? NaN);
    codes.forEach((code, row) => (values[row * columns + k] = numbers[code]));
  });
  return { values, rows, columns };
}

const prepare = (scores: Scores, matrix: Matrix, origin: Origin) =>
  (scores.option === 'logits' ? fromLogits : fromScores)(matrix, origin);

/** The matrix, whose columns are the classes `names`, as probabilities with the classes in natural order. */
async function underNames(scores: Scores, matrix: Matrix, origin: Origin, names: string[]): Promise<ClassScores> {
  const order = inNaturalOrder([...names.keys()], (k) => names[k]);
  const classes = order.map((k) => names[k]);
  const twice = classes.find((name, k) => name === classes[k - 1]);
  if (twice !== undefined)
    throw new InputError('duplicate-class', `${origin.table.name} has the class ${quoted(twice)} twice. Keep one.`);
  const { probabilities, findings } = await prepare(scores, matrix, origin);
  const scoreCells = order.map((k) => ({ column: origin.columnOf(k)!, ...(scores.kind === 'list' && { entry: k }) }));
  const read = { probabilities, classes, findings, ...(scores.kind !== 'file' && { scoreCells }) };
  if (order.every((from, k) => from === k)) return read;
  const values = roomyCopy(probabilities.values);
  for (let start = 0; start < values.length; start += order.length) {
    for (let k = 0; k < order.length; k++) values[start + k] = probabilities.values[start + order[k]];
  }
  return { ...read, probabilities: { ...probabilities, values }, fileOrder: names };
}

/** Scores that each row names for itself, put in the order of the classes. */
async function readNamed(
  table: Table,
  scores: Scores,
  matrix: Matrix,
  origin: Origin,
  hints: ClassHints,
): Promise<ClassScores> {
  const { value, columns: from } = scores.named!;
  const { text } = await table.read({ text: from });
  const written = text.map(({ levels }) => levels.map((level) => (text.length > 1 ? [level] : parseSet(level))));
  const spellings = [...new Set(written.flat(2))];
  const labels = await hints.labels();
  const names = asClasses(spellings, labels);
  const find = nameFinder(names);
  const classes = inNaturalOrder([
    ...new Set([...names, ...(matrix.columns === 1 ? labels.filter((label) => find(label) === undefined) : [])]),
  ]);
  const { rows, columns } = matrix;
  const isLone = columns === 1 && classes.length === 2;
  if (classes.length !== columns && !isLone) {
    const found = `Each row of ${table.name} has scores for only ${columns} of the ${plural(classes.length, 'class', 'classes')} in ${quoted(value)}`;
    throw new InputError('other-classes', `${found}. A set may need any class: save the scores of all.`);
  }
  const classOf = new Map(spellings.map((name, k) => [name, classes.indexOf(names[k])]));
  const positions = written.map((levels) => levels.map((members) => members.map((name) => classOf.get(name)!)));
  const classesIn = (row: number) => text.flatMap(({ codes }, k) => positions[k][codes[row]]);
  const values = roomyCopy(matrix.values);
  const faults = noFaults();
  for (let row = 0; row < rows; row++) {
    const own = classesIn(row);
    if (own.length !== columns || new Set(own).size < columns)
      addFault(faults, row, from[0], `it does not name ${plural(columns, 'different class', 'different classes')}`);
    else if (!isLone) own.forEach((to, k) => (values[row * columns + to] = matrix.values[row * columns + k]));
  }
  await refuseFaults(table, faults, 'other-classes', 'Name the class of every score.');
  const read = isLone
    ? {
        probabilities: await fromOneColumn(
          Float64Array.from(values),
          scores.option === 'logits' ? 'logit' : 1,
          (row) => classesIn(row)[0],
          origin,
        ),
        findings: [],
      }
    : await prepare(scores, { ...matrix, values }, { table, columnOf: () => origin.columnOf(0) });
  const paired = info('paired-scores', `Each row's scores are matched to its own classes in ${quoted(value)}.`);
  return { ...read, classes, roles: { scoreLabels: value }, findings: [paired, ...read.findings] };
}

async function readList(table: Table, column: string, scores: Scores, hints: ClassHints): Promise<ClassScores> {
  const matrix = (await table.read({ list: column })).matrix!;
  const { rows, columns } = matrix;
  checkSize(table.name, rows, columns);
  const origin = { table, columnOf: () => column };
  if (scores.named) return readNamed(table, scores, matrix, origin, hints);
  const names = (hints.given ?? table.classes)?.map(canonical);
  if (names && names.length !== columns) {
    const found = `${table.name} has ${plural(columns, 'value')} a row, for ${plural(names.length, 'class', 'classes')}`;
    throw new InputError(
      'other-classes',
      `${found}. Name every class in ${mention('classes')}, in the order of the values.`,
    );
  }
  return {
    ...(await underNames(scores, matrix, origin, names ?? Array.from({ length: columns }, (_, k) => String(k)))),
    numbered: !names,
  };
}

/** Columns whose names are no labels stand for the classes in order: those given, or labels that are numbered, as "2:mid" is. */
async function classesInOrder(own: string[], { given, labels }: ClassHints): Promise<string[] | undefined> {
  const [find, known] = [nameFinder(own), await labels()];
  if (known.some((label) => find(label) !== undefined)) return undefined;
  if (given?.length === own.length) return given.map(canonical);
  const isNumbered = known.length > 0 && known.every((label) => /^\d+:/.test(label));
  return isNumbered ? own.map((_, k) => known.find((label) => label.startsWith(`${k + 1}:`)) ?? `${k + 1}`) : undefined;
}

async function readColumns(
  table: Table,
  scores: Scores & { kind: 'columns' },
  hints: ClassHints,
): Promise<ClassScores> {
  const matrix = await readMatrix(table, scores);
  const origin = { table, columnOf: (k: number) => scores.columns[k].column };
  if (scores.named) return readNamed(table, scores, matrix, origin, hints);
  const own = scores.columns.map(({ name }) => name);
  const fieldOf = new Map(table.columns.map((column, field) => [column, field]));
  const byField = [...own.keys()].sort((a, b) => fieldOf.get(origin.columnOf(a))! - fieldOf.get(origin.columnOf(b))!);
  // Only numbers and a list that someone wrote have an order: under a prefix, names are sorted.
  const hasOrder = scores.value.includes(',') || own.every((name) => /^\d+$/.test(name));
  const renamed = hasOrder ? await classesInOrder(own, hints) : undefined;
  const read = await underNames(scores, matrix, origin, renamed ?? own);
  const text = `Left out ${listOf(scores.unused.map(quoted))}: no label has that name, and the other columns sum to 1.`;
  return {
    ...read,
    fileOrder: hasOrder ? (renamed ?? own) : byField.map((k) => own[k]),
    roles: renamed && { classes: renamed },
    findings: scores.unused.length > 0 ? [...read.findings, info('not-a-class', text)] : read.findings,
  };
}

async function readFile(rows: Table, file: Table, scores: Scores, hints: ClassHints): Promise<ClassScores> {
  const [has, needs] = [(await file.read({})).rows, (await rows.read({})).rows];
  if (has !== needs) {
    const found = `${file.name} has ${plural(has, 'row')}, and the table has ${plural(needs, 'row')}`;
    throw new InputError('other-rows', `${found}. ${mention(scores.option)} needs one for each, in the same order.`);
  }
  const lists = file.columns.filter((column) => holdsNumberLists(file, column));
  const arrays = lists.length > 0 ? lists : file.columns;
  const usual = scores.option === 'logits' ? /logit/ : /prob|softmax|score/;
  const choices = arrays.length > 1 ? arrays.filter((column) => usual.test(columnKey(column))) : arrays;
  if (choices.length !== 1) {
    const found = `${file.name} has the arrays ${listOf(arrays.map(quoted))}`;
    throw new InputError('ambiguous-array', `${found}. Save the one to use under the name ${quoted(scores.option)}.`);
  }
  const [column] = choices;
  return lists.length > 0
    ? readList(file, column, scores, hints)
    : readLoneScore(file, column, scores.option === 'logits', hints, false);
}

/** `key` stands for whatever the labels and predictions among the `hints` depend on. */
export async function readScores(inputs: Inputs, table: Table, scores: Scores, hints: ClassHints, key: unknown) {
  const file = scores.kind === 'file' ? await inputs.named(scores.option, scores.value) : undefined;
  const { given, percent, outOf, scoreLabels } = hints;
  return remember(
    table,
    'scores',
    [file?.sample, JSON.stringify([scores, given, percent, outOf, scoreLabels, key])],
    async () => {
      if (scores.kind === 'file') return readFile(table, file!, scores, hints);
      if (scores.kind === 'columns') return readColumns(table, scores, hints);
      if (scores.kind === 'list') return readList(table, scores.column, scores, hints);
      const logits = scores.option === 'logits';
      if (!scores.named)
        return readLoneScore(table, scores.column, logits, hints, scoreLabels === '' ? false : undefined);
      const { value: column } = scores.named;
      const [{ codes, levels }] = (await table.read({ text: [column] })).text;
      const classes = { codes, levels: asClasses(levels, await hints.labels()) };
      return readLoneScore(table, scores.column, logits, { ...hints, predicted: { column, classes } }, true);
    },
  );
}
