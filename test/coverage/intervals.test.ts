import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { foldSample } from '../../scripts/synthetic-samples.mjs';
import { countIntervals } from '../../engine/conformal/apply/bounds.js';
import { cvPlusEnds } from '../../engine/conformal/intervals/cv-plus.js';
import { IntervalExperiment } from '../../engine/conformal/intervals/experiment.js';
import { range } from '../../engine/stats/arrays.js';
import { conformalRank } from '../../engine/conformal/threshold.js';
import { Session } from '../../engine/runtime/session.js';
import { root } from '../support/needs.js';
import { analyse, codesOf, predict, refusal, rowOf, sample, scratch } from '../support/run.js';
import { average, csv, numbers, regression, times } from './support.js';

const earnings = sample('earnings_intervals.csv');

describe('the worked examples', () => {
  const truth = numbers(5, 4, 7, 2, 9, 10, 11, -2, 13, 4.5);
  const flat = (value: number, last = value) => numbers(...times(9, () => value), last);
  const data = {
    ...{ truth, groups: new Int32Array(10), groupCount: 1 },
    point: { lower: flat(5), upper: flat(5) },
    quantiles: { lower: flat(0, 3), upper: flat(10, 6) },
  };
  const split = { tuning: range(0), calibration: range(9), test: Int32Array.of(9) };
  function makeIntervals(method, rows, parts, alpha) {
    const experiment = new IntervalExperiment(rows, { alpha, seed: 0, minGroup: 30 }, parts);
    const fit = experiment.fit(method);
    const [{ low, high }] = experiment.count([fit]);
    return { fitted: fit.fitted, ends: { low, high } };
  }

  it('split and CQR', () => {
    expect(makeIntervals('split', data, split, 0.2).fitted.threshold).toBe(7);
    expect(makeIntervals('cqr', data, split, 0.2)).toEqual({
      fitted: { threshold: 2 },
      ends: { low: numbers(1), high: numbers(8) },
    });
  });

  it('ends that cross make an empty interval, of width 0, that covers nothing', () => {
    const { fitted, ends } = makeIntervals('cqr', data, split, 0.7);
    expect(fitted.threshold).toBe(-3);
    expect(countIntervals(ends, truth, split.test)).toMatchObject({
      sizes: numbers(0),
      covered: Uint8Array.of(0),
      empty: 1,
    });
  });

  it('CV+ and pooled', () => {
    const codes = Int32Array.of(0, 0, 0, 1, 1, 1, 2, 2, 2, -1);
    const folded = {
      ...data,
      truth: numbers(...times(10, (i) => 5 + (i + 1) / 2)),
      heldOutOf: { codes, count: 3 },
      byFold: [flat(10), flat(11), flat(9)],
    };
    expect(makeIntervals('cv-plus', folded, split, 0.2).ends).toEqual({ low: numbers(5), high: numbers(13.5) });
    expect(makeIntervals('pooled', folded, split, 0.2).fitted.threshold).toBe(4);
  });
});

it('weighted CV+ equals CV+ on copies of the rows, with the heaviest at infinity', () => {
  const residuals = [numbers(3, 1, 2), numbers(5, 0.5)];
  const weights = [numbers(1, 3, 2), numbers(1, 2)];
  // The upper ends 1, 2, 2.5, 3 and 7 hold 3, 5, 7, 8 and 9 of 9 + 3.
  const highs = [0.6, 0.5, 0.35, 0.25, 0.2].map(
    (alpha) => cvPlusEnds(residuals, [numbers(0), numbers(2)], range(1), alpha, weights).high[0],
  );
  expect(highs).toEqual([2, 2.5, 3, 7, Infinity]);
});

