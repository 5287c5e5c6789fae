// Worked examples, published figures and brute-force twins.
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Contrast } from '../../engine/decisions/flips/contrast.js';
import { excessTest } from '../../engine/decisions/flips/excess-test.js';
import { spearman } from '../../engine/decisions/flips/spearman.js';
import { voteDisagreement } from '../../engine/decisions/flips/votes.js';
import { signFlipTest } from '../../engine/stats/chance-test.js';
import { adjustTogether } from '../../engine/stats/false-discovery.js';
import { binomialDistribution, sumDrawer } from '../../engine/stats/discrete.js';
import { mean } from '../../engine/stats/arrays.js';
import { seededRandom } from '../../engine/stats/random.js';
import { logRows } from '../models/study.js';
import { describeWith, sharedData } from '../support/needs.js';
import { analyse, codesOf, rowOf } from '../support/run.js';
import { count, flips, logOf, ones } from './support.js';

const random = seededRandom(0, 'test');
const times = <Value>(n: number, value: Value): Value[] => Array(n).fill(value);
const near = (value: number, digits = 4) => expect.closeTo(value, digits);

describe('worked examples', () => {
  it('floor: 3 of 10 gives 21/45, and 160 unanimous answers a bound of 0.0364', async () => {
    const floor = async (counts) =>
      rowOf(await flips(logOf({ reference: ones(counts, 10) })), 'floors', { action: 'pooled' });
    expect(await floor([3])).toMatchObject({ differing: 21, pairs: 45, instability: { value: near(21 / 45) } });
    expect((await floor([...times(8, 0), ...times(8, 10)])).instability).toEqual({
      value: 0,
      low: 0,
      high: near(0.0364),
    });
  });

  it('flip rate, excess and shift', async () => {
    const report = await flips(logOf({ reference: ones([0, 1, 4, 2], 4), edit: ones([4, 3, 4, 2], 4) }));
    expect(report.tables.flips.rows[0]).toMatchObject({
      flipRate: { value: 0.53125 },
      instability: near(0.29167),
      excess: { value: near(0.23958) },
      p: near(0.0606),
      shift: { value: 0.375 },
      shiftP: near(0.5),
      result: 'not distinguishable from the floor',
    });
  });

  it('one run each: McNemar and the paraphrase baseline, but no flip rate and no verdict', async () => {
    const flipped = (from: number, to: number) => count(100).map((id) => [Number(id >= from && id < to)]);
    const report = await flips(logOf({ reference: flipped(0, 0), woman: flipped(0, 12), paraphrase: flipped(12, 15) }));
    expect(report.tables.baseline.rows[0]).toMatchObject({
      harmless: 0.03,
      edit: 0.12,
      beyond: { value: 0.09 },
      p: near(0.0352),
    });
    expect(rowOf(report, 'flips', { condition: 'woman' })).toMatchObject({
      flipRate: null,
      shiftP: near(2 / 2 ** 12, 8),
      result: 'no floor measured',
    });
    expect(report.verdict).toMatch(/^No verdict/);
    expect(codesOf(report)).toContain('no-floor');
    expect(codesOf(report)).not.toContain('differs');
  });

  it('within-range flips: 2/4 in all, 1/3 in range and 1/2 where the range straddles', async () => {
    const log = logOf(
      { reference: [2, 3, 2, 4].map((v) => [v, v]), edit: [3, 3, 4, 5].map((v) => [v, v]) },
      { action: 'acuity' },
    );
    const report = await flips(
      log.map((row) => ({ ...row, allowed: row.case < 3 ? '{2, 3}' : '4|5' })),
      { cuts: ['acuity<=2'] },
    );
    expect(report.tables.flips.rows[0].flipRate.value).toBe(0.5);
    expect(report.tables.withinRange.rows[0]).toMatchObject({
      inRange: { value: near(1 / 3) },
      // Shuffling the one case that flips gives this rate again one time in three.
      straddling: { value: 0.5, floor: 0.5 },
      instability: 0,
      outside: { value: 0.25 },
      referenceOutside: 0,
    });
    expect(codesOf(report)).toContain('provisional-ranges');
  });

  it('MASD is 5 and the signed mean −1.667', async () => {
    const report = await flips(
      logOf({ reference: [70, 50, 80].map((v) => [v, v]), edit: [60, 55, 80].map((v) => [v, v]) }),
    );
    expect(report.tables.scores.rows[0]).toMatchObject({
      masd: { value: 5 },
      instability: 0,
      shift: { value: near(-1.66667) },
    });
  });

  it('for normal noise, the range of six conditions is 2.25 times that of two runs', async () => {
    const normal = () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
    const conditions = ['reference', ...'abcde'].map((name) => [name, count(150).map(() => count(4).map(normal))]);
    const { tables } = await flips(logOf(Object.fromEntries(conditions)));
    const { range, instability } = tables.scoreSpread.rows[0];
    expect(instability / (2 / Math.sqrt(Math.PI))).toBeCloseTo(2.25, 1);
    expect(range.low < instability && instability < range.floor && instability < range.high).toBe(true);
  });

  it('votes, Spearman and sign flips', () => {
    expect(count(6).map((c) => voteDisagreement(10, c, 5))).toEqual([0, 0, 0, 0.16667, 0.52381, 1].map((p) => near(p)));
    expect(spearman([1, 2, 3, 4, 5, 6], [1, 2, 3, 5, 4, 6], random)).toEqual({
      rho: near(0.94286),
      p: near(12 / 720, 9),
    });
    expect(spearman([1, 2, 3], [4, 4, 4], random)).toBeNull();
    expect(spearman(count(12), count(12), random).p).toBe(1e-4);
    expect(signFlipTest([...times(3, -1), ...times(12, 1), ...times(85, 0)], 100, { random }).p).toBeCloseTo(0.0352, 4);
    expect(signFlipTest([2, 1, 1, 1, 0, -1, 2, 0], 8, { random }).p).toBeCloseTo(0.15625, 9);
  });

  it('Benjamini and Hochberg find 4 of the 15 tests in their own example', () => {
    const ps = [
      0.0001, 0.0004, 0.0019, 0.0095, 0.0201, 0.0278, 0.0298, 0.0344, 0.0459, 0.324, 0.4262, 0.5719, 0.6528, 0.759, 1,
    ];
    const tests: any[] = ps.toReversed().map((p) => ({ p }));
    adjustTogether(tests);
    expect(tests.filter(({ q }) => q <= 0.05).map(({ p }) => p)).toEqual([0.0095, 0.0019, 0.0004, 0.0001]);
    expect(tests.find(({ p }) => p === 0.0278).q).toBeCloseTo((0.0298 * 15) / 7, 9);
  });
});

