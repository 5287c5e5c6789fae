// A model's own decisions: a column of them, probabilities to make them from, or both. The truth may be absent.
import { type Matrix, NO_LABEL, Part } from '../core/columns.js';
import { mention } from '../core/mention.js';
import { InputError } from '../core/problem.js';
import { listOf, quoted } from '../core/words.js';
import { range } from '../stats/arrays.js';
import { isMissing } from '../tables/cells.js';
import { levelFaults, refuseFaults } from '../tables/faults.js';
import { recode } from '../tables/levels.js';
import { checkLimit } from '../tables/limits.js';
import { canonical, inNaturalOrder, nameFinder, shown, spellingKey } from '../tables/names.js';
import type { Inputs } from '../tables/table.js';
import { lacking } from './needs.js';
import type { PredictionRoles, RowFacts } from './predictions.js';
import { readPredictions } from './read-predictions.js';
import { readRowFacts } from './roles/facts.js';
import { askFor, findColumn, givenColumn } from './roles/find.js';
import { DECISION, findDecision, LABEL, profileOf } from './roles/kinds.js';
import { asClasses, labelsIn, matchLabels } from './roles/labels.js';
import { customaryPositive } from './roles/lone-score.js';
import { openRows, type Rows } from './roles/rows.js';
import { findScores, scoreLikeColumns } from './roles/score-columns.js';
import { readScores, scoreRequest } from './roles/scores.js';

export interface DecisionRoles extends PredictionRoles {
  /** "" means that the decisions are made from the probabilities. */
  decision?: string;
  positive?: string;
}

export interface ReadDecisions extends RowFacts {
  table: Rows;
  classes: string[];
  /** Indexes into `classes`. Missing if the file has no true labels. */
  labels?: Int32Array;
  probabilities?: Matrix;
  decisions?: Int32Array;
  /** The class that counts as selected. Of more than two, only one that was given. */
  positive?: number;
  roles: DecisionRoles;
}

/** Nothing is calibrated, so rows are not split. */
const ABOUT_SPLITS = ['random-split', 'validation-rows', 'unit-in-both-parts'];
const [YES, NO] = [/^(1|true|yes|y)$/, /^(0|false|no|n)$/];

/** Of two classes: the one that a lone score is for, or else the one that means "yes". */
export function positiveOf(
  { classes, roles }: { classes: string[]; roles: PredictionRoles },
  given?: string,
): number | undefined {
  const find = nameFinder(classes);
  if (!given)
    return classes.length === 2
      ? find((!roles.scoreLabels && roles.classes?.[1]) || customaryPositive(classes))
      : undefined;
  if (find(given) !== undefined) return find(given);
  const message = `${mention('positive', given)} is not a class. The classes are ${listOf(classes.map(quoted), 12)}.`;
  throw new InputError('unknown-class', message, { question: { option: 'positive', candidates: classes } });
}

/** By name. With two classes, a yes or a 1 is the positive class, unless some class has that name. */
async function matchDecisions(
  table: Rows,
  column: string,
  classes: string[],
  positive: number | undefined,
): Promise<Int32Array> {
  const [{ codes, levels }] = (await table.read({ text: [column] })).text;
  const find = nameFinder(classes);
  const asFlag = (level: string) => {
    if (classes.length !== 2 || levels.some((other) => find(other) !== undefined)) return undefined;
    return YES.test(spellingKey(level)) ? positive : NO.test(spellingKey(level)) ? 1 - positive! : undefined;
  };
  const found = asClasses(levels, classes).map((name) => find(name) ?? asFlag(name));
  const complaints = levels.map((level, code) =>
    found[code] !== undefined
      ? undefined
      : isMissing(level)
        ? 'the decision is blank'
        : `${shown(level)} is not a class`,
  );
  const remedy = `The classes are ${listOf(classes.map(quoted), 12)}. Give every row one of them as its decision.`;
  await refuseFaults(table, levelFaults(codes, complaints, column), 'bad-decision', remedy);
  return recode(codes, found as number[]);
}

