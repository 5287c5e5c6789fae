import { InputError } from '../../core/problem.js';
import { count, plural } from '../../core/words.js';
import { isDirection } from '../../decisions/pairing/dot.js';
import { wordsOf } from '../../decisions/pairing/tf-idf.js';
import { addFault, noFaults, refuseFaults } from '../../tables/faults.js';
import { columnKey, shown } from '../../tables/names.js';
import { findColumn, givenColumn, requireColumn, role } from '../../inputs/roles/find.js';
import { cellOf, keyColumn, textColumn } from '../../inputs/roles/key-columns.js';
import type { Table } from '../../tables/table.js';
import type { MetricFairOptions } from './metric-fair.js';
import { LETTERS, type Offered, optionsIn, readAnswers } from './read-options.js';

export interface Question {
  id: string;
  text: string;
  options: string[];
  /** The right option's place, or −1. */
  right: number;
  group: string;
  vector?: ArrayLike<number>;
}

const ID = role('id', "the question's id", 'id question_id qid item item_id');
const QUESTION = role('question', 'the question', 'question stem prompt text');
const OPTIONS = role('choices', 'the options', 'options choices');
const ANSWER = role('answer', 'the right answer', 'answer_idx answer_key answer label correct correct_answer');
const GROUP = role('group', 'the group', 'group subject category topic');
const EMBEDDING = role('embedding', 'the vector', 'embedding embeddings vector');

/** Pairing compares every question with every other. */
const MOST_QUESTIONS = 50_000;

function optionColumns(table: Table, given?: string[]): string[] {
  if (given) return given.map((name) => givenColumn(table, 'choices', name));
  const lettered = table.columns.filter((column) =>
    /^((option|choice|op)?[a-j]|(option|choice)\d+)$/.test(columnKey(column)),
  );
  return lettered.length > 1 && !findColumn(table, OPTIONS) ? lettered : [requireColumn(table, OPTIONS)];
}

/** The questions, and the columns that the prompts will hold. */
export async function readQuestions(table: Table, given: MetricFairOptions) {
  const taken = [given.id, given.question, given.answer, given.group, given.embedding, ...(given.choices ?? [])];
  const question = requireColumn(table, QUESTION, given.question, taken);
  const choices = optionColumns(table, given.choices);
  const [id, answer] = [findColumn(table, ID, given.id, taken), findColumn(table, ANSWER, given.answer, taken)];
  const [group, embedding] = [
    findColumn(table, GROUP, given.group, taken),
    findColumn(table, EMBEDDING, given.embedding, taken),
  ];
  const { rows, text, matrix } = await table.read({
    text: [...choices, question, id, answer, group].filter((name) => name !== undefined),
    list: embedding,
  });
  if (rows < 2 || rows > MOST_QUESTIONS) {
    throw new InputError(
      'limit-questions',
      `${table.name} has ${plural(rows, 'question')}. Pairing takes from 2 to ${count(MOST_QUESTIONS)}.`,
    );
  }
  const [ids, texts, groups] = [
    await keyColumn(table, id),
    await textColumn(table, question),
    await textColumn(table, group),
  ];

  const faults = noFaults();
  const seen = new Set<string>();
  const offered: Offered[] = [];
  const questions = Array.from({ length: rows }, (_, row): Question => {
    const name = id ? cellOf(ids, row) : String(row + 1);
    const own = (offered[row] = optionsIn(choices.map((_, at) => cellOf(text[at], row))));
    const vector = matrix?.values.subarray(row * matrix.columns, (row + 1) * matrix.columns);
    if (seen.has(name)) addFault(faults, row, id, `an earlier question is ${shown(name)} too`);
    if (wordsOf(cellOf(texts, row)).length === 0) addFault(faults, row, question, 'the question has no words');
    if (own.texts.length < 2 || own.texts.length > LETTERS.length || own.texts.includes('')) {
      addFault(faults, row, choices[0], `there must be from 2 to ${LETTERS.length} options, none of them empty`);
    }
    if (vector && !isDirection(vector)) addFault(faults, row, embedding, 'the vector is zero or not finite');
    seen.add(name);
    return { id: name, text: cellOf(texts, row), options: own.texts, right: -1, group: cellOf(groups, row), vector };
  });
  const remedy =
    'Each question needs an id of its own, a text, and options such as ["Yes", "No"] or {"A": "Yes", "B": "No"}.';
  await refuseFaults(table, faults, 'bad-question', remedy);
  if (answer) (await readAnswers(table, answer, offered)).forEach((right, row) => (questions[row].right = right));
  return { questions, sent: [question, ...choices] };
}
