import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { recorded } from '../peers/recorded.js';
import { describeWith, root } from '../support/needs.js';
import { analyse, codesOf, refusal, rowOf, sample } from '../support/run.js';

const parity = (columns: Record<string, unknown[]>, options = {}) =>
  analyse('parity', { name: 'frame', columns: new Map(Object.entries(columns)) }, options);
const figure = (report: any, group: string, measure: string) => rowOf(report, 'groups', { group })[measure];
const times = <Value>(length: number, each: (row: number) => Value) => Array.from({ length }, (_, row) => each(row));

function agreesWithPeers(runs: any[]) {
  it.each(runs)('$file with $options', async ({ file, options, groups, gaps, ratio, ends }) => {
    const report = await analyse('parity', path.join(root, file), { ...options, minGroup: 2 });
    for (const [group, figures] of Object.entries<any>(groups)) {
      for (const [measure, value] of Object.entries<number>(figures))
        expect(figure(report, group, measure).value).toBeCloseTo(value, 5);
    }
    for (const [measure, value] of Object.entries<number>(gaps))
      expect(rowOf(report, 'gaps', { measure }).gap.value).toBeCloseTo(value, 5);
    expect(report.tables.impact.rows[0].ratio.value).toBeCloseTo(ratio, 5);
    for (const [group, lows] of Object.entries<any>(ends?.[0] ?? {})) {
      for (const measure of Object.keys(lows)) {
        const { low, high } = figure(report, group, measure);
        expect(Math.abs((high - low) / (ends[1][group][measure] - lows[measure]) - 1)).toBeLessThan(0.12);
      }
    }
  });
}

const { runs } = recorded('parity');
describe("Fairlearn's and scikit-learn's figures", () =>
  agreesWithPeers(runs.filter(({ file }) => file.startsWith('samples'))));
describeWith(['sharedData'], 'the same on COMPAS and on crashes', () =>
  agreesWithPeers(runs.filter(({ file }) => !file.startsWith('samples'))),
);

describe('where the decisions come from', () => {
  const rows = 200;
  const sex = times(rows, (row) => (row % 2 ? 'f' : 'm'));
  const prob = times(rows, (row) => (row % 100) / 100 + 0.005);
  const y = times(rows, (row) => +((row * 37) % 100 < row % 100));
  const decided = (threshold: number) => prob.map((p) => +(p >= threshold));

  it('a column gives what its threshold gives, with or without the probabilities', async () => {
    const byThreshold = await parity({ sex, y, prob }, { threshold: 0.3 });
    expect((await parity({ sex, y, prob, pred: decided(0.3) })).tables.groups).toEqual(byThreshold.tables.groups);
    const alone = await parity(
      { sex, y, offer: decided(0.3).map((flag) => (flag ? 'Yes' : 'No')) },
      { decision: 'offer' },
    );
    expect(Object.keys(alone.tables.groups.columns)).not.toContain('auc');
    for (const measure of ['selectionRate', 'falsePositiveRate', 'precision'])
      expect(figure(alone, 'f', measure)).toEqual(figure(byThreshold, 'f', measure));
  });

  it('a threshold overrides a column that was only inferred, and conflicts with one that was named', async () => {
    const columns = { sex, y, prob, pred: decided(0.3) };
    expect(figure(await parity(columns, { threshold: 0.8 }), 'f', 'selectionRate').value).toBe(0.2);
    expect((await refusal(parity(columns, { threshold: 0.8, decision: 'pred' }))).code).toBe('conflicting-options');
  });

  it('needs no truth for selection rates and the four-fifths rule', async () => {
    const report = await parity({ sex, hired: times(rows, (row) => (row % 2 ? row < 40 : row < 160)) });
    expect(rowOf(report, 'impact', { decision: 'true' })).toMatchObject({
      ratio: { value: 0.25 },
      fourFifths: 'under',
      lower: 'f',
    });
    expect(report.tables.gaps.rows.map(({ measure }) => measure)).toEqual(['selectionRate']);
  });

  it.each([{}, { decision: 'score' }, { label: 'label_value', probabilities: 'score' }])(
    'reads scores of 0 and 1 as decisions under %j, and reruns',
    async (options) => {
      const file = path.join(root, 'test/fixtures/cases/decisions-only.csv');
      const report = await analyse('parity', file, options);
      expect(report.options).toMatchObject({ decision: 'score', label: 'label_value', positive: '1', group: ['sex'] });
      expect(await analyse('parity', file, report.options)).toEqual(report);
    },
  );

  it('needs no truth for a threshold on a score, and reruns', async () => {
    const columns = { sex, points: prob.map((p) => 1000 * p) };
    const report = await parity(columns, { probabilities: 'points', outOf: 1000, threshold: 0.8 });
    expect(figure(report, 'f', 'selectionRate').value).toBe(0.2);
    expect(await parity(columns, report.options)).toEqual(report);
    expect((await parity({ sex, prob }, { threshold: 0.8 })).tables).toEqual(report.tables);
    expect((await refusal(parity({ sex, prob }))).question.option).toBe('label');
  });

  it('leaves out training rows, and uses all the others', async () => {
    const split = times(rows, (row) => ['train', 'cal', 'test', 'test'][(row >> 1) % 4]);
    expect(figure(await parity({ sex, y, prob, split }), 'f', 'n')).toBe(75);
  });

  it('refuses a blank decision, an unknown class, and decisions under other names', async () => {
    const codeOf = async (columns, options = {}) => (await refusal(parity({ sex, y, ...columns }, options))).code;
    expect(await codeOf({ decision: [...decided(0.5).slice(1), ''] })).toBe('bad-decision');
    expect(await codeOf({ prob }, { positive: 'maybe' })).toBe('unknown-class');
    expect(await codeOf({ decision: decided(0.5).map((flag) => (flag ? 'accept' : 'reject')) })).toBe('other-classes');
  });

  it('says so when the likeliest class is always the same', async () => {
    expect(codesOf(await parity({ sex, y, prob: prob.map((p) => p / 3) }))).toContain('one-sided-decisions');
  });
});

it('gives accuracy, recall by class and calibration for many classes, and one against the rest if asked', async () => {
  const report = await analyse('parity', sample('wages.csv'), { group: 'parttime' });
  expect(report.tables.gaps.rows.map(({ measure }) => measure)).toEqual(['accuracy', 'calibrationError']);
  const recall = rowOf(report, 'classes', { class: 'under_200', group: 'yes' }).recall;
  const one = await analyse('parity', sample('wages.csv'), { group: 'parttime', positive: 'under_200' });
  expect(figure(one, 'yes', 'truePositiveRate')).toEqual(recall);
  expect((await refusal(analyse('parity', sample('wages.csv'), { group: 'parttime', threshold: 0.3 }))).code).toBe(
    'bad-option',
  );
});

it('has the gaps in use among those across thresholds', async () => {
  const report = await analyse('parity', sample('insurance.csv'), { group: 'gender', threshold: 0.25 });
  expect(rowOf(report, 'thresholds', { threshold: 0.25 }).falsePositiveRate).toEqual(
    rowOf(report, 'gaps', { measure: 'falsePositiveRate' }).gap,
  );
});

it('names a group that is too small for the gaps, if it is plainly treated otherwise', async () => {
  const group = times(420, (row) => (row < 20 ? 'few' : 'ab'[row % 2]));
  const report = await parity({ group, hired: times(420, (row) => row >= 20 && row % 10 < 6) });
  expect(report.answer.headline).toContain('than for group = few');
  expect(codesOf(report)).toContain('outlying-group');
});