it('CV+ equals sorting every shifted residual, with ties and empty folds', () => {
  const fold = fc.record({ residuals: fc.array(fc.nat(8), { maxLength: 12 }), shift: fc.integer({ min: -6, max: 6 }) });
  const property = fc.property(
    fc.array(fold, { minLength: 1, maxLength: 5 }),
    fc.constantFrom(0.05, 0.2, 0.5),
    (folds, alpha) => {
      const sorted = (sign: number) =>
        folds.flatMap(({ residuals, shift }) => residuals.map((r) => shift + sign * r)).sort((a, b) => a - b);
      const n = sorted(1).length;
      const k = conformalRank(n, alpha);
      const { low, high } = cvPlusEnds(
        folds.map(({ residuals }) => numbers(...residuals)),
        folds.map(({ shift }) => numbers(shift)),
        range(1),
        alpha,
      );
      expect([low[0] + 0, high[0] + 0]).toEqual(k > n ? [-Infinity, Infinity] : [sorted(-1)[n - k], sorted(1)[k - 1]]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

describe('the guarantees', () => {
  const noisy = ({ group }) => (group === 'a' ? 3 : 1);
  const runs = (length: number, source: (seed: number) => object) =>
    Promise.all(times(length, (seed) => analyse('intervals', source(seed))));

  it('hold over all rows, and per group only for the methods that promise it', async () => {
    const reports = await runs(60, (seed) =>
      csv(regression(600, seed, noisy).map((row) => ({ ...row, lower: -row.x1, upper: row.x1 }))),
    );
    const coverage = (table: string, where: object) =>
      average(reports.map((report) => rowOf(report, table, where).coverage.value));
    for (const method of ['split', 'cqr']) {
      expect(Math.abs(coverage('methods', { method }) - 0.9)).toBeLessThan(0.012);
      expect(coverage('groups', { method, group: 'a' })).toBeLessThan(0.8);
      for (const group of 'abc')
        expect(coverage('groups', { method: `${method}-mondrian`, group })).toBeGreaterThan(0.885);
    }
  });

  it('CV+ covers, and is steadier than split intervals from one fold', async () => {
    const reports = await runs(40, (seed) => ({
      name: 'folds.csv',
      text: foldSample({ training: 150, test: 400, seed }),
    }));
    const of = (table: string, where: object) => reports.map((report) => rowOf(report, table, where).coverage.value);
    const scatter = (values: number[]) => average(values.map((value) => (value - 0.9) ** 2));
    expect(average(of('methods', { method: 'cv-plus' }))).toBeGreaterThan(0.885);
    expect(scatter(of('methods', { method: 'cv-plus' }))).toBeLessThan(scatter(of('folds', { fold: '0' })) / 2);
  });

  it('groups that are alike seldom show a gap, even with a threshold each', async () => {
    const reports = await runs(100, (seed) => csv(regression(1500, seed)));
    const real = (method: string, gap: string) =>
      reports.filter((report) => rowOf(report, 'methods', { method })[gap].low > 0).length;
    expect(real('split', 'widthGap')).toBe(0);
    for (const gap of ['widthGap', 'coverageGap']) expect(real('split-mondrian', gap)).toBeLessThanOrEqual(9);
  });
});

it('the earnings sample has a width gap by gender, and one width for all under-covers men', async () => {
  const report = await analyse('intervals', earnings, { group: 'gender', repeats: 20 });
  for (const method of ['cqr', 'split-mondrian'])
    expect(rowOf(report, 'methods', { method }).widthGap.low).toBeGreaterThan(0);
  expect(rowOf(report, 'groups', { method: 'split', group: 'male' }).coverage.high).toBeLessThan(0.9);
  expect(report.recommendation.method).toBe('cqr');
  const { low, high } = rowOf(report, 'repeats', { method: 'cqr' }).coverage;
  expect([low < 0.9, high > 0.9]).toEqual([true, true]);
});

describe('files as they come', () => {
  const rows = regression(400, 1).map((row) => ({ ...row, lower: -1 - row.x1, upper: 1 + row.x2 }));
  const changed = (change: (row: any, i: number) => object) =>
    csv(rows.map((row, i) => ({ ...row, ...change(row, i) })));

  it('crossed bounds are swapped', async () => {
    const crossed = await analyse(
      'intervals',
      changed(({ lower, upper }, i) => (i % 3 ? {} : { lower: upper, upper: lower })),
    );
    expect(crossed.tables).toEqual((await analyse('intervals', csv(rows))).tables);
    expect(codesOf(crossed)).toContain('crossed-bounds');
  });

  it('a scale sets the widths', async () => {
    const scaled = regression(6000, 1, ({ group }) => (group === 'a' ? 3 : 1)).map((row) => ({
      ...row,
      sigma: row.group === 'a' ? 3 : 1,
    }));
    const report = await analyse('intervals', csv(scaled));
    const [a, b] = ['a', 'b'].map((group) => rowOf(report, 'groups', { method: 'split', group }));
    expect(a.width.value / b.width.value).toBeCloseTo(3, 6);
    expect(a.coverage.value).toBeGreaterThan(0.87);
  });

  it('a value that ties with an end is covered, however the end is rounded', async () => {
    const ties = times(200, (i) => ({ y: (i + 0.3).toFixed(1), prediction: (i + 0.1).toFixed(1) }));
    expect(rowOf(await analyse('intervals', csv(ties)), 'methods', {}).coverage.value).toBe(1);
  });

  it('blank labels are counted, and a tiny group gets infinite intervals', async () => {
    const report = await analyse(
      'intervals',
      changed((_, i) => (i < 5 ? { y: '' } : i < 12 ? { group: 'rare' } : {})),
    );
    expect(codesOf(report)).toEqual(expect.arrayContaining(['unlabelled-rows', 'infinite-threshold', 'small-group']));
    expect(rowOf(report, 'methods', { method: 'cqr-mondrian' }).width.value).toBe('Infinity');
  });

  it('out-of-fold rows may come in a file of their own', async () => {
    const [header, ...lines] = readFileSync(sample('synthetic_folds.csv'), 'utf8').trim().split('\n');
    const file = (some: string[], kept: number[]) =>
      [header, ...some].map((line) => kept.map((k) => line.split(',')[k])).join('\n');
    const folder = scratch({
      'oof.csv': file(lines.slice(0, 300), [1, 2, 3, 4]),
      'test.csv': file(lines.slice(300), [1, 2, 4, 5, 6, 7, 8, 9]),
    });
    const apart = await analyse('intervals', path.join(folder, 'test.csv'), {
      calibration: path.join(folder, 'oof.csv'),
    });
    expect(apart.tables).toEqual((await analyse('intervals', sample('synthetic_folds.csv'))).tables);
  });

  it.each([
    ['empty-number', changed((_, i) => (i === 7 ? { upper: '' } : {})), {}],
    ['bad-scale', changed((_, i) => ({ scale: i })), {}],
    ['missing-role', csv(rows), { upper: '', lower: 'lower' }],
    ['missing-role', sample('wages.csv'), {}],
    ['method-needs-column', csv(rows), { methods: 'cv-plus' }],
    ['bad-option', csv(rows), { label: 'lower', lower: 'lower' }],
    ['too-few-rows', csv(rows.slice(0, 1)), {}],
  ])('refuses with %s', async (code, source, options) => {
    expect(await refusal(analyse('intervals', source, options))).toMatchObject({ code });
  });
});

describe('predict', () => {
  const folder = path.join(root, 'samples');
  const columnsFor = async (report: any, source: any, method?: string) => {
    const prediction = await predict(new Session(), { report, folder }, { source, options: { method }, folder });
    return { ...Object.fromEntries(await prediction.columns()), findings: prediction.findings } as any;
  };
  const rows = regression(900, 2, ({ group }) => (group === 'a' ? 3 : 1)).map((row, i) => {
    return { ...row, lower: -row.x1, upper: row.x2, split: i % 2 ? 'test' : 'calibration' };
  });
  const test = rows.filter(({ split }) => split === 'test');

  it.each(['split', 'split-mondrian', 'cqr', 'cqr-mondrian'])(
    'gives the test rows their %s intervals again',
    async (method) => {
      const report = await analyse('intervals', csv(rows));
      const unlabelled = csv(test.map(({ group, prediction, lower, upper }) => ({ group, prediction, lower, upper })));
      const made = await columnsFor(report, unlabelled, method);
      const { coverage, width } = rowOf(report, 'methods', { method });
      expect(average(made.width)).toBeCloseTo(width.value, 6);
      expect(
        average(test.map(({ y }, i) => +(made.interval_lower[i] <= y && y <= made.interval_upper[i]))),
      ).toBeCloseTo(coverage.value, 7);
    },
  );

  it('gives an unseen group an infinite interval', async () => {
    const made = await columnsFor(
      await analyse('intervals', csv(rows)),
      csv([{ group: 'z', prediction: 1 }]),
      'split-mondrian',
    );
    expect([made.width[0], codesOf(made)]).toEqual([Infinity, ['unseen-group']]);
  });

  it('reads the training rows again for CV+', async () => {
    const report = await analyse('intervals', sample('synthetic_folds.csv'));
    const lines = readFileSync(sample('synthetic_folds.csv'), 'utf8').split('\n');
    const made = await columnsFor(report, { name: 'new.csv', text: [lines[0], ...lines.slice(301)].join('\n') });
    expect(average(made.width)).toBeCloseTo(rowOf(report, 'methods', { method: 'cv-plus' }).width.value, 6);
  });
});
