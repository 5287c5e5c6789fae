// The classes and their probabilities, from wherever a table keeps them.
import type { Categorical, Matrix } from '../../core/columns.js';
import { info } from '../../core/finding.js';
import { InputError } from '../../core/problem.js';
import { flagOf, listOf, plural, quoted } from '../../core/words.js';
import { checkSize } from '../../tables/limits.js';
import { canonical, columnKey, inNaturalOrder, spellingKey } from '../../tables/names.js';
import type { PredictionRoles } from '../predictions.js';
import type { ColumnRequest, Inputs, Table } from '../../tables/table.js';
import { holdsNumberLists } from './kinds.js';
import { positiveClass } from './positive-class.js';
import { arePercentages, fromLogits, fromOneColumn, fromScores, type Origin, type Prepared } from './probabilities.js';
import { remember } from './rows.js';
import type { Scores } from './score-columns.js';

interface ClassScores extends Prepared {
  /** In natural order. */
  classes: string[];
  /** Whether nothing named the classes, so that they are numbered from 0. */
  numbered?: boolean;
  /** What was inferred from these rows, and must hold for new ones too. */
  roles?: Pick<PredictionRoles, 'classes' | 'percent'>;
}

/** What is known of the classes from outside the score columns. */
interface ClassHints {
  /** The `classes` option. */
  given?: readonly string[];
  percent?: boolean;
  labels: () => Promise<string[]>;
  labelColumn?: () => Promise<Categorical>;
}

const OPPOSITES = new Map([
  ['0', '1'],
  ['1', '0'],
  ['true', 'false'],
  ['false', 'true'],
  ['yes', 'no'],
  ['no', 'yes'],
]);

/** The columns to read for these scores. */
export function scoreRequest(scores: Scores): ColumnRequest {
  if (scores.kind === 'columns') return { matrix: scores.columns.map(({ column }) => column) };
  if (scores.kind === 'file') return {};
  return scores.kind === 'list' ? { list: scores.column } : { numbers: [scores.column] };
}

function checkDistinct(classes: readonly string[], subject: string): void {
  const twice = inNaturalOrder(classes).find((name, k, sorted) => name === sorted[k - 1]);
  if (twice !== undefined)
    throw new InputError('duplicate-class', `${subject} has the class ${quoted(twice)} twice. Keep one.`);
}

const prepare = (scores: Scores, matrix: Matrix, origin: Origin) =>
  (scores.option === 'logits' ? fromLogits : fromScores)(matrix, origin);

async function readSingle(table: Table, scores: Scores & { column: string }, hints: ClassHints): Promise<ClassScores> {
  const { column } = scores;
  const spellings = (hints.given ?? inNaturalOrder(await hints.labels())).map(canonical);
  const names = [...new Map(spellings.map((name) => [spellingKey(name), name])).values()];
  if (names.length === 1 && OPPOSITES.has(names[0])) names.push(OPPOSITES.get(names[0])!);
  if (names.length !== 2) {
    const found = `${table.name} has one column of ${scores.option}, ${quoted(column)}, and ${plural(names.length, 'class', 'classes')}`;
    throw new InputError(
      'other-classes',
      `${found} (${listOf(names.map(quoted))}). Give each class a column, as p_CLASS.`,
    );
  }
  const classes = inNaturalOrder(names);
  const [values] = (await table.read({ numbers: [column] })).numbers;
  const positive = hints.given ? names[1] : positiveClass(column, classes, values, await hints.labelColumn?.());
  const other = classes.find((name) => name !== positive)!;
  const logits = scores.option === 'logits';
  const percent = !logits && (hints.percent ?? arePercentages(values));
  const origin = { table, columnOf: () => column };
  const probabilities = await fromOneColumn(
    values,
    logits ? 'logit' : percent ? 100 : 1,
    classes.indexOf(positive),
    origin,
  );
  const taken = `${quoted(column)} is taken as the ${logits ? 'logit' : 'probability'} of ${quoted(positive)}${percent ? ', in percent' : ''}`;
  const text = `${taken}. If it is for ${quoted(other)}, set --classes ${positive},${other}.`;
  const roles = { classes: [other, positive], ...(percent && { percent }) };
  return { probabilities, classes, roles, findings: [info('positive-class', text)] };
}

async function readList(table: Table, column: string, scores: Scores, given?: readonly string[]): Promise<ClassScores> {
  const matrix = (await table.read({ list: column })).matrix!;
  const { rows, columns } = matrix;
  checkSize(table.name, rows, columns);
  const names = (given ?? table.classes)?.map(canonical);
  if (names && names.length !== columns) {
    const found = `${table.name} has ${plural(columns, 'value')} a row, for ${plural(names.length, 'class', 'classes')}`;
    throw new InputError('other-classes', `${found}. Name every class in --classes, in the order of the values.`);
  }
  const prepared = await prepare(scores, matrix, { table, columnOf: () => column });
  if (!names) return { ...prepared, classes: Array.from({ length: columns }, (_, k) => String(k)), numbered: true };
  checkDistinct(names, given ? '--classes' : table.name);
  const order = inNaturalOrder([...names.keys()], (k) => names[k]);
  if (order.every((from, k) => from === k)) return { ...prepared, classes: names };
  const from = prepared.probabilities.values;
  const values = from.slice();
  for (let start = 0; start < values.length; start += columns) {
    for (let k = 0; k < columns; k++) values[start + k] = from[start + order[k]];
  }
  return { ...prepared, probabilities: { values, rows, columns }, classes: order.map((k) => names[k]) };
}

async function readFile(rows: Table, file: Table, scores: Scores, hints: ClassHints): Promise<ClassScores> {
  const [has, needs] = [(await file.read({})).rows, (await rows.read({})).rows];
  if (has !== needs) {
    const found = `${file.name} has ${plural(has, 'row')}, and the table has ${plural(needs, 'row')}`;
    throw new InputError('other-rows', `${found}. ${flagOf(scores.option)} needs one for each, in the same order.`);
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
    ? readList(file, column, scores, hints.given)
    : readSingle(file, { ...scores, column }, hints);
}

/** `key` stands for whatever `hints.labels` depends on. */
export async function readScores(inputs: Inputs, table: Table, scores: Scores, hints: ClassHints, key: unknown) {
  const file = scores.kind === 'file' ? await inputs.named(scores.option, scores.value) : undefined;
  return remember(
    table,
    'scores',
    [file, JSON.stringify([scores, hints.given, hints.percent, key])],
    async (): Promise<ClassScores> => {
      if (scores.kind === 'file') return readFile(table, file!, scores, hints);
      if (scores.kind !== 'columns') {
        return scores.kind === 'list'
          ? readList(table, scores.column, scores, hints.given)
          : readSingle(table, scores, hints);
      }
      const classes = scores.columns.map(({ name }) => name);
      checkDistinct(classes, table.name);
      const { matrix } = await table.read(scoreRequest(scores));
      const { probabilities, findings } = await prepare(scores, matrix!, {
        table,
        columnOf: (k) => scores.columns[k].column,
      });
      const text = `Left out ${listOf(scores.unused.map(quoted))}: no label has that name, and the other columns sum to 1.`;
      return {
        classes,
        probabilities,
        findings: scores.unused.length > 0 ? [...findings, info('not-a-class', text)] : findings,
      };
    },
  );
}
