import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { modelNames } from '../../engine/analyses/compare/models.js';
import { METHOD_NAMES } from '../../engine/conformal/methods/index.js';
import { Session } from '../../engine/runtime/session.js';
import { root } from '../support/needs.js';
import { analyse, codesOf, fairset, refusal, rowOf, sample, scratch } from '../support/run.js';
import { CLASSES, simulatedModels, withRows } from './simulated.js';

async function compare([source, ...others]: any[], options = {}): Promise<any> {
  const [first, ...rest] = [source, ...others].map((one) => (typeof one === 'string' ? { path: one } : one));
  return (await new Session().run({ analysis: 'compare', source: first, others: rest, options, folder: root })).report;
}
const [V1, V2] = ['v1', 'v2'].map((version) => sample(`review/${version}.csv`));
const flagged = ({ tables: { changes, classes } }) =>
  [...changes.rows, ...classes.rows].filter(({ outcome }) => ['worse', 'better', 'changed'].includes(outcome));
const withColumn = ({ name, columns }, column: string, cells: any[]) => ({
  name,
  columns: new Map([...columns, [column, cells]]),
});
const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;

describe('figures', () => {
  it('are those of an audit with the same folds, beside accuracy and log loss by their definitions', async () => {
    const models = simulatedModels({ rows: 500, seed: 1, models: 2 });
    const report = await compare(models, { method: 'mondrian' });
    const losses = [];
    for (const model of models) {
      const audit = await analyse('audit', model, { methods: 'mondrian', folds: 10 });
      const row = rowOf(report, 'models', { model: model.name });
      for (const name of ['coverage', 'size', 'sizeGap', 'coverageGap']) {
        expect(row[name].value).toBe(rowOf(audit, 'methods', { method: 'mondrian' })[name].value);
      }
      const chances = model.columns.get('label').map((label, i) => ({
        ofTruth: model.columns.get(`p_${label}`)[i],
        top: Math.max(...CLASSES.map((name) => model.columns.get(`p_${name}`)[i])),
      }));
      losses.push(chances.map(({ ofTruth }) => -Math.log(ofTruth)));
      expect(row.accuracy.value).toBeCloseTo(mean(chances.map(({ ofTruth, top }) => +(ofTruth === top))), 7);
      expect(row.logLoss.value).toBeCloseTo(mean(losses.at(-1)), 6);
    }
    const { change } = rowOf(report, 'changes', { measure: 'logLoss', group: '(all)' });
    expect(change.value).toBeCloseTo(mean(losses[1]) - mean(losses[0]), 6);
  });

  it('raise at most 8% false alarms between equally good models, whatever the method', async () => {
    const methods = METHOD_NAMES.filter((name) => name !== 'localized');
    let alarms = 0;
    for (let seed = 0; seed < 3 * methods.length; seed++) {
      const report = await compare(simulatedModels({ rows: 400, seed, models: 2 }), {
        method: methods[seed % methods.length],
      });
      alarms += +(flagged(report).length > 0);
    }
    expect(alarms / (3 * methods.length)).toBeLessThanOrEqual(0.08);
  }, 120_000);

  it('do not take the jump of a threshold among ties for a difference', async () => {
    let alarms = 0;
    for (let seed = 1; seed <= 25; seed++) {
      alarms += +(flagged(await compare(simulatedModels({ rows: 1500, seed, models: 2, steps: 12 }))).length > 0);
    }
    expect(alarms / 25).toBeLessThanOrEqual(0.08);
  }, 120_000);

  it('find a drop of under 4 points in the coverage of a group with 30% of 6,000 rows', async () => {
    const signal = (model, group) => (model === 1 && group === 'few' ? 1.15 : 1.5);
    const changes = [];
    for (let seed = 0; seed < 8; seed++) {
      const report = await compare(simulatedModels({ rows: 6000, seed, models: 2, signal }));
      changes.push(rowOf(report, 'changes', { measure: 'coverage', group: 'few' }));
    }
    expect(mean(changes.map(({ change }) => change.value))).toBeGreaterThan(-0.04);
    expect(changes.filter(({ outcome }) => outcome === 'worse').length).toBeGreaterThanOrEqual(7);
  }, 120_000);
});

