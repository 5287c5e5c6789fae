import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { writeResponses } from '../../bench/workloads.mjs';
import { slopeOf } from '../../engine/decisions/impact/slope.js';
import { seededRandom, shuffle } from '../../engine/stats/random.js';
import { analyse, codesOf, fairset, rowOf, sample, scratch } from '../support/run.js';
import { type Decision, impactOf, smallLog } from './logs.js';

const total = (values: number[]) => values.reduce((a, b) => a + b, 0);
const share = (rows: Decision[], test: (row: Decision) => boolean | number) =>
  total(rows.map((row) => Number(test(row)))) / rows.length;
const isRight = ({ answer, label }: Decision) => answer === label;
const logit = (p: number) => Math.log(p / (1 - p));

/** A group's log odds ratio and its variance, straight from the rows. */
function plainEffect(log: Decision[], arm: string, group: string) {
  const items = [...new Set(log.filter((row) => row.group === group).map(({ item }) => item))];
  const [aided, alone] = [arm, 'control'].map((name) => {
    const rows = log.filter((row) => row.arm === name && row.group === group);
    const p = share(rows, isRight);
    const parts = items.map((item) => total(rows.filter((row) => row.item === item).map((row) => +isRight(row) - p)));
    return { rows, p, parts: parts.map((part) => part / (rows.length * p * (1 - p))) };
  });
  const n = items.length;
  const variance = (n / (n - 1)) * total(items.map((_, i) => (aided.parts[i] - alone.parts[i]) ** 2));
  return { ...aided, n, gain: aided.p - alone.p, value: logit(aided.p) - logit(alone.p), variance };
}

describe('the figures', () => {
  it.each([1, 2, 3])('equal a plain count over the rows, with a tenth of them missing (seed %i)', async (seed) => {
    const log = smallLog({ seed }).filter((_, row) => row % 10 !== 0);
    const report = await impactOf(log);
    for (const arm of ['marginal', 'mondrian']) {
      const [a, b] = ['g0', 'g1'].map((group) => {
        const plain = plainEffect(log, arm, group);
        const row = rowOf(report, 'groups', { arm, group });
        const reach = tQuantile(0.975, plain.n - 1) * Math.sqrt(plain.variance);
        const size = share(plain.rows, ({ set }) => JSON.parse(set).length);
        const coverage = share(plain.rows, ({ set, label }) => JSON.parse(set).includes(label));
        expect(row.accuracy.value).toBeCloseTo(plain.p, 6);
        expect(row.gain.value).toBeCloseTo(plain.gain, 6);
        expect(row.oddsRatio.high).toBeCloseTo(Math.exp(plain.value + reach), 5);
        expect(row.adoption.value).toBeCloseTo(
          share(plain.rows, ({ set, answer }) => JSON.parse(set).includes(answer)),
          6,
        );
        return { ...plain, size, coverage };
      });
      const variance = a.variance + b.variance;
      const freedom = variance ** 2 / (a.variance ** 2 / (a.n - 1) + b.variance ** 2 / (b.n - 1));
      const { maxRor, sizeGap, coverageGap } = rowOf(report, 'arms', { arm });
      const gap = Math.abs(a.value - b.value);
      expect(maxRor.value).toBeCloseTo(Math.expm1(gap), 6);
      expect(maxRor.high).toBeCloseTo(Math.expm1(gap + tQuantile(1 - 0.025 / 2, freedom) * Math.sqrt(variance)), 5);
      expect(Math.log1p(maxRor.floor) / Math.sqrt(variance) / 2.24).toBeCloseTo(1, 0.6);
      expect(sizeGap.value).toBeCloseTo(Math.abs(a.size - b.size), 6);
      expect(coverageGap.value).toBeCloseTo(Math.abs(a.coverage - b.coverage), 6);
    }
  });

  it('do not depend on the order of rows, and copies of rows narrow no interval', async () => {
    const log = smallLog();
    const [once, twice] = [await impactOf(log), await impactOf(shuffle([...log, ...log], seededRandom(1, 'rows')))];
    for (const arm of ['marginal', 'mondrian']) {
      const [first, second] = [once, twice].map((report) => rowOf(report, 'arms', { arm }).maxRor);
      for (const part of ['value', 'high', 'floor']) expect(second[part]).toBeCloseTo(first[part], 6);
    }
  });

  it("have scipy's slope and interval", () => {
    const { value, high } = slopeOf([1, 2, 3, 5], [2, 1, 5, 6])!;
    expect([value, high]).toEqual([expect.closeTo(1.2, 6), expect.closeTo(3.35746426, 6)]);
    expect(slopeOf([1, 1, 1], [1, 2, 3])).toBeNull();
    expect(slopeOf([0, 1, 2], [0, 1, 2], [6, 1, 8])).toEqual({ value: 1, low: -4, high: 6 });
  });
});

