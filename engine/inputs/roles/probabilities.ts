// From the numbers in a file to probabilities. A row's result depends on that row alone.
import type { Categorical, Matrix, ScoreCells } from '../../core/columns.js';
import { type Finding, recountable, warning } from '../../core/finding.js';
import { roomyCopy } from '../../core/jobs.js';
import { mention } from '../../core/mention.js';
import { ALWAYS_CLOSE, rowDivisor, softmax } from '../../core/probabilities.js';
import { count, plural } from '../../core/words.js';
import { addFault, type Faults, noFaults, refuseFaults } from '../../tables/faults.js';
import type { Table } from '../../tables/table.js';
import type { PredictionRoles } from '../predictions.js';

/** Where a matrix came from, for messages. */
export interface Origin {
  table: Table;
  /** The table's column for each of the matrix's. */
  columnOf: (k: number) => string | undefined;
}

export interface Probabilities {
  probabilities: Matrix;
  findings: Finding[];
}

export interface ClassScores extends Probabilities {
  /** In natural order. */
  classes: string[];
  /** The same, as the file has them. */
  fileOrder?: string[];
  scoreCells?: ScoreCells;
  /** Whether nothing named the classes, so that they are numbered from 0. */
  numbered?: boolean;
  /** What was inferred from these rows, and must hold for new ones too. */
  roles?: Pick<PredictionRoles, 'classes' | 'percent' | 'outOf' | 'scoreLabels'>;
}

/** What is known of the classes from outside the score columns. */
export interface ClassHints extends Pick<PredictionRoles, 'percent' | 'outOf' | 'scoreLabels'> {
  /** The `classes` option. */
  given?: readonly string[];
  labels: () => Promise<string[]>;
  /** New rows have none. */
  labelColumn?: Categorical;
  /** A column that seems to hold the model's own choice of class. */
  predicted?: { column: string; classes: Categorical };
}

class CellFaults {
  readonly #empty = noFaults();
  readonly #negative = noFaults();
  readonly #other = noFaults();

  constructor(private readonly origin: Origin) {}

  add(row: number, k: number | undefined, value: number, text = `${value} is not a probability`): void {
    const faults = Number.isNaN(value) ? this.#empty : value < 0 ? this.#negative : this.#other;
    const what =
      faults === this.#empty ? 'the value is empty or NaN' : faults === this.#negative ? `${value} is negative` : text;
    addFault(faults, row, k === undefined ? undefined : this.origin.columnOf(k), what);
  }