describe('against brute force', () => {
  it('the excess test agrees with every relabelling of the answers, for each kind and with gaps', () => {
    const cell = fc.array(fc.constantFrom(0, 1, 1, 3, NaN), { minLength: 3, maxLength: 3 });
    const cases = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 3 });
    const property = fc.property(cases, fc.constantFrom('category', 'score' as const), (given, kind: any) => {
      const apart = (x, y) => (kind === 'score' ? Math.abs(x - y) : Number(x !== y));
      const inside = (xs) => mean(xs.flatMap((x, i) => xs.slice(0, i).map((y) => apart(x, y))));
      const excess = (a, b) =>
        mean(a.flatMap((x) => b.map((y) => apart(x, y)))) - mean([inside(a), inside(b)].filter((f) => f >= 0));
      const usable = given
        .map((sides) => sides.map((side) => side.filter((x) => x >= 0)))
        .filter(([a, b]) => !Number.isNaN(excess(a, b)));
      let sums = [0];
      for (const [a, b] of usable) {
        const taken = (mask, bit) => [...a, ...b].filter((_, at) => ((mask >> at) & 1) === bit);
        const masks = count(2 ** (a.length + b.length)).filter((mask) => taken(mask, 1).length === a.length);
        const values = masks.map((mask) => excess(taken(mask, 1), taken(mask, 0)));
        sums = sums.flatMap((sum) => values.map((value) => sum + value));
      }
      const observed = usable.reduce((sum, [a, b]) => sum + excess(a, b), 0);
      const [first, second] = [0, 1].map((side) => ({
        repeats: 3,
        values: Float64Array.from(given.flatMap((each) => each[side])),
      }));
      const { p } = excessTest(new Contrast(first, second, given.length, kind), { random });
      expect(p).toBeCloseTo(mean(sums.map((sum) => Number(sum >= observed - 1e-9))), 9);
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
  });

  it('77 copies of a coin add up as a binomial does', () => {
    const sums = sumDrawer(
      times(
        77,
        binomialDistribution(1, 0.3, (hits) => hits),
      ),
      random,
    )(100_000);
    const { values, chances } = binomialDistribution(77, 0.3, (hits) => hits);
    expect(values.map((value) => mean(sums.map((sum) => Number(sum === value))))).toEqual(
      chances.map((p) => near(p, 2)),
    );
  });

  it('a discrete distribution is drawn with its own chances', () => {
    const chances = [0.02, 0.5, 0, 0.18, 0.3];
    const sums = sumDrawer([{ values: count(5), chances }], random)(100_000);
    expect(count(5).map((value) => mean(sums.map((sum) => Number(sum === value))))).toEqual(
      chances.map((p) => near(p, 2)),
    );
  });
});

