import { randomBinomial, randomLcg } from 'd3-random';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { difference } from '../../engine/stats/from-intervals.js';
import { compareReports } from '../../engine/report/diff.js';
import { reportToJson } from '../../engine/report/json.js';
import { parseReport } from '../../engine/report/parse.js';
import { analyse, codesOf, sample } from '../support/run.js';
import { around, reportOf, wilson } from './reports.js';

const compare = (before, after) => compareReports({ report: before, name: 'old' }, { report: after, name: 'new' });
const outcomes = (before, after) => compare(before, after).tables['t.x']?.rows.map((row) => row.outcome) ?? ['same'];
const outcome = (before, after, settings = {}) =>
  outcomes(reportOf([before], settings), reportOf([after], settings))[0];

describe('one figure', () => {
  it("has Newcombe's interval for a difference of rates (Statistics in Medicine 17, 1998: 56/70 against 48/80)", () => {
    const { low, high } = difference(wilson(48, 80), wilson(56, 70));
    expect([low.toFixed(4), high.toFixed(4)]).toEqual(['0.0524', '0.3339']);
  });

  const near = { better: { near: 0.9 } };
  const coverage = { ...near, unit: 'rate' };
  const endless = { value: 'Infinity', low: 'Infinity', high: 'Infinity' };
  it.each([
    ['worse', around(1, 0.1), around(1.15, 0.1), {}],
    ['within noise', around(1, 0.1), around(1.14, 0.1), {}],
    ['better', around(1, 0.1), around(1.15, 0.1), { better: 'higher' }],
    ['changed', around(1, 0.1), around(2, 0.1), { better: 'neither' }],
    ['better', around(0.8, 0.01), around(0.89, 0.01), near],
    ['worse', around(0.9, 0.01), around(0.97, 0.01), near],
    ['changed', around(0.85, 0.01), around(0.951, 0.01), near],
    ['worse', around(0.94, 0.02), around(0.84, 0.03), coverage],
    ['better', around(0.8, 0.01), around(0.97, 0.01), coverage],
    ['changed', around(0.9, 0.01), around(0.97, 0.01), coverage],
    ['changed', around(0.97, 0.01), around(0.895, 0.01), coverage],
    ['within noise', { ...around(1, 0.1), luck: 0.1 }, around(1.2, 0.1), {}],
    ['better', around(5, 0), around(4, 0), {}],
    ['worse', around(5, 1), endless, {}],
    ['better', endless, around(5, 1), {}],
    ['within noise', around(5, 1), { value: 50, low: 4, high: 'Infinity' }, {}],
    ['differs', 1, 2, {}],
    ['differs', around(1, 0.1), null, {}],
    ['same', around(1, 0.1), around(1 + 1e-8, 0.1), {}],
  ])('is %s from %j to %j', (expected, before, after, settings) => {
    expect(outcome(before, after, settings)).toBe(expected);
  });

  it('is measured against its own target when α changes', () => {
    const [before, after] = [0.9, 0.95].map((target) =>
      reportOf([around(target, 0.005)], { better: { near: target } }),
    );
    expect(outcomes(before, after)).toEqual(['changed']);
  });
});

