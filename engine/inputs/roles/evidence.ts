// Checks a reading of the columns against the data, before any figure rests on it.
import { type Categorical, NO_LABEL, Part } from '../../core/columns.js';
import { type Finding, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { InputError, type RoleQuestion } from '../../core/problem.js';
import { listOf, percent, quoted } from '../../core/words.js';
import { placeOfLargest } from '../../stats/arrays.js';
import { uniformAt } from '../../stats/random.js';
import { nameFinder } from '../../tables/names.js';
import type { Predictions } from '../predictions.js';
import { namesTruth } from './kinds.js';

/** In standard errors. A model that knows nothing gets so far from chance once in 4,000 files. */
const SURELY = 3.5;
/** Many rows make any small fault sure, so a doubt also needs the other reading to be better by this share. */
const MUCH = 0.05;
const FEWEST_ROWS = 30;
const MOST_ROWS = 5000;
const MOST_VALUES = 300_000;

export interface Reading extends Predictions {
  file: string;
  /** The classes whose scores could in truth be the winner's. */
  leading: string[];
  /** Other columns that hold the same classes as the label. */
  rivals: string[];
  predicted?: { column: string; classes: Categorical };
}

/** A reason to think that a column was misread. The option of its question is the role in doubt. */
interface Doubt {
  code: string;
  text: string;
  question: RoleQuestion;
}

/** Labelled rows from all over the file, no two of one person, each with its label and its likeliest class. */
function sampleOf({ probabilities: { values, columns }, labels, parts, units }: Reading) {
  const step = Math.ceil(labels.length / Math.min(MOST_ROWS, MOST_VALUES / columns));
  const sample = [];
  const people = new Set<number>();
  for (let at = 0; at < labels.length; at += step) {
    // Even steps could keep time with a file that repeats itself.
    const row = at + Math.floor(uniformAt(0, at) * Math.min(step, labels.length - at));
    if (labels[row] === NO_LABEL || parts?.[row] === Part.unused || people.has(units?.[row] ?? row)) continue;
    people.add(units?.[row] ?? row);
    const scores = values.subarray(row * columns, (row + 1) * columns);
    sample.push({ row, label: labels[row], top: placeOfLargest(scores), scores });
  }
  return sample;
}

type Sample = ReturnType<typeof sampleOf>;

interface Lead {
  errors: number;
  share: number;
}

/** How far the true labels' probabilities are above those of shuffled labels, in standard errors (Hoeffding 1951) and as a share. */
function leadOverChance(sample: Sample, shares: Float64Array): Lead {
  const means = new Float64Array(shares.length);
  sample.forEach(({ scores }) => {
    for (let k = 0; k < means.length; k++) means[k] += scores[k] / sample.length;
  });
  let [lead, squares] = [0, 0];
  sample.forEach(({ scores, label }) => {
    let expected = 0;
    let spread = 0;
    for (let k = 0; k < means.length; k++) expected += shares[k] * (scores[k] - means[k]);
    for (let k = 0; k < means.length; k++) spread += shares[k] * (scores[k] - means[k] - expected) ** 2;
    squares += spread;
    lead += scores[label] - means[label] - expected;
  });
  const byChance = sample.length * means.reduce((total, mean, k) => total + shares[k] * mean, 0);
  return { errors: squares > 1e-12 ? lead / Math.sqrt(squares) : 0, share: lead / byChance };
}

/** Classes that have each other's names: where one is likeliest, `classOf` is surely another, and so on in a ring. */
function swappedClasses(sample: Sample, classOf: (one: Sample[number]) => number | undefined): [number, number][] {
  const counts = new Map<number, Map<number | undefined, number>>();
  for (const one of sample) {
    const own = counts.get(one.top) ?? counts.set(one.top, new Map()).get(one.top)!;
    own.set(classOf(one), (own.get(classOf(one)) ?? 0) + 1);
  }
  const moves = new Map<number, { to: number; gain: number }>();
  for (const [top, own] of counts) {
    const [to, rows] = [...own].reduce((a, b) => (b[1] > a[1] ? b : a));
    const agreeing = own.get(top) ?? 0;
    const isSure = rows > 1.5 * agreeing && rows - agreeing > SURELY * Math.sqrt(rows + agreeing);
    if (to !== undefined && isSure) moves.set(top, { to, gain: rows - agreeing });
  }
  const isInRing = (start: number) => {
    let at = moves.get(start)?.to;
    for (let steps = 0; at !== undefined && at !== start && steps < moves.size; steps++) at = moves.get(at)?.to;
    return at === start;
  };
  const ring = [...moves].filter(([from]) => isInRing(from));
  return ring.reduce((rows, [, { gain }]) => rows + gain, 0) > MUCH * sample.length
    ? ring.map(([from, { to }]) => [from, to])
    : [];
}

function doubtScores(reading: Reading, sample: Sample, shares: Float64Array, lead: Lead): Doubt | undefined {
  const { classes, roles, predicted } = reading;
  const option = roles.logits === undefined ? 'probabilities' : 'logits';
  const question = { option, candidates: [roles[option]!] };
  const remedy = `Check which column is which class, or name the classes in order with ${mention('classes')}.`;
  const isWorse = lead.errors < -SURELY && lead.share < -MUCH;
  const predictedClass = predicted?.classes.levels.map(nameFinder(classes));
  const ofPredicted = predicted
    ? swappedClasses(sample, ({ row }) => predictedClass![predicted.classes.codes[row]])
    : [];
  const swaps = ofPredicted.length > 0 || isWorse ? ofPredicted : swappedClasses(sample, ({ label }) => label);
  if (swaps.length > 0) {
    const witness = ofPredicted.length > 0 ? predicted!.column : roles.label!;
    const [from, to] = swaps[0].map((k) => quoted(classes[k]));
    const text = `The scores seem to be under the wrong classes: where ${from} is likeliest, ${quoted(witness)} is mostly ${to}. ${remedy}`;
    return { code: 'swapped-classes', text, question };
  }
  if (isWorse) {
    const text = `As read, the model is surely worse than chance: it gives the true labels less probability than shuffled ones. ${remedy}`;
    return { code: 'worse-than-chance', text, question };
  }
  const { top } = sample[0];
  const claimed = sample.reduce((sum, { scores }) => sum + scores[top], 0) / sample.length;
  const overclaims = claimed - shares[top] > Math.max(0.15, (SURELY * 0.5) / Math.sqrt(sample.length));
  const varies = sample.some(({ scores }) => scores[top] !== sample[0].scores[top]);
  const alwaysWins = sample.every((one) => one.scores[top] === one.scores[one.top]);
  if (!reading.leading.includes(classes[top]) || !overclaims || !varies || !alwaysWins) return undefined;
  const found = `${quoted(classes[top])} is likeliest in every row, yet is the label in only ${percent(shares[top], 0)}`;
  const text = `${found}, so the scores may be the predicted class's, or sorted by rank. If so, name the column that holds their classes with ${mention('scoreLabels')}.`;
  return { code: 'scores-by-rank', text, question };
}

/** A label that is never missed, by a model that expects to miss often or beside another column of classes, is a prediction. */
function doubtLabel({ roles, rivals, predicted }: Reading, sample: Sample): Doubt | undefined {
  const expectedMisses = sample.reduce((sum, { scores, top }) => sum + 1 - scores[top], 0);
  if (expectedMisses < (rivals.length > 0 && !predicted ? 3 : 20)) return undefined;
  if (rivals.length === 0 && new Set(sample.map(({ scores, top }) => scores[top])).size < 10) return undefined;
  if (sample.some(({ scores, top, label }) => scores[label] < scores[top])) return undefined;
  const others = rivals.length > 0 ? `, such as ${listOf(rivals.map(quoted))},` : '';
  return {
    code: 'label-is-prediction',
    text: `${quoted(roles.label!)} is the likeliest class in every row, so it seems to be the model's prediction. Name the column of true labels${others} with ${mention('label')}.`,
    question: { option: 'label', candidates: rivals.length > 0 ? rivals : [roles.label!] },
  };
}

/** A doubt about a role that was inferred is a question. About one that was `given`, it is a finding. */
export function checkReading(reading: Reading, given: Predictions['roles']): Finding[] {
  const sample = sampleOf(reading);
  if (sample.length < FEWEST_ROWS) return [];
  const shares = new Float64Array(reading.classes.length);
  for (const { label } of sample) shares[label] += 1 / sample.length;
  const { label } = sample[0];
  if (reading.labels.every((other) => other === label || other === NO_LABEL)) {
    const text = `Every label is ${quoted(reading.classes[label])}, so the figures say nothing of the other classes.`;
    return [warning('one-class', text)];
  }
  if (sample.every((one) => one.label === label)) return [];
  const lead = leadOverChance(sample, shares);
  // An untrained model gives every class nearly the same, and leans any way at all.
  const isFlat = sample.every(({ scores, top }) => scores[top] * scores.length < 1.15);
  const doubt = isFlat ? undefined : (doubtLabel(reading, sample) ?? doubtScores(reading, sample, shares, lead));
  if (!doubt) {
    const text =
      'These rows do not show that the model beats chance. Check that the scores belong to these rows and classes.';
    return lead.errors < 1.645 ? [warning('weak-model', text)] : [];
  }
  const { code, text, question } = doubt;
  const option = question.option as 'label' | 'probabilities' | 'logits';
  if (given[option] !== undefined || (option === 'label' && namesTruth(reading.roles.label!)))
    return [warning(code, text)];
  const asItIs = `To go on as it is, add ${mention(option, reading.roles[option])}.`;
  throw new InputError(code, `${reading.file}: ${text} ${asItIs}`, { question });
}
