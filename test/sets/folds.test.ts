import { beforeAll, describe, expect, it } from 'vitest';
import { METHOD_NAMES, METHODS } from '../../engine/conformal/methods/index.js';
import { foldSplits } from '../../engine/conformal/split.js';
import { range } from '../../engine/stats/arrays.js';
import { describeWith, sharedData } from '../support/needs.js';
import { analyse, codesOf, refusal, rowOf, sample } from '../support/run.js';
import { asSource, average, experimentOn, seeds, setsOf, simulate } from './simulate.js';

const small = simulate({ rows: 600, classes: 5, groups: 2 });

it('tests every row once, and keeps people whole', () => {
  const units = range(103).map((row) => Math.floor(row / 3));
  const splits = foldSplits(range(103), 5, 1, units);
  expect(splits.flatMap(({ test }) => [...test]).sort((a, b) => a - b)).toEqual([...range(103)]);
  for (const { calibration, test } of splits) {
    const people = [...calibration, ...new Set(test.map((row) => 3 * units[row]))].map((row) => units[row]);
    expect(people.sort((a, b) => a - b)).toEqual([...range(35)]);
  }
});

it("gives a row the set of the other folds' threshold, and stores that of all rows", () => {
  const scoreOf = (row: number, label = small.labels[row]) => 1 - small.probabilities.values[5 * row + label];
  const thresholdOf = (rows: Int32Array) =>
    Array.from(rows, (row) => scoreOf(row)).sort((a, b) => a - b)[Math.ceil(0.9 * (rows.length + 1)) - 1];
  const experiment = experimentOn(small, { folds: 4, empty: 'keep' });
  const sets = setsOf(experiment, 'marginal');
  for (const { calibration, test } of foldSplits(range(600), 4, 0)) {
    const threshold = thresholdOf(calibration);
    for (const row of test)
      expect(sets[row].toSorted()).toEqual([0, 1, 2, 3, 4].filter((k) => scoreOf(row, k) <= threshold));
  }
  expect(experiment.fit('marginal').fitted.threshold).toBe(thresholdOf(range(600)));
});

it('keeps tuning, calibration and test rows apart, in each fold and in the stored fit', () => {
  for (const tune of [undefined, 'size']) {
    const fit = experimentOn(small, { folds: 3, tune }).fit('equal-size');
    const tests = [[], ...foldSplits(range(600), 3, 0).map(({ test }) => test)];
    [fit, ...fit.folds!].forEach(({ training: { tuning, calibration } }, f) => {
      expect(tuning.index.length).toBeGreaterThan(100);
      expect([...tuning.index, ...calibration.index, ...tests[f]].sort((a, b) => a - b)).toEqual([...range(600)]);
    });
  }
});

describe('over simulated studies of alike groups', () => {
  const methods = METHOD_NAMES.filter((name) => METHODS[name].covers !== 'nothing' && !METHODS[name].needsFeatures);
  function run(seed: number) {
    const data = simulate({ rows: 400, classes: 4, groups: 1, seed });
    const experiment = experimentOn(
      { ...data, groups: range(400).map((row) => row % 2), groupCount: 2 },
      { folds: 5, seed },
    );
    return experiment.measure(methods.map((name) => experiment.fit(name)));
  }
  let runs;
  beforeAll(() => void (runs = seeds(400).map(run)), 120_000);

  it.each(methods)('%s keeps its coverage, and seldom finds a gap', (method) => {
    const own = runs.map((run) => run[methods.indexOf(method)]);
    expect(average(own.map(({ coverage }) => coverage!.value))).toBeGreaterThan(0.895);
    for (const gap of ['sizeGap', 'coverageGap']) {
      expect(average(own.map((measured) => +(measured[gap].gap.low > 0))), gap).toBeLessThanOrEqual(0.08);
    }
  });
});

describe('the default', () => {
  const audit = (data, more = {}, options = {}) =>
    analyse('audit', asSource(data, more), { methods: 'marginal', ...options });
  const large = simulate({ rows: 2000, classes: 3, groups: 2 });

  it('is folds under 2,000 rows that have no split, and for rows that all calibrate', async () => {
    const report = await audit(small);
    expect([report.options.folds, report.calibration.folds]).toEqual([10, 10]);
    expect(report.tables.groups.rows[0].n + report.tables.groups.rows[1].n).toBe(600);
    const marked = await audit(large, { split: () => 'calibration' });
    expect(codesOf(marked)).toContain('folds');
    expect(codesOf(marked)).not.toContain('random-split');
  });

  it('is one split otherwise', async () => {
    expect((await audit(large)).options.folds).toBe(1);
    expect((await audit(small, { split: (row) => (row % 2 ? 'test' : 'calibration') })).options.folds).toBe(1);
    expect(codesOf(await audit(small, {}, { folds: 1 }))).not.toContain('folds');
  });
});

it('serves intervals, and is refused where it cannot', async () => {
  const report = await analyse('intervals', sample('earnings_intervals.csv'), {
    group: 'gender',
    folds: 5,
    methods: 'cqr',
  });
  expect(report.tables.groups.rows[0].n + report.tables.groups.rows[1].n).toBe(12_000);
  expect(rowOf(report, 'methods', {}).coverage.value).toBeCloseTo(0.9, 2);
  expect((await refusal(analyse('intervals', sample('synthetic_folds.csv'), { folds: 5 }))).message).toContain(
    'out of fold',
  );
  const few = asSource(simulate({ rows: 30, classes: 3 }));
  expect((await refusal(analyse('audit', few, { folds: 50 }))).code).toBe('too-few-rows');
});

describeWith(['sharedData'], 'on a small real study', () => {
  it("the gap's interval is at least a quarter narrower than with one split", async () => {
    const reach = async (options) => {
      const report = await analyse('audit', `${sharedData}/relapse.csv`, {
        group: 'menopause',
        methods: 'marginal',
        ...options,
      });
      const { high, value } = rowOf(report, 'methods', {}).sizeGap;
      return high - value;
    };
    expect(await reach({})).toBeLessThan(0.75 * (await reach({ folds: 1 })));
  });
});
