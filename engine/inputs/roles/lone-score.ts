// One column of scores for two classes: which class it is for, and on what scale.
import type { Categorical } from '../../core/columns.js';
import { info } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { listOf, plural, quoted } from '../../core/words.js';
import { countLevels } from '../../tables/levels.js';
import { canonical, inNaturalOrder, nameFinder, spellingKey } from '../../tables/names.js';
import type { Table } from '../../tables/table.js';
import { type ClassHints, type ClassScores, fromOneColumn } from './probabilities.js';

const OPPOSITES = new Map([
  ['0', '1'],
  ['1', '0'],
  ['true', 'false'],
  ['false', 'true'],
  ['yes', 'no'],
  ['no', 'yes'],
]);

const POSITIVE = /^(1|true|yes|y|t|pos|positive)$/;
const SCORE_WORD = /_(prob|proba|probability|score|logit)_$/;
/** How many standard errors apart the classes' mean values must be to settle it. */
const CLEAR = 3;

/** Words between underscores, so that one name can be found whole in another. */
const wordsOf = (text: string) => `_${spellingKey(text).replace(/(?<=\p{L})(?=\d+$)|[^\p{L}\p{N}-]+/gu, '_')}_`;

/** The class that the column's name ends in: p_cat, cat_prob, p_not_cat. */
function namedClass(column: string, classes: readonly string[]): string | undefined {
  const words = wordsOf(column).replace(SCORE_WORD, '_');
  const [named] = classes
    .filter((name) => words.endsWith(wordsOf(name)) && words !== '_p_' && words !== '_y_')
    .sort((a, b) => b.length - a.length);
  if (named === undefined) return undefined;
  const negated = /_(not|non|no)$/.test(words.slice(0, -wordsOf(named).length));
  return negated ? classes.find((name) => name !== named) : named;
}

/** The class whose rows clearly have the higher values, as they do under any model that beats a coin. */
function likelierClass(values: Float64Array, { codes, levels }: Categorical, classes: readonly string[]) {
  const classOf = levels.map(nameFinder(classes));
  const totals = classes.map(() => ({ rows: 0, sum: 0, squares: 0 }));
  values.forEach((value, row) => {
    const own = totals[classOf[codes[row]] ?? -1];
    if (!own || !Number.isFinite(value)) return;
    own.rows++;
    own.sum += value;
    own.squares += value * value;
  });
  const [first, second] = totals.map(({ rows, sum, squares }) => ({
    mean: sum / rows,
    variance: (squares - (sum * sum) / rows) / (rows - 1) / rows,
  }));
  const lead = (second.mean - first.mean) / Math.sqrt(Math.max(0, first.variance + second.variance));
  return Math.abs(lead) > CLEAR ? classes[+(lead > 0)] : undefined;
}

/** The class that means "yes", or that the other denies, or else the second. */
export const customaryPositive = (classes: readonly string[]): string =>
  classes.find((name) => POSITIVE.test(spellingKey(name))) ?? classes[+!/^_(not|non|no)_/.test(wordsOf(classes[1]))];

/** Whether the score belongs to the predicted class: a threshold explains the predictions that way, and in no other. */
function isOfPredicted(values: Float64Array, scale: number, { codes, levels }: Categorical): boolean {
  if (levels.length !== 2) return false;
  const [first, second] = levels.map(() => ({ least: Infinity, most: -Infinity }));
  values.forEach((value, row) => {
    const own = codes[row] ? second : first;
    if (value < own.least) own.least = value;
    if (value > own.most) own.most = value;
  });
  const overlap = first.most > second.least && second.most > first.least;
  return overlap && first.least + second.least >= scale * (1 - 1e-3);
}

/** Percent, if the name says so, the values pass 50, or their mean is near a class's share. Other scales must be given. */
function inferScale(table: Table, column: string, values: Float64Array, labels: Categorical): number {
  const above = (floor: number) => values.reduce((rows, value) => rows + +(value > floor), 0);
  // One stray value above 1 is a mistake, and not a sign of another scale.
  if (2 * above(1) <= above(0)) return 1;
  const most = values.reduce((top, value) => (value > top ? value : top), 0);
  const mean = values.reduce((sum, value) => sum + (value || 0), 0) / values.length / 100;
  const fitsShare = countLevels(labels).some((rows) => Math.abs(Math.log(rows / values.length / mean)) < 0.4);
  const isGraded = most <= 20 && values.every((value) => !(value % 1));
  if (/%|pct|percent/i.test(column) || (20 * above(100) < values.length && !isGraded && (most > 50 || fitsShare)))
    return 100;
  const top = most <= 5 ? 5 : 10 ** Math.ceil(Math.log10(most));
  throw new InputError(
    'unknown-scale',
    `${quoted(column)} of ${table.name} runs up to ${most}, so it is no probability, and its scale is not clear. Give the top of the scale, as in ${mention('outOf', top)}${top < 100 ? `, or ${mention('percent')}` : ''}.`,
    { question: { option: 'outOf', candidates: [...new Set([top, Math.max(top, 100)])].map(String) } },
  );
}

