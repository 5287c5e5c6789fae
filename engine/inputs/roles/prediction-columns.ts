// Which columns hold the truth, the scores, and the model's own choice. The last is often named like the first.
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import { columnKey, nameFinder } from '../../tables/names.js';
import type { PredictionRoles } from '../predictions.js';
import { fieldName, isPredictedClass, LABEL, namesTruth, profileOf } from './kinds.js';
import { asClasses, findLabel, firstLabels, labelsIn, refuseLabelLists } from './labels.js';
import { remember, type Rows } from './rows.js';
import { checkCalibrationClasses, findScores, type Scores } from './score-columns.js';

export interface PredictionColumns {
  label: string;
  scores: Scores;
  /** Other columns that hold the same classes as the label. */
  rivals: string[];
  /** The one of them that is the model's own choice. */
  predicted?: string;
}

/** Whether a lone score is never under a half, as the winner's of two classes is not. */
export function isWinning(table: Rows, scores: Scores): boolean {
  if (scores.kind !== 'single' || scores.option === 'logits' || table.sample.length < 20) return false;
  // A bad cell is refused later by its line, and must not change the reading.
  const numbers = profileOf(table, scores.column).numbers.filter(Number.isFinite);
  return numbers.every((value) => value >= 0.5 && value <= 1) || numbers.every((value) => value >= 50 && value <= 100);
}

const isLabelName = (column: string) => LABEL.names.some((name) => columnKey(name) === columnKey(column));
const isTruth = (column: string) => isLabelName(column) && namesTruth(column);

/** Columns that hold the same classes as the label. A 0 or a yes could be anything, so there the name must fit too. */
function findRivals(table: Rows, free: readonly string[], label: string): string[] {
  const labels = firstLabels(table, label);
  const areCodes = labels.every((name) => /^(-?\d+|true|false|yes|no|y|n)$/i.test(name));
  const matches = (names: string[], known: string[]) => {
    const find = nameFinder(known);
    return 2 * asClasses(names, known).filter((name) => find(name) !== undefined).length > names.length;
  };
  return free.filter((column) => {
    const isNamed =
      isPredictedClass(column) ||
      /predict|scored|^response$/i.test(column) ||
      column.split(/[^\p{L}\p{N}]/u).includes(label) ||
      isLabelName(fieldName(column));
    if ((areCodes && !isNamed) || profileOf(table, column).distinct > 2 * labels.length + 2) return false;
    const own = firstLabels(table, column);
    return own.length > 0 && (matches(own, labels) || (isNamed && matches(labels, own)));
  });
}

/** Whether, in the first rows, the column changes just where the likeliest class does, or where a lone score passes some point. */
function followsScores(table: Rows, scores: Scores, column: string): boolean {
  if (table.sample.length < 30 || (scores.kind !== 'columns' && scores.kind !== 'single')) return false;
  const cells = table.sample.map((row) => row[table.columns.indexOf(column)]);
  const values = (scores.kind === 'columns' ? scores.columns : [scores]).map(
    (one) => profileOf(table, one.column).numbers,
  );
  const topOf = (row: number) => values.reduce((top, own, k) => (own[row] > values[top][row] ? k : top), 0);
  const rankOf = values.length > 2 ? topOf : (row: number) => values[0][row] - (values[1]?.[row] ?? 0);
  const sorted = [...cells.keys()].sort((a, b) => rankOf(a) - rankOf(b));
  const runs = sorted.filter((row, at) => cells[row] !== cells[sorted[at - 1]]).length;
  return runs > 1 && runs === new Set(cells).size;
}

async function findColumns(
  table: Rows,
  given: PredictionRoles,
  label: string,
  others: unknown[],
  alsoTaken: string[],
): Promise<PredictionColumns> {
  const free = table.columns.filter((column) => column !== label && !others.includes(column));
  const search = { table, free, firstLabels: firstLabels(table, label), labels: () => labelsIn(table, label, true) };
  const candidates = [...free, ...alsoTaken].filter((column) => table.files?.[1].columns.includes(column) ?? true);
  if ((given.probabilities ?? given.logits) === undefined) refuseLabelLists(table, label);
  const scores = await findScores(search, given);
  checkCalibrationClasses(table, scores);
  const own = new Set(scores.kind === 'columns' ? scores.columns.map(({ column }) => column) : [scores.value]);
  const rivals = findRivals(
    table,
    candidates.filter((column) => !own.has(column) && table.columns.includes(column)),
    label,
  );
  const parentOf = (column: string) => table.parents?.get(column);
  const isBeside = (column: string) => parentOf(column) !== undefined && parentOf(column) === parentOf(scores.value);
  const isChoice = (column: string) =>
    isPredictedClass(column) || isBeside(column) || (/predict/i.test(column) && isWinning(table, scores));
  const predicted =
    rivals.find(isChoice) ?? rivals.find((column) => !isTruth(column) && followsScores(table, scores, column));
  const found = { label, scores, rivals, predicted };
  const isOfWinner = predicted === undefined && !scores.named && isWinning(table, scores);
  if (given.label !== undefined || namesTruth(label))
    return isOfWinner && rivals.length === 1 ? { ...found, predicted: rivals[0] } : found;

  const truth = rivals.find(isTruth);
  if (truth !== undefined && (isOfWinner || followsScores(table, scores, label)))
    return findColumns(table, given, truth, others, alsoTaken);
  if (!isOfWinner || rivals.length !== 1) return found;
  // One of the two columns is the prediction, and their agreement cannot tell which.
  const both = `In ${table.name}, ${quoted(scores.value)} seems to be the predicted class's score, and ${listOf([label, rivals[0]].map(quoted))} both hold classes`;
  throw new InputError(
    'ambiguous-role',
    `${both}. Which is the true label? Choose one, as in ${mention('label', rivals[0])}.`,
    {
      question: { option: 'label', candidates: [rivals[0], label] },
    },
  );
}

/** It reads no numbers but the first rows'. `alsoTaken` are columns that the analysis uses for something else. */
export function findPredictionColumns(
  table: Rows,
  given: PredictionRoles,
  alsoTaken: string[],
): Promise<PredictionColumns> {
  const others = [...alsoTaken, ...(given.group ?? []), given.split, given.unit, given.weight, given.key];
  const label = findLabel(table, given.label, [...others, given.scoreLabels]);
  const taken = table.columns.filter((column) => others.includes(column)).join('\n');
  const key = [given.probabilities, given.logits, given.scoreLabels, given.label, label, taken];
  return remember(table, 'prediction columns', key, () => findColumns(table, given, label, others, alsoTaken));
}
