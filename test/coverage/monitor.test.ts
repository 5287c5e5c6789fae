import { describe, expect, it } from 'vitest';
import { aciBound, adapt, ScorePool } from '../../engine/conformal/monitor/aci.js';
import { coverageTest } from '../../engine/conformal/monitor/windows.js';
import { threshold } from '../../engine/conformal/threshold.js';
import { analyse, codesOf, refusal, rowOf, sample } from '../support/run.js';
import { average, csv, generator, numbers, regression, times } from './support.js';

const missRate = (scores: Float64Array, thresholds: Float64Array) =>
  average(scores.map((score, i) => +(score > thresholds[i])));

describe('ACI', () => {
  const pool = () => new ScorePool(numbers(...times(999, (i) => i)));

  it('matches the worked example', () => {
    const { levels } = adapt(pool(), numbers(0, 1e6, 1e6, 0, 0), 0.1, 0.05);
    expect([...levels]).toEqual([0.1, 0.105, 0.06, 0.015, 0.02].map((level) => expect.closeTo(level, 12)));
  });

  it('follows a shift that the fixed threshold does not', () => {
    const { normal } = generator(1);
    const known = numbers(...times(500, () => Math.abs(normal())));
    const scores = numbers(...times(4000, (i) => Math.abs(normal()) * (i < 2000 ? 1 : 1.5)));
    expect(missRate(scores, adapt(new ScorePool(known), scores, 0.1, 0.01).thresholds)).toBeCloseTo(0.102, 2);
    expect(missRate(scores.subarray(2000), new Float64Array(2000).fill(threshold(known, 0.1)))).toBeCloseTo(0.27, 1);
  });

  it.each([1e6, -1e6])('keeps its bound when every score is %s, which needs α unclipped', (score) => {
    const scores = new Float64Array(5000).fill(score);
    expect(Math.abs(missRate(scores, adapt(pool(), scores, 0.1, 0.01).thresholds) - 0.1)).toBeLessThanOrEqual(
      aciBound(0.1, 0.01, 5000),
    );
  });

  it.each([5, 20, 60])('a pool of the latest 20, started with %s scores, equals sorting them afresh', (start) => {
    const { uniform } = generator(start);
    const all = numbers(...times(200, () => Math.floor(12 * uniform())));
    const { levels, thresholds } = adapt(new ScorePool(all.subarray(0, start), 20), all.subarray(start), 0.2, 0.05);
    expect(thresholds).toEqual(
      levels.map((level, i) => threshold(all.subarray(Math.max(0, start + i - 20), start + i), level)),
    );
  });
});

it('false alarms stay under 5% over the horizon, even from 100 calibration rows', () => {
  const { uniform } = generator(1);
  const test = coverageTest({ n: 100, mean: 0.91 }, 200);
  expect(test.p(165 / 200)).toBeCloseTo(0.0337, 4);
  const alarmed = times(1500, () => {
    const coverage = threshold(numbers(...times(100, uniform)), 0.1);
    return +times(12, () => test.p(average(times(200, () => +(uniform() <= coverage))))).some((p) => p <= 0.05 / 12);
  });
  expect([average(alarmed) > 0, average(alarmed) < 0.05]).toEqual([true, true]);
});

it('on the flights sample it raises an alarm by June, and ACI ends within a point of 90%', async () => {
  const report = await analyse('monitor', sample('flights_drift.csv'), { calibrateUntil: '2013-03-01' });
  expect(report.tables.alarms.rows[0].firstAlarm < '2013-07').toBe(true);
  expect(report.tables.windows.rows[0].from).toBe('2013-03-01');
  expect(Math.abs(rowOf(report, 'methods', { method: 'aci' }).coverage.value - 0.9)).toBeLessThan(0.01);
  expect(rowOf(report, 'methods', { method: 'static' }).coverage.high).toBeLessThan(0.88);
});