describe('a table', () => {
  it('matches rows by key, and names those added and removed', () => {
    const [before, after] = [
      reportOf([1, 2, 3], { names: ['__proto__', 'b', 'c'] }),
      reportOf([2, 1, 4], { names: ['b', '__proto__', 'd'] }),
    ];
    expect(outcomes(before, after)).toEqual(['same', 'same', 'added', 'removed']);
  });

  it('mirrors when the reports are swapped, flags exactly the intervals that leave out zero, and can be stored', () => {
    const figure = fc
      .tuple(fc.integer({ min: 0, max: 200 }), fc.integer({ min: 200, max: 400 }))
      .map(([k, n]) => wilson(k, n));
    const mirror = { worse: 'better', better: 'worse' };
    fc.assert(
      fc.property(fc.array(fc.tuple(figure, figure), { minLength: 1, maxLength: 12 }), (pairs) => {
        const [before, after] = [0, 1].map((side) => reportOf(pairs.map((pair) => pair[side])));
        expect(outcomes(after, before)).toEqual(outcomes(before, after).map((found: any) => mirror[found] ?? found));
        const stored = parseReport(reportToJson(compare(before, after)), 'diff');
        for (const { outcome, change } of (stored.tables['t.x']?.rows ?? []) as any[]) {
          if (change) expect(outcome !== 'within noise').toBe(change.low > 0 || change.high < 0);
        }
      }),
      { seed: 1 },
    );
  });

  /** How often a table of 20 rates, of which `moved` truly rise by 6 points, has something flagged. */
  function flagged(sharedRows: number, moved: number) {
    const binomial = randomBinomial.source(randomLcg(0.3));
    const trials = Array.from({ length: 600 }, () => {
      const shared = Array.from({ length: 20 }, binomial(sharedRows, 0.8));
      const draw = (rise) =>
        shared.map((hits, i) => wilson(hits + binomial(2000 - sharedRows, 0.8 + (i < moved ? rise : 0))(), 2000));
      return compare(reportOf(draw(0)), reportOf(draw(0.06))).status === 'within noise' ? 0 : 1;
    });
    return trials.reduce((a, b) => a + b, 0) / trials.length;
  }

  it('raises a false alarm about one time in twenty, less on shared rows, and finds a real change', () => {
    expect(flagged(0, 0)).toBeGreaterThan(0.02);
    expect(flagged(0, 0)).toBeLessThan(0.075);
    expect(flagged(1000, 0)).toBeLessThan(0.01);
    expect(flagged(0, 1)).toBeGreaterThan(0.95);
  });
});

describe('two reports', () => {
  it('lists changed inputs and options first, and warns when both changed', () => {
    const found = compare(reportOf([1]), reportOf([2], { options: { seed: 0, group: ['a', 'b'] } }));
    expect(Object.keys(found.tables)[0]).toBe('setup');
    expect(found.tables.setup.rows.map(({ name }) => name)).toEqual(['data', 'group']);
    expect(codesOf(found)).toEqual(['confounded', 'assumption']);
  });

  it('finds no change in a report that has only moved', () => {
    const [here, there] = ['a.csv', '../a.csv'].map((path) =>
      reportOf([1], {
        inputs: [{ path, sha256: '0', rows: 1, option: 'calibration' }],
        options: { calibration: path },
      }),
    );
    expect(compare(here, there)).toMatchObject({ status: 'same', findings: [], tables: { setup: { rows: [] } } });
  });

  it('warns when nothing explains a difference', () => {
    expect(codesOf(compare(reportOf([1], { inputs: [] }), reportOf([2], { inputs: [] })))).toContain(
      'unexplained-change',
    );
  });

  it('takes another seed on the same data for noise', async () => {
    const audit = (seed) => analyse('audit', sample('review/v2.csv'), { group: 'parttime', methods: 'marginal', seed });
    const found = compare(await audit(0), await audit(1));
    expect([found.status, codesOf(found)]).toEqual(['within noise', expect.arrayContaining(['reseeded'])]);
  });

  it('must be of one analysis', () => {
    expect(() => compare(reportOf([1]), reportOf([1], { analysis: 'audit' }))).toThrow(/same analysis/);
  });
});

it('lists once a figure that two tables hold', async () => {
  const audit = (alpha) =>
    analyse('audit', sample('insurance.csv'), { group: 'ethnicity', methods: 'marginal', alpha });
  const { tables } = compare(await audit(0.02), await audit(0.1));
  const { rows } = Object.values<any>(tables).find(({ title }) => title === 'What moved by more than noise');
  expect(rows.filter(({ figure }) => figure === 'Worst class (marginal)')).toHaveLength(1);
});
