// Labels beside a classifier's scores. The roles are found once; then the columns are read, and the reading is checked.
import type { ScoreCells } from '../core/columns.js';
import { mention } from '../core/mention.js';
import { InputError } from '../core/problem.js';
import { quoted } from '../core/words.js';
import { nameFinder } from '../tables/names.js';
import type { Inputs } from '../tables/table.js';
import type { PredictionRoles, Predictions, Uses } from './predictions.js';
import { checkReading } from './roles/evidence.js';
import { readRowFacts } from './roles/facts.js';
import { asClasses, blankLabels, firstLabels, labelsIn, matchLabels } from './roles/labels.js';
import { findPredictionColumns, isWinning } from './roles/prediction-columns.js';
import type { ClassScores } from './roles/probabilities.js';
import { openRows, remember, type Rows } from './roles/rows.js';
import { scoreLikeColumns, type Scores } from './roles/score-columns.js';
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
  if (labelColumn.levels.every((level) => level === '')) throw blankLabels(table, label);
  const predicted =
    choice === undefined
      ? undefined
      : { column: choice, classes: { ...choices, levels: asClasses(choices.levels, firstLabels(table, label)) } };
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
  const named = JSON.stringify([roles, leading, rivals, choice, given.label, given.probabilities, given.logits]);
  const doubts = await remember(table, 'doubts', [probabilities, labels, facts.parts, facts.units, named], () =>
    Promise.resolve(checkReading({ ...predictions, file: table.name, leading, rivals, predicted }, given)),
  );
  return { ...predictions, predicted: choice, findings: [...facts.findings, ...read.findings, ...findings, ...doubts] };
}