describe('on intervals', () => {
  const dated = (rows: object[]) =>
    rows.map((row, i) => ({ ...row, when: new Date(Date.UTC(2024, 0, 1, i)).toISOString() }));
  const drifting = dated(regression(9000, 1, ({ group }, i) => (group === 'c' && i > 6000 ? 2 : 1)));
  const alarmsOf = (report: any) =>
    Object.fromEntries(report.tables.alarms.rows.map(({ group, alarms }) => [group, alarms]));

  it('finds the one group that drifts, after it does, and ACI mends that group', async () => {
    const report = await analyse('monitor', csv(drifting));
    expect(alarmsOf(report)).toMatchObject({ a: 0, b: 0 });
    expect(rowOf(report, 'alarms', { group: 'c' }).firstAlarm).toMatch(/^2024-(09|10)/);
    expect(rowOf(report, 'groups', { method: 'aci', group: 'c' }).coverage.value).toBeGreaterThan(0.89);
  });

  it('is quiet with no drift, and tells a standing gap from drift', async () => {
    expect((await analyse('monitor', csv(dated(regression(6000, 2))))).verdict).toMatch(/^No alarm in \d+ windows/);
    const unequal = csv(dated(regression(6000, 2, ({ group }) => (group === 'c' ? 2 : 1))));
    const shared = await analyse('monitor', unequal);
    expect([codesOf(shared).includes('standing-gap'), shared.verdict]).toEqual([
      true,
      expect.stringMatching(/^No alarm.*all along.*group = c/),
    ]);
    expect(alarmsOf(await analyse('monitor', unequal, { against: 'target' })).c).toBeGreaterThan(0);
    expect(alarmsOf(await analyse('monitor', unequal, { perGroup: true }))).toEqual({ '(all)': 0, a: 0, b: 0, c: 0 });
  });

  it('takes blank columns of sets and counts for none, as the rerun of an older report gives them', async () => {
    const blank = await analyse('monitor', csv(drifting.slice(0, 600)), { sets: '', count: '', weight: '' });
    expect(blank.tables.methods.columns.size.title).toBe('Width');
  });

  it('puts rows in time order', async () => {
    const reversed = await analyse('monitor', csv(drifting.toReversed()));
    expect(reversed.tables.windows).toEqual((await analyse('monitor', csv(drifting))).tables.windows);
    expect(codesOf(reversed)).toContain('sorted-by-time');
  });

  it("with no time it takes the file's order, and counts the rows that have no label", async () => {
    const report = await analyse(
      'monitor',
      csv(regression(2000, 1).map((row, i) => ({ ...row, y: i % 2 ? row.y : '' }))),
    );
    expect(codesOf(report)).toEqual(expect.arrayContaining(['no-time', 'partly-labelled']));
    expect(rowOf(report, 'windows', { window: 2 })).toMatchObject({ from: 'row 802', to: 'row 1,200', labelled: 0.5 });
  });

  it('says so when no window is full', async () => {
    expect((await analyse('monitor', csv(drifting.slice(0, 100)))).verdict).toMatch(/nothing was tested/);
  });

  const few = drifting.slice(0, 300);
  it.each([
    ['bad-time', few, { calibrateUntil: 'spring' }],
    ['bad-time', few, { calibrateUntil: '02/01/2024' }],
    ['too-few-rows', few, { calibrateUntil: '2030-01-01' }],
    ['too-few-rows', few, { calibrateUntil: '2020-01-01' }],
    ['ambiguous-date', few.map((row, i) => ({ ...row, when: `0${1 + (i % 9)}/03/2024` })), {}],
    ['ambiguous-role', few.map((row: any) => ({ ...row, labelled_on: row.when })), {}],
  ])('refuses with %s', async (code, rows, options) => {
    expect(await refusal(analyse('monitor', csv(rows), options))).toMatchObject({ code });
  });
});

it("counts a window's people, whose rows miss together", async () => {
  const rows = regression(1500, 3).flatMap(({ y }, person) =>
    times(10, () => ({ patient_id: person, y, prediction: 0 })),
  );
  const [people, blind] = await Promise.all(
    [{}, { unit: '' }].map((options) => analyse('monitor', csv(rows), options)),
  );
  expect([people.verdict, blind.verdict]).toEqual([
    expect.stringMatching(/^No alarm/),
    expect.stringMatching(/^Coverage did not hold/),
  ]);
});