async function twoClasses(table: Table, column: string, hints: ClassHints, predicted?: Categorical): Promise<string[]> {
  const distinct = (spellings: readonly string[]) => [
    ...new Map(spellings.map(canonical).map((name) => [spellingKey(name), name])).values(),
  ];
  let names = distinct(hints.given ?? inNaturalOrder(await hints.labels()));
  if (names.length === 1) names = distinct([...(predicted?.levels ?? []), ...names]);
  if (names.length === 1 && OPPOSITES.has(names[0])) names.push(OPPOSITES.get(names[0])!);
  if (names.length === 2) return names;
  const found = `${table.name} has one column of scores, ${quoted(column)}, and ${plural(names.length, 'class', 'classes')} (${listOf(names.map(quoted))})`;
  const remedy = predicted
    ? "The predicted class's score says nothing of the others': save the scores of all classes, or compare the decisions with `parity`."
    : 'Give each class a column, as p_CLASS.';
  throw new InputError('other-classes', `${found}. ${remedy}`);
}

/** `ofPredicted` says that the score is that of the class in `hints.predicted`. Unless set, the values decide. */
export async function readLoneScore(
  table: Table,
  column: string,
  logits: boolean,
  hints: ClassHints,
  ofPredicted?: boolean,
): Promise<ClassScores> {
  const { labelColumn, predicted } = hints;
  const [values] = (await table.read({ numbers: [column] })).numbers;
  const names = await twoClasses(table, column, hints, predicted?.classes);
  const classes = inNaturalOrder(names);
  const stated = hints.outOf ?? (hints.percent === undefined ? undefined : hints.percent ? 100 : 1);
  const scale = logits ? 1 : (stated ?? (labelColumn ? inferScale(table, column, values, labelColumn) : 1));
  const scaleRoles = hints.outOf === undefined && scale === 100 ? { percent: true } : { outOf: hints.outOf };
  const taken = `${quoted(column)} is taken as the ${logits ? 'logit' : 'probability'} of`;
  const units = scale === 1 ? '' : scale === 100 ? ', in percent' : `, out of ${scale}`;
  const read = (classOf: (row: number) => number) =>
    fromOneColumn(values, logits ? 'logit' : scale, classOf, { table, columnOf: () => column });

  if (predicted && (ofPredicted ?? (!logits && isOfPredicted(values, scale, predicted.classes)))) {
    const { codes, levels } = predicted.classes;
    const classOf = levels.map(nameFinder(classes));
    const stranger = levels.find((_, code) => classOf[code] === undefined);
    if (stranger !== undefined) {
      const message = `${quoted(predicted.column)} of ${table.name} holds ${quoted(stranger)}, and the classes are ${listOf(classes.map(quoted))}. Use the same names in both.`;
      throw new InputError('other-classes', message);
    }
    const text = `${taken} each row's class in ${quoted(predicted.column)}${units}. If it is for one class throughout, set ${mention('scoreLabels', '')}.`;
    return {
      probabilities: await read((row) => classOf[codes[row]]!),
      classes,
      roles: { classes: names, ...scaleRoles, scoreLabels: predicted.column },
      findings: [info('predicted-class', text)],
    };
  }
  const positive = hints.given
    ? names[1]
    : (namedClass(column, classes) ??
      [predicted?.classes, labelColumn].map((cells) => cells && likelierClass(values, cells, classes)).find(Boolean) ??
      classes.find((name) => POSITIVE.test(spellingKey(name))) ??
      classes[1]);
  const other = classes.find((name) => name !== positive)!;
  const text = `${taken} ${quoted(positive)}${units}. If it is for ${quoted(other)}, set ${mention('classes', [positive, other])}.`;
  return {
    probabilities: await read(classes[1] === positive ? () => 1 : () => 0),
    classes,
    scoreCells: classes.map((name) => (name === positive ? { column } : null)),
    roles: { classes: [other, positive], ...scaleRoles },
    findings: [info('positive-class', text)],
  };
}