async function readWithoutScores(
  table: Rows,
  given: DecisionRoles,
  decision: string,
): Promise<Omit<ReadDecisions, 'decisions'>> {
  const label = findColumn(table, LABEL, given.label, [decision, ...(given.group ?? [])]);
  const text = label === undefined ? [decision] : [decision, label];
  const facts = await readRowFacts(table, given, { text, label, taken: scoreLikeColumns(table) }, { weight: true });
  const [decided, truths = []] = await Promise.all(
    text.map(async (column) => (await labelsIn(table, column)).map(canonical)),
  );
  const areFlags =
    truths.length === 2 && decided.every((name) => YES.test(spellingKey(name)) || NO.test(spellingKey(name)));
  const find = nameFinder(truths);
  if (truths.length > 0 && !areFlags && decided.every((name) => find(name) === undefined)) {
    const found = `The decisions of ${table.name} are ${listOf(decided.map(shown))}, and its labels are ${listOf(truths.map(shown))}`;
    throw new InputError(
      'other-classes',
      `${found}. Use the same names in both, or add ${mention('label', '')} to compare the decisions alone.`,
    );
  }
  const spellings = new Map([...(areFlags ? [] : decided), ...truths].map((name) => [spellingKey(name), name]));
  const classes = inNaturalOrder([...spellings.values()]);
  checkLimit('classes', classes.length, table.name);
  const matched = label === undefined ? undefined : await matchLabels(table, label, classes);
  return {
    ...facts,
    table,
    classes,
    labels: matched?.labels,
    findings: [...facts.findings, ...(matched?.findings ?? [])],
    roles: { ...facts.roles, label: label ?? '', probabilities: undefined },
  };
}

/** With no truth to name the classes, a lone score is that of being selected. */
async function readScoresAlone(
  inputs: Inputs,
  table: Rows,
  given: DecisionRoles,
): Promise<Omit<ReadDecisions, 'decisions'>> {
  const free = table.columns.filter((column) => !given.group?.includes(column));
  const labels = () => Promise.resolve(given.classes ?? []);
  const scores = await findScores({ table, free, firstLabels: given.classes ?? [], labels }, given);
  const own = { ...scoreRequest(table, scores), taken: scoreLikeColumns(table) };
  const facts = await readRowFacts(table, given, own, { weight: true });
  const names = given.classes ?? (scores.kind === 'single' ? ['not selected', 'selected'] : undefined);
  const { classes, probabilities, findings, roles } = await readScores(
    inputs,
    table,
    scores,
    { ...given, given: names, labels },
    '',
  );
  return {
    ...{ ...facts, table, classes, probabilities },
    findings: [...facts.findings, ...findings],
    roles: { ...facts.roles, label: '', [scores.option]: scores.value, ...roles },
  };
}

/** A column of scores that are only 0 and 1 holds decisions. */
async function scoresAsDecisions(table: Rows, { probabilities }: DecisionRoles): Promise<string | undefined> {
  if (!probabilities || !profileOf(table, probabilities).numbers.every((value) => value === 0 || value === 1))
    return undefined;
  const levels = await labelsIn(table, probabilities);
  return levels.every((level) => /^[01]$/.test(canonical(level))) ? probabilities : undefined;
}

/** `hasThreshold` says that the decisions are to be made from the scores, so no column of them is inferred and no truth is needed. */
export async function readDecisions(
  inputs: Inputs,
  given: DecisionRoles,
  hasThreshold: boolean,
): Promise<ReadDecisions> {
  const table = await openRows(inputs, given);
  const flags = await scoresAsDecisions(table, given);
  const named = given.decision ? givenColumn(table, 'decision', given.decision) : flags;
  const saysScores = flags === undefined && (given.probabilities ?? given.logits) !== undefined;
  const lack = saysScores ? null : await lacking(table, ['probabilities'], { ...given, probabilities: undefined });
  const hasScores = lack === null && flags === undefined;
  const groups = given.group ?? [];
  const lacksTruth = findColumn(table, LABEL, given.label, [named, ...groups]) === undefined;
  const isUnlabelled = lacksTruth && named === undefined && hasThreshold;
  const infers = !hasScores && !isUnlabelled && given.decision === undefined;
  const alone = named ?? (infers ? findDecision(table, [given.label, ...groups]) : undefined);
  if (!hasScores && !isUnlabelled && alone === undefined) {
    throw lack?.question?.option === 'label' ? new InputError(lack.code, lack.message, lack) : askFor(table, DECISION);
  }
  const scored =
    hasScores && !isUnlabelled
      ? await readPredictions(inputs, given, named ? [named] : [], { weight: true })
      : undefined;
  const read =
    scored ?? (await (isUnlabelled ? readScoresAlone(inputs, table, given) : readWithoutScores(table, given, alone!)));
  const decision = alone ?? (!hasThreshold && given.decision === undefined ? scored?.predicted : undefined);
  const positive = positiveOf(read, given.positive);
  return {
    ...read,
    findings: read.findings.filter(({ code }) => !ABOUT_SPLITS.includes(code)),
    positive,
    decisions: decision === undefined ? undefined : await matchDecisions(table, decision, read.classes, positive),
    roles: { ...read.roles, decision: decision ?? '', positive: read.classes[positive ?? NO_LABEL] },
  };
}

/** The rows whose decisions count: all but those for training, and those with no label or no weight. */
export const decidedRows = ({ groups, labels, parts, weights }: RowFacts & { labels?: Int32Array }): Int32Array =>
  range(groups.codes.length).filter(
    (row) => labels?.[row] !== NO_LABEL && parts?.[row] !== Part.unused && weights?.[row] !== 0,
  );
