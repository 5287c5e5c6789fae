// Labels beside a classifier's scores. The roles are found once; then the columns are read, and the reading is checked.
import type { ScoreCells } from '../core/columns.js';
import { mention } from '../core/mention.js';
import { InputError } from '../core/problem.js';
import { listOf, quoted } from '../core/words.js';
import { nameFinder } from '../tables/names.js';
import type { Inputs } from '../tables/table.js';
import type { PredictionRoles, Predictions, Uses } from './predictions.js';
import { checkReading } from './roles/evidence.js';
import { readRowFacts } from './roles/facts.js';
import { isPredictedClass, namesTruth, profileOf } from './roles/kinds.js';
import { columnsOfClasses, findLabel, firstLabels, labelsIn, matchLabels } from './roles/labels.js';
import type { ClassScores } from './roles/probabilities.js';
import { openRows, remember, type Rows } from './roles/rows.js';
import { checkCalibrationClasses, findScores, scoreLikeColumns, type Scores } from './roles/score-columns.js';
import { readScores, scoreRequest } from './roles/scores.js';

export interface ReadPredictions extends Predictions {
  /** The table behind them, for an analysis that needs further columns. */
  table: Rows;
  /** Every column that has a role, but for the groups. */
  taken: string[];
  scoreCells?: ScoreCells;
  /** The column that holds the model's own choice of class, if one does. */
  predicted?: string;
}

export interface PredictionColumns {
  label: string;
  scores: Scores;
  /** Other columns that hold the same classes as the label. */
  rivals: string[];
  /** The one of them that is the model's own choice. */
  predicted?: string;
}

/** Whether a lone score is never under a half, as the winner's of two classes is not. */
function isWinning(table: Rows, scores: Scores): boolean {
  if (scores.kind !== 'single' || scores.option === 'logits' || table.sample.length < 20) return false;
  const { numbers } = profileOf(table, scores.column);
  return numbers.every((value) => value >= 0.5 && value <= 1) || numbers.every((value) => value >= 50 && value <= 100);
}

/** Which columns hold the label and the scores. It reads no numbers but the first rows'. */
export async function findPredictionColumns(
  table: Rows,
  given: PredictionRoles,
  alsoTaken: string[] = [],
): Promise<PredictionColumns> {
  const others = [...alsoTaken, ...(given.group ?? []), given.split, given.unit, given.weight, given.key];
  const label = findLabel(table, given.label, [...others, given.scoreLabels]);
  const free = table.columns.filter((column) => column !== label && !others.includes(column));
  const key = [given.probabilities, given.logits, given.scoreLabels, label, free.join('\n')];
  return remember(table, 'prediction columns', [...key, given.label], async () => {
    const first = firstLabels(table, label);
    const scores = await findScores(
      { table, free, firstLabels: first, labels: () => labelsIn(table, label, true) },
      given,
    );
    checkCalibrationClasses(table, scores);
    const shared = [...free, ...alsoTaken].filter((column) => table.files?.[1].columns.includes(column) ?? true);
    const rivals = columnsOfClasses(table, shared, first).filter(
      (column) => !('column' in scores && column === scores.column),
    );
    const parentOf = (column: string) => table.parents?.get(column);
    const isBeside = (column: string) => parentOf(column) !== undefined && parentOf(column) === parentOf(scores.value);
    const named = rivals.find((column) => isPredictedClass(column) || isBeside(column));
    if (named !== undefined || rivals.length !== 1 || !isWinning(table, scores) || scores.named)
      return { label, scores, rivals, predicted: named };
    // One of the two columns is the prediction, and their agreement cannot tell which.
    if (given.label !== undefined || namesTruth(label)) return { label, scores, rivals, predicted: rivals[0] };
    const found = `In ${table.name}, ${quoted(scores.value)} seems to be the predicted class's score, and ${listOf([label, rivals[0]].map(quoted))} both hold classes`;
    throw new InputError(
      'ambiguous-role',
      `${found}. Which is the true label? Choose one, as in ${mention('label', rivals[0])}.`,
      {
        question: { option: 'label', candidates: [rivals[0], label] },
      },
    );
  });
}

function classOrder({ classes, fileOrder }: ClassScores, given: string[] = []): number[] {
  const find = nameFinder(classes);
  const stated = [...new Set(given.map(find))];
  if (stated.length === classes.length && !stated.includes(undefined)) return stated as number[];
  const isNumeric = classes.every((name) => Number.isFinite(Number(name)));
  return isNumeric || !fileOrder ? [...classes.keys()] : fileOrder.map((name) => find(name)!);
}

/** The classes whose scores could in truth be the winner's: those that came first, under no name but a number. */
function leadingClasses(table: Rows, scores: Scores, { classes, fileOrder }: ClassScores): string[] {
  if (scores.named || (scores.kind === 'columns' && !/^\d+$/.test(scores.columns[0].name))) return [];
  if (scores.kind === 'single') return isWinning(table, scores) ? classes : [];
  return [(fileOrder ?? classes)[0]];
}

/** Scores of only 0 and 1 would make every set full or single, whatever the groups. */
function refuseDecisions(table: Rows, scores: Scores, { probabilities: { values, rows } }: ClassScores): void {
  if (scores.kind !== 'single' || rows < 20 || !values.every((value) => value === 0 || value === 1)) return;
  const found = `${quoted(scores.column)} of ${table.name} holds only 0 and 1: these are decisions, and sets need probabilities`;
  throw new InputError(
    'decisions-only',
    `${found}. Compare the decisions with \`parity\` and ${mention('decision', scores.column)}, or save the model's probabilities.`,
  );
}

/** Labels, probabilities and row facts. `alsoTaken` are columns that the analysis uses for something else. */
export async function readPredictions(
  inputs: Inputs,
  given: PredictionRoles,
  alsoTaken: string[] = [],
  uses: Uses = {},
): Promise<ReadPredictions> {
  const table = await openRows(inputs, given);
  const { label, scores, rivals, predicted: choice } = await findPredictionColumns(table, given, alsoTaken);
  const request = scoreRequest(table, scores);
  const text = [label, ...(choice === undefined ? [] : [choice]), ...(request.text ?? [])];
  const taken = [...alsoTaken, ...scoreLikeColumns(table)];
  const facts = await readRowFacts(table, given, { ...request, text, label, taken }, uses);

  const [labelColumn, choices] = (await table.read({ text })).text;
  const predicted = choice === undefined ? undefined : { column: choice, classes: choices };
  const hints = { ...given, given: given.classes, labels: () => labelsIn(table, label), labelColumn, predicted };
  const read = await readScores(inputs, table, scores, hints, [label, choice]);
  refuseDecisions(table, scores, read);
  const { classes, probabilities } = read;
  const { labels, findings } = await matchLabels(table, label, classes, read.numbered);
  const roles = {
    ...facts.roles,
    label,
    [scores.option]: scores.value,
    ...(given.classes && { classes: given.classes }),
    ...read.roles,
  };
  const predictions = {
    ...facts,
    table,
    classes,
    scoreCells: read.scoreCells,
    classOrder: classOrder(read, given.classes),
    probabilities,
    labels,
    roles,
  };
  const leading = leadingClasses(table, scores, read);
  const doubts = checkReading({ ...predictions, file: table.name, leading, rivals, predicted }, given);
  return { ...predictions, predicted: choice, findings: [...facts.findings, ...read.findings, ...findings, ...doubts] };
}