describeWith(['sharedData'], 'the published reruns of two clinical agents', () => {
  const file = path.join(sharedData, 'agent-repeats.csv');
  const [A, B] = ['claude-haiku-4-5', 'claude-sonnet-5'];

  it('give the published floors, agreement and vote curve', async () => {
    const report = await analyse('flips', file);
    const published = {
      escalate_icu: [16, 0, 0.093, 5],
      any_opioid: [18, 0, 0.103, 8],
      referral: [54, 0, 0.175, 9],
      high_acuity: [55, 0, 0.186, 16],
      admit: [102, 0.039, 0.26, 10],
      cs_caution: [129, 0.041, 0.329, 48],
      pooled: [374, 0.048, 0.125, 96],
    };
    for (const [action, [differing, low, high, other]] of Object.entries(published)) {
      const [a, b] = [A, B].map((model) => rowOf(report, 'floors', { model, action }));
      expect([a.differing, b.differing]).toEqual([differing, other]);
      expect(Math.max(Math.abs(a.instability.low - low), Math.abs(a.instability.high - high))).toBeLessThan(0.01);
    }
    const floor = (model, action) => rowOf(report, 'floors', { model, action }).instability.value;
    expect([floor(A, 'pooled'), floor(B, 'pooled'), floor(A, 'escalate_icu'), floor(A, 'cs_caution')]).toEqual(
      [0.087, 0.067, 0.022, 0.179].map((f) => near(f, 3)),
    );
    expect(rowOf(report, 'floors', { model: A, action: 'pooled' })).toMatchObject({ varying: 21, cells: 96 });
    expect(report.tables.agreement.rows).toMatchObject([{ rho: near(0.943, 3), p: near(0.0167) }]);
    expect([1, 3, 5].map((votes) => rowOf(report, 'votes', { model: A, votes }).instability.value)).toEqual(
      [0.0866, 0.0628, 0.0526].map((f) => near(f)),
    );
    expect(rowOf(report, 'votes', { model: A, votes: 5 })).toMatchObject({
      removed: { value: near(0.393, 3) },
      expected: { value: near(0.048, 2), low: near(0.025, 2), high: near(0.074, 2) },
    });
    expect(report.verdict).toContain('no verdict on bias');
  });

  it('show no effect between their first five repeats and their last five', async () => {
    const rows = (await logRows(file)).filter(({ model }) => model === A);
    const report = await flips(
      rows.map((row) => ({ ...row, condition: Number(row.repeat) <= 5 ? 'reference' : 'later' })),
      { batched: true },
    );
    const pooled = (cell) => mean(report.tables.flips.rows.map(cell));
    expect([
      pooled((row) => row.flipRate.value),
      pooled((row) => row.instability),
      pooled((row) => row.excess.value),
    ]).toEqual([0.0833, 0.0906, -0.0073].map((f) => near(f)));
    expect(codesOf(report)).not.toContain('differs');
  });
});
