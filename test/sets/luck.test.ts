// The luck of calibration: alike groups are seldom called unlike, whatever the method, and the luck has its true size.
import { describe, expect, it } from 'vitest';
import { generator } from '../../bench/workloads.mjs';
import { isReal } from '../../engine/core/estimate.js';
import { IntervalExperiment } from '../../engine/conformal/intervals/experiment.js';
import { METHOD_NAMES, METHODS } from '../../engine/conformal/methods/index.js';
import { average, experimentOn, seeds, simulate } from './simulate.js';

const withFeature = (data) => ({
  ...data,
  features: () => ({
    values: data.probabilities.values.filter((_, i) => i % data.probabilities.columns === 0),
    rows: data.groups.length,
    columns: 1,
  }),
});

/** The share of files in which each method's two gaps are called real. */
function alarmRates(files: any[][]): Record<string, number> {
  const rates = files[0].flatMap(({ name }, m) =>
    ['sizeGap', 'coverageGap'].map((gap) => [
      `${name} ${gap}`,
      average(files.map((file) => +isReal(file[m][gap]?.gap))),
    ]),
  );
  return Object.fromEntries(rates);
}
const above = (rates: Record<string, number>, limit: number) =>
  Object.entries(rates).filter(([, rate]) => rate > limit);

describe('sets of alike groups show a gap in at most 8% of files', () => {
  it.each([
    ['two groups', { rows: 500, classes: 5, groups: 2 }, {}, 150],
    ['tied probabilities', { rows: 1000, classes: 4, groups: 2, decimals: 1 }, {}, 400],
    ['twelve groups, some small', { rows: 2000, classes: 8, groups: 12 }, { score: 'aps' }, 100],
    ['unequal weights', { rows: 2000, classes: 4, groups: 3, weighted: true }, {}, 400],
    ['folds', { rows: 400, classes: 3, groups: 2 }, { folds: 5 }, 100],
  ])('%s', (_, shape: any, settings, files) => {
    const measured = seeds(files).map((seed) => {
      const { normal } = generator(1000 + seed);
      const weights = shape.weighted && Float64Array.from({ length: shape.rows }, () => Math.exp(normal()));
      const experiment = experimentOn(
        { ...withFeature(simulate({ ...shape, alike: true, seed })), weights },
        { seed, ...settings },
      );
      // localized compares every row with every other, and adaptive-level searches for its price.
      const names = METHOD_NAMES.filter(
        (name) => shape.rows === 500 || !['localized', 'adaptive-level'].includes(name),
      );
      return experiment.measure(
        names.filter((name) => !(weights && METHODS[name].unweighted)).map((name) => experiment.fit(name)),
      );
    });
    expect(above(alarmRates(measured), 0.08)).toEqual([]);
  });
});

function regression(seed: number, { rows, groups, noise, widen = 0 }: any, settings = {}) {
  const { normal } = generator(seed);
  const codes = Int32Array.from({ length: rows }, (_, row) => row % groups);
  const truth = Float64Array.from(codes, (group) => noise(normal() * (1 + widen * group)));
  const at = (value: number) => new Float64Array(rows).fill(value);
  const data = {
    groups: codes,
    groupCount: groups,
    truth,
    point: { lower: at(0), upper: at(0) },
    quantiles: { lower: at(-1), upper: at(1) },
  };
  const experiment = new IntervalExperiment(data, { alpha: 0.1, seed, minGroup: 30, ...settings });
  return experiment.measure(
    (['split', 'split-mondrian', 'cqr', 'cqr-mondrian'] as const).map((name) => experiment.fit(name)),
  );
}

describe('intervals of alike groups show a gap in at most 8% of files', () => {
  // 90% of the rounded errors are within 2, so that the threshold is a toss-up between 2 and 3.
  const whole = (z: number) => Math.round(1.52 * z);
  it.each([
    ['smooth outcomes', { rows: 1000, groups: 2, noise: (z) => z }, 300],
    ['whole numbers', { rows: 2000, groups: 2, noise: whole }, 300],
    ['whole numbers in forty groups', { rows: 8000, groups: 40, noise: whole }, 60],
    ['heavy tails in small groups', { rows: 1000, groups: 10, noise: (z) => z ** 3 }, 200],
  ])('%s', (_, shape, files) => {
    expect(above(alarmRates(seeds(files).map((seed) => regression(seed, shape))), 0.08)).toEqual([]);
  });
});

it('still finds a group whose errors are half as large again', () => {
  const files = seeds(40).map((seed) => regression(seed, { rows: 2000, groups: 2, noise: (z) => z, widen: 0.5 }));
  expect(alarmRates(files)['split-mondrian sizeGap']).toBeGreaterThan(0.9);
});

it.each([[5], [40]])('luck is about the spread that fresh calibration rows give, with %i classes', (classes) => {
  const data = simulate({ rows: 30_000, classes, groups: 3 });
  const rows = (from: number, length: number) => Int32Array.from({ length }, (_, i) => from + i);
  const first = experimentOn(data);
  const names = ['marginal', 'guarded', 'class-conditional', 'mondrian', 'equal-size'] as const;
  const draws = seeds(14).map((draw) => {
    const split = { test: rows(0, 2000), tuning: rows(2000 * draw, 600), calibration: rows(2000 * draw + 600, 1400) };
    const experiment = first.redo(first.settings, split);
    return experiment.measure(
      names.map((name) => experiment.fit(name)),
      { lucky: true },
    );
  });
  names.forEach((name, m) => {
    for (const figure of ['size', 'coverage']) {
      const values = draws.map((draw) => draw[m][figure].value);
      const spread = Math.sqrt(average(values.map((value) => (value - average(values)) ** 2)));
      const ratio = average(draws.map((draw) => draw[m][figure].luck)) / spread;
      expect(ratio, `${name} ${figure}`).toBeGreaterThan(0.7);
      expect(ratio, `${name} ${figure}`).toBeLessThan(2.5);
    }
  });
});