describe('the answer', () => {
  const answerTo = async (signals: number[]) =>
    (await compare(simulatedModels({ rows: 1500, seed: 3, models: signals.length, signal: (m) => signals[m] }))).answer;

  it.each([
    [[1.5, 1.5], /cannot tell whether m2 is better or worse than m1/, /other grounds/],
    [[1.5, 2], /^m2 is better than m1 in accuracy/, /^Choose m2\.$/],
    [[2, 1.5], /^m2 is worse than m1/, /^Keep m1\.$/],
    [[1.2, 1.7, 2.2], /^m3 is better than m1/, /^Choose m3\.$/],
    [[1.2, 2, 2], /^m2 is better than m1.* m3 is better than m1/, /^Choose among m2 and m3/],
  ])('to models of strengths %j', async (signals, headline, action) => {
    expect(await answerTo(signals)).toMatchObject({
      headline: expect.stringMatching(headline),
      action: expect.stringMatching(action),
    });
  });

  it('names a harm beside the gains, to a gap or to one class, and then chooses no model', async () => {
    const { answer } = await compare([V1, V2]);
    expect([answer.headline, answer.action]).toEqual([
      expect.stringMatching(/better.*but worse in size gap/),
      expect.stringMatching(/^No model/),
    ]);
    const other = await compare([V1, path.join(root, 'test/fixtures/cases/one-class-worse.csv')]);
    expect(other.answer.headline).toContain('worse in coverage (for the class "650_to_849")');
  });
});

describe('cases', () => {
  const ids = Array.from({ length: 200 }, (_, row) => row);
  const [first, second] = simulatedModels({ rows: 200, seed: 2, models: 2 });
  const [one, other] = [first, second].map((model) => withColumn(model, 'id', ids));

  it('are matched by their identifier, even one that numbers the rows of one file', async () => {
    const [ordered, reversed] = [
      await compare([first, second]),
      await compare([one, withRows(other, ids.toReversed())]),
    ];
    expect([reversed.tables, reversed.options.key, ordered.options.key]).toEqual([ordered.tables, 'id', '']);
  });

  it.each([
    [
      /disagree on the label of 1\d\d cases, first at row \d.*matched by order/,
      [first, withRows(second, ids.toReversed())],
    ],
    [
      /disagree on the group.*matched by "id"/,
      [
        one,
        withColumn(
          other,
          'group',
          ids.map((id) => (id % 2 ? 'few' : 'many')),
        ),
      ],
    ],
    [/m1 has 200 rows and m2 has 199/, [first, withRows(second, ids.slice(1))]],
    [/m2 lacks 1 case of m1, such as id = "0"/, [one, withRows(other, ids.slice(1))]],
    [/m1 lacks 1 case of m2/, [withRows(one, ids.slice(1)), other]],
    [/two models or more/, [one]],
  ])('are refused: %s', async (message, models) => {
    expect((await refusal(compare(models))).message).toMatch(message);
  });

  it('leave out the rows that any model was trained on', async () => {
    const report = await compare([
      first,
      withColumn(
        second,
        'split',
        ids.map((id) => (id < 50 ? 'train' : 'test')),
      ),
    ]);
    expect(report.tables.groups.rows.reduce((total, { n }) => total + n, 0)).toBe(2 * 150);
    expect(codesOf(report)).toContain('training-rows');
  });
});

it.each([
  [
    ['/a/v1.csv', '/a/v2.csv.gz'],
    ['v1', 'v2'],
  ],
  [
    ['/r/a/p.csv', '/r/b/p.csv', '/r/c/q.csv'],
    ['a/p', 'b/p', 'q'],
  ],
  [
    ['/a/m.v1.csv', '/a/m.v2.csv'],
    ['m.v1.csv', 'm.v2.csv'],
  ],
  [
    ['/r/a/test/p.csv', '/r/b/test/p.csv'],
    ['a/test/p', 'b/test/p'],
  ],
  [
    ['/a/p.csv', '/a/p.csv'],
    ['p 1', 'p 2'],
  ],
])('names the models of %j', (paths, names) => expect(modelNames(paths)).toEqual(names));

it('saves a report that verifies, from files whose columns are named differently', () => {
  const head = (file: string) => readFileSync(file, 'utf8').split('\n').slice(0, 400).join('\n');
  const cwd = scratch({ 'a.csv': head(V1), 'b.csv': head(V2).replaceAll('p_', 'prob_') });
  expect(fairset('compare a.csv b.csv --out r.fairset.json'.split(' '), { cwd }).stderr).toBe('');
  expect(fairset(['verify', 'r.fairset.json'], { cwd }).stdout).toMatch(/^All agree/);
});

it('gives no credit for the coverage of sets that hold every label', async () => {
  const [good, other] = simulatedModels({
    rows: 1500,
    seed: 1,
    models: 2,
    signal: (_, group) => (group === 'few' ? 0.5 : 2),
  });
  const columns = CLASSES.map((name) => other.columns.get(`p_${name}`));
  const tops = Array.from(columns[0], (_, row) => Math.max(...columns.map((column) => column[row])));
  const certain = CLASSES.reduce(
    (model, name, k) =>
      withColumn(
        model,
        `p_${name}`,
        tops.map((top, row) => +(columns[k][row] === top)),
      ),
    other,
  );
  const [forward, backward] = [await compare([good, certain]), await compare([certain, good])];
  expect(rowOf(forward, 'models', { model: 'm2' }).size.value).toBe(4);
  expect([forward.answer.action, backward.answer.action]).toEqual(['Keep m1.', 'Choose m1.']);
  expect(codesOf(forward)).toContain('full-sets');
});
