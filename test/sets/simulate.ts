import { predictions } from '../../bench/workloads.mjs';
import { SetExperiment } from '../../engine/conformal/sets/experiment.js';
import { Scorer } from '../../engine/conformal/apply/scorer.js';

/** A simulated classifier's rows. `decimals` rounds the probabilities, which makes ties. */
export function simulate({ decimals, ...shape }: any) {
  const { rows, classes, groups: groupCount = 4 } = shape;
  const values = new Float64Array(rows * classes);
  const [labels, groups] = [new Int32Array(rows), new Int32Array(rows)];
  for (const { row, group, label, p } of predictions(shape)) {
    values.set(decimals ? p.map((x) => Number(x.toFixed(decimals)) || 10 ** -decimals) : p, row * classes);
    [labels[row], groups[row]] = [label, group];
  }
  return { probabilities: { values, rows, columns: classes }, labels, groups, groupCount };
}

export const specOf = (name = 'hinge', more = {}): any => ({
  name,
  temperature: 1,
  penalty: name === 'saps' ? 0.2 : 0.01,
  freeRanks: 2,
  ...more,
});

export function experimentOn(data: any, { score = 'hinge', ...settings }: any = {}) {
  const defaults = { alpha: 0.1, seed: 0, empty: 'fill', minGroup: 30, clusters: 2, strength: 1 };
  return new SetExperiment(data, {
    ...defaults,
    ...settings,
    score: typeof score === 'string' ? specOf(score) : score,
  });
}

export const scorerOf = (rows: number[][], spec = specOf()) =>
  new Scorer({ values: Float64Array.from(rows.flat()), rows: rows.length, columns: rows[0].length }, spec, 0);

/** The same rows as CSV text, for `analyse`. `more` adds columns. */
export function asSource({ probabilities, labels, groups }: any, more: Record<string, (row: number) => unknown> = {}) {
  const { values, rows, columns } = probabilities;
  const header = ['group', 'label', ...Object.keys(more), ...Array.from({ length: columns }, (_, k) => `p_c${k}`)];
  const lines = Array.from({ length: rows }, (_, row) => [
    `g${groups[row]}`,
    `c${labels[row]}`,
    ...Object.values(more).map((cell) => cell(row)),
    ...values.subarray(row * columns, (row + 1) * columns),
  ]);
  return { name: 'simulated.csv', text: [header, ...lines].join('\n') };
}

export const average = (values: ArrayLike<number>) => Array.from(values).reduce((a, b) => a + b, 0) / values.length;
export const seeds = (count: number) => Array.from({ length: count }, (_, i) => i + 1);

/** A method's sets for the test rows. */
export const setsOf = (experiment, method: string): number[][] =>
  experiment.count([experiment.fit(method)], { list: true })[0].members;