  /** `blank` says what to write in an empty cell. Negative values come first, since they change what that is. */
  async refuse(blank: string): Promise<void> {
    const refuse = (faults: Faults, code: string, remedy: string) =>
      refuseFaults(this.origin.table, faults, code, remedy);
    const asLogits = `If these are logits or log-probabilities, use ${mention('logits')}.`;
    await refuse(this.#negative, 'negative-probability', asLogits);
    await refuse(this.#empty, 'empty-probability', `Fill it in${blank}, or remove the row.`);
    await refuse(this.#other, 'bad-probability', 'Correct or remove the row.');
  }
}

/** Whether a row plainly sums to 1 and holds nothing negative. Two sums, so that one need not wait for the other. */
function isUsual(values: Matrix['values'], start: number, end: number): boolean {
  let even = (end - start) & 1 ? values[--end] : 0;
  let odd = 0;
  if (even < 0) return false;
  for (let at = start; at < end; at += 2) {
    const first = values[at];
    const second = values[at + 1];
    if (first < 0 || second < 0) return false;
    even += first;
    odd += second;
  }
  return Math.abs(even + odd - 1) <= ALWAYS_CLOSE;
}

function unusualRows({ values, rows, columns }: Matrix): number[] {
  const unusual: number[] = [];
  for (let row = 0; row < rows; row++) if (!isUsual(values, row * columns, (row + 1) * columns)) unusual.push(row);
  return unusual;
}

/** Rows that sum to 1 within rounding stay exactly as they are, so that ties survive. */
export async function fromScores(matrix: Matrix, origin: Origin): Promise<Probabilities> {
  const faults = new CellFaults(origin);
  const { columns } = matrix;
  let values = matrix.values;
  const scaled = { rows: 0, least: Infinity, most: 0 };
  for (const row of unusualRows(matrix)) {
    const scores = matrix.values.subarray(row * columns, (row + 1) * columns);
    const sum = rowDivisor(scores);
    if (Number.isNaN(sum)) {
      scores.forEach((score, k) => (score >= 0 && score < Infinity) || faults.add(row, k, score));
      if (scores.every((score) => score === 0)) faults.add(row, undefined, 0, 'every probability is 0');
    }
    if (Number.isNaN(sum) || sum === 1) continue;
    if (values === matrix.values) values = roomyCopy(values);
    for (let k = 0; k < columns; k++) values[row * columns + k] = scores[k] / sum;
    if (sum === 100) continue;
    [scaled.least, scaled.most] = [Math.min(scaled.least, sum), Math.max(scaled.most, sum)];
    scaled.rows++;
  }
  await faults.refuse(', with 0 if that is what it means');
  return { probabilities: { ...matrix, values }, findings: scaled.rows > 0 ? [normalised(scaled, matrix.rows)] : [] };
}

function normalised(figures: { rows: number; least: number; most: number }, allRows: number): Finding {
  const add = (a: typeof figures, b: typeof figures) => ({
    rows: a.rows + b.rows,
    least: Math.min(a.least, b.least),
    most: Math.max(a.most, b.most),
  });
  function say(scaled: typeof figures, rows: number) {
    const [least, most] = [scaled.least, scaled.most].map((sum) => Number(sum.toPrecision(3)));
    const text =
      `The scores of ${count(scaled.rows)} of ${plural(rows, 'row')} do not sum to 1 (their sums run from ${least} to ${most}), ` +
      `so each was divided by its sum. Check that no class is missing; if they are logits, use ${mention('logits')}.`;
    return warning('normalised', text);
  }
  return recountable({ figures, add, say }, allRows);
}

export async function fromLogits(matrix: Matrix, origin: Origin): Promise<Probabilities> {
  const faults = new CellFaults(origin);
  const { rows, columns } = matrix;
  const values = roomyCopy(matrix.values);
  const weights = new Float64Array(columns);
  for (let row = 0, start = 0; row < rows; row++, start += columns) {
    softmax(values, start, weights);
    if (!Number.isNaN(values[start])) continue;
    const logits = matrix.values.subarray(start, start + columns);
    logits.forEach((logit, k) => Number.isNaN(logit) && faults.add(row, k, NaN));
    if (!logits.some((logit) => logit > -Infinity)) faults.add(row, undefined, 0, 'every logit is -inf');
  }
  await faults.refuse(', with -inf if the class has no chance');
  return { probabilities: { values, rows, columns }, findings: [] };
}

/** Two classes from the logit of the one that `classOf` gives for each row, or its probability out of `scale`. */
export async function fromOneColumn(
  scores: Float64Array,
  scale: 'logit' | number,
  classOf: (row: number) => number,
  origin: Origin,
): Promise<Matrix> {
  const faults = new CellFaults(origin);
  const values = new Float64Array(2 * scores.length);
  scores.forEach((score, row) => {
    const p = scale === 'logit' ? 1 / (1 + Math.exp(-score)) : score / scale;
    if (!(p >= 0 && p <= 1)) faults.add(row, 0, score);
    values[2 * row + classOf(row)] = p;
    // Rounded, so that 1 - 0.7 ties with a 0.3 in another row, as it would in a file with both columns.
    values[2 * row + 1 - classOf(row)] = Math.round((1 - p) * 1e15) / 1e15;
  });
  await faults.refuse('');
  return { values, rows: scores.length, columns: 2 };
}
