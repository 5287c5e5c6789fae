import { expect, it } from 'vitest';
import { splitsInTime } from '../../engine/conformal/later.js';
import { range } from '../../engine/stats/arrays.js';
import { seededRandom } from '../../engine/stats/random.js';
import { csvOf } from '../support/rows.js';
import { analyse, codesOf, rowOf, sample } from '../support/run.js';
import { asSource, average, seeds, simulate } from './simulate.js';

const dayOf = (row: number) => new Date(Date.UTC(2024, 0, 1 + Math.floor(row / 10))).toISOString().slice(0, 10);

it('calibrates only on earlier rows, and never parts rows of one time', () => {
  const times = Float64Array.from(range(1000), (row) => (row * 7) % 9);
  const splits = splitsInTime(range(1000), times, { alpha: 0.1, seed: 0 });
  expect(splits.map(({ from }) => from)).toEqual([1, 3, 5, 7]);
  for (const { from, split } of splits) {
    expect([...split.calibration]).toEqual([...range(1000)].filter((row) => times[row] < from));
    expect([...split.test]).toEqual([...range(1000)].filter((row) => times[row] >= from));
  }
});

it('the verdict and the advice say that the flights drift', async () => {
  const report = await analyse('audit', sample('flights_drift.csv'), { group: 'origin', methods: 'marginal' });
  expect(rowOf(report, 'methods', {}).coverage.value).toBeCloseTo(0.9, 1.7);
  // By a plain sort and count of the file.
  expect(rowOf(report, 'later', { from: '2013-03-16' }).coverage.value).toBeCloseTo(0.8675, 2.7);
  expect(report.verdict).toContain('before 2013-03-16');
  expect(report.recommendation.text).toContain('recalibrate on recent rows');
  const undated = await analyse('audit', sample('flights_drift.csv'), {
    group: 'origin',
    methods: 'marginal',
    time: '',
  });
  expect(undated.tables.later).toBeUndefined();
});

it('rows that do not drift are seldom said to', async () => {
  const alarms = [];
  for (const seed of seeds(60)) {
    const source = asSource(simulate({ rows: 800, classes: 3, groups: 2, seed }), { date: dayOf });
    const codes = codesOf(await analyse('audit', source, { group: 'group', methods: 'marginal', folds: 1, seed }));
    expect(codes.filter((code) => code.endsWith('drift'))).toHaveLength(1);
    alarms.push(+codes.includes('drift'));
  }
  expect(average(alarms)).toBeLessThanOrEqual(0.08);
});

it('intervals whose errors grow are said to drift', async () => {
  const random = seededRandom(1, 'errors');
  const rows = Array.from(range(3000), (row) => ({
    date: dayOf(row),
    y: (random() - 0.5) * (1 + row / 2000),
    prediction: 0,
  }));
  const report = await analyse('intervals', { name: 'y.csv', text: csvOf(rows) });
  expect(codesOf(report)).toContain('drift');
  expect(report.verdict).toContain('drift');
});
