// Multiple-choice questions, with their options and right answers as question sets write them.
import { InputError } from '../core/problem.js';
import { count, plural, quoted, wordsOf } from '../core/words.js';
import { isDirection } from '../stats/vectors.js';
import { textOf } from '../tables/cells.js';
import { addFault, noFaults, refuseFaults } from '../tables/faults.js';
import { columnKey, shown, spellingKey } from '../tables/names.js';
import type { Table } from '../tables/table.js';
import { findColumn, givenColumn, requireColumn, role } from './roles/find.js';
import { cellOf, keyColumn, textColumn } from './roles/key-columns.js';
import { parseSet } from './set-cell.js';

/** Prompts and logs call the options by these, whatever the file does. */
export const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];

interface Offered {
  texts: string[];
  /** What the file calls them. */
  keys: string[];
}

function jsonOf(cell: string): unknown {
  try {
    return JSON.parse(cell);
  } catch {
    return undefined;
  }
}

/** From one cell for each option, or from one cell that holds them all. */
function optionsIn(cells: string[]): Offered {
  if (cells.length > 1) return { texts: cells.slice(0, cells.findLastIndex(Boolean) + 1), keys: LETTERS };
  const [cell] = cells;
  const json = jsonOf(cell);
  if (Array.isArray(json)) return { texts: json.map(textOf), keys: LETTERS };
  if (typeof json === 'object' && json !== null) {
    // Parquet gives every row the same keys, with null for the options that a question lacks.
    const entries = Object.entries(json).filter(([, text]) => text !== null);
    // An option keeps its letter, which another may name, as in "A and B", whatever order the keys were written in.
    if (entries.every(([key]) => /^[a-z]$/i.test(key))) entries.sort(([a], [b]) => a.localeCompare(b, 'en'));
    return { texts: entries.map(([, text]) => textOf(text)), keys: entries.map(([key]) => key) };
  }
  // Python's way of writing a list, or options between bars. A comma may be part of an option.
  if (/^\[["']/.test(cell)) return { texts: parseSet(cell), keys: LETTERS };
  return { texts: /^[[{]/.test(cell) ? [] : cell.split('|').map((text) => text.trim()), keys: LETTERS };
}

const placeIn = (names: string[], answer: string) => names.map(spellingKey).indexOf(spellingKey(answer));
const numbered = (from: number) => (_: Offered, answer: string) =>
  /^\d+$/.test(spellingKey(answer)) ? Number(spellingKey(answer)) - from : -1;

/** By key, by text, by number from 0 and by number from 1. */
const READINGS = [
  ({ keys }: Offered, answer: string) => placeIn(keys, answer),
  ({ texts }: Offered, answer: string) => placeIn(texts, answer),
  numbered(0),
  numbered(1),
];

/** Each question's right option, or −1 where the cell is empty. One reading must fit the whole column. */
async function readAnswers(table: Table, column: string, offered: Offered[]): Promise<number[]> {
  const answers = await textColumn(table, column);
  const readings = READINGS.map((reading) => {
    const faults = noFaults();
    const places = offered.map((own, row) => {
      const answer = cellOf(answers, row);
      const place = answer === '' ? -1 : reading(own, answer);
      if (answer !== '' && (place < 0 || place >= own.texts.length))
        addFault(faults, row, column, `${shown(answer)} is none of the options`);
      return place;
    });
    return { places, faults };
  });
  const [best] = readings.toSorted((a, b) => a.faults.count - b.faults.count);
  const remedy = "Write every answer as its option's letter.";
  await refuseFaults(table, best.faults, 'bad-answer', remedy);
  const rivals = readings.filter(
    ({ faults, places }) => faults.count === 0 && places.some((place, row) => place !== best.places[row]),
  );
  if (best === readings[0] || rivals.length === 0) return best.places;
  const found = `The numbers in ${quoted(column)} of ${table.name} could count from 0, count from 1, or be an option's text`;
  throw new InputError('ambiguous-answer', `${found}. ${remedy}`);
}

export interface Question {
  id: string;
  text: string;
  options: string[];
  /** The right option's place, or −1. */
  right: number;
  group: string;
  vector?: ArrayLike<number>;
}

type QuestionRoles = Partial<Record<'id' | 'question' | 'answer' | 'group' | 'embedding', string>> & {
  choices?: string[];
};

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
export async function readQuestions(table: Table, given: QuestionRoles) {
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