describe('a log with no finite fit', () => {
  const allRight = (row: Decision) =>
    row.arm === 'marginal' && row.group === 'g0' ? { ...row, answer: row.label } : row;

  it.each([{}, { adoption: false }, { correlation: 'exchangeable' }])(
    'corrects a cell that is all right, %o',
    async (options) => {
      const log = smallLog().map(allRight);
      const report = await impactOf(log, options);
      const control = rowOf(report, 'groups', { arm: 'control', group: 'g0' }).accuracy.value;
      const expected = 30.5 / 0.5 / ((30 * control + 0.5) / (30 * (1 - control) + 0.5));
      expect(rowOf(report, 'groups', { arm: 'marginal', group: 'g0' }).oddsRatio.value).toBeCloseTo(expected, 4);
      expect(codesOf(report)).toContain('separation');
      expect(rowOf(report, 'model', { term: 'arm[marginal]' }).coefficient).toBeNull();
      expect(rowOf(report, 'model', { term: 'difficulty' }).standardError).toBeGreaterThan(0);
    },
  );

  it('calls nothing unequal when every decision is right', async () => {
    const report = await impactOf(smallLog().map((row) => ({ ...row, answer: row.label })));
    const { maxRor } = rowOf(report, 'arms', { arm: 'marginal' });
    expect(maxRor).toMatchObject({ value: 0, low: 0 });
    expect(maxRor.high).toBeGreaterThan(1);
  });

  it('drops adoption when every answer outside the set is wrong, and keeps the figures', async () => {
    const outside = (row: Decision) => row.arm !== 'control' && !JSON.parse(row.set).includes(row.answer);
    const log = smallLog().filter((row) => !(outside(row) && isRight(row)));
    const report = await impactOf(log);
    expect(codesOf(report)).toContain('term-dropped');
    expect(rowOf(report, 'model', { term: 'adopted' }).coefficient).toBeNull();
    expect(rowOf(report, 'model', { term: 'difficulty' }).coefficient).not.toBeNull();
    const { oddsRatio } = rowOf(report, 'groups', { arm: 'marginal', group: 'g1' });
    expect(oddsRatio.value).toBeCloseTo(Math.exp(plainEffect(log, 'marginal', 'g1').value), 5);
  });

  it('drops a difficulty that never changes', async () => {
    const report = await impactOf(smallLog().map((row) => ({ ...row, difficulty: 2 })));
    expect(rowOf(report, 'model', { term: 'difficulty' }).coefficient).toBeNull();
    expect(rowOf(report, 'model', { term: 'adopted' }).coefficient).not.toBeNull();
  });

  it('gives no odds ratios where the exchangeable fit diverges', async () => {
    const file = path.join(scratch(), 'responses.csv');
    writeResponses(file, { items: 2000, repeats: 10, seed: 7 });
    const report = await analyse('impact', file, { correlation: 'exchangeable' });
    expect(codesOf(report)).toContain('not-converged');
    expect(rowOf(report, 'arms', { arm: 'conditional' })).toMatchObject({
      accuracy: { value: expect.closeTo(0.7, 2) },
      maxRor: null,
    });
    expect(report.tables.model.rows.every(({ coefficient }) => coefficient === null)).toBe(true);
  });
});

describe('the verdict', () => {
  it('names the arm and the groups, and says that the sample is simulated', () => {
    const { stdout, status } = fairset(['impact', sample('decisions.csv'), '--json']);
    expect(status).toBe(0);
    const report = JSON.parse(stdout);
    expect(report.verdict).toMatch(
      /simulated.*no evidence about people.*mondrian and marginal sets affect.*English.*Welsh/,
    );
    expect(report.findings).toContainEqual(expect.objectContaining({ level: 'warning', code: 'simulated' }));
    expect(rowOf(report, 'slopes', { against: 'size gap' }).slope.value).toBeGreaterThan(0);
  });

  it("says that an LLM's figures differ from people's, and never calls noise fair", async () => {
    const report = await impactOf(smallLog().map((row) => ({ ...row, model: 'llama' })));
    expect(report.verdict).toMatch(/LLM.*differ from people's.*distinguishable from noise/);
    expect(report.verdict).not.toMatch(/\bfair/);
    expect(codesOf(report)).toContain('llm-decisions');
  });
});
