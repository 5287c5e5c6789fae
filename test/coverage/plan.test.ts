import { expect, it } from 'vitest';
import { coveredCounts, shapesOf } from '../../engine/conformal/coverage-law/law.js';
import {
  calibrationRows,
  chanceBelow,
  coverageRange,
  rowsToCollect,
} from '../../engine/conformal/coverage-law/planner.js';
import { threshold } from '../../engine/conformal/threshold.js';
import { analyse, codesOf, refusal, rowOf } from '../support/run.js';
import { average, generator, numbers, times } from './support.js';

const close = (value: number) => expect.closeTo(value, 4);

it('follows the Beta law', () => {
  const law = { n: 100, alpha: 0.1 };
  expect(shapesOf(law)).toEqual([91, 10]);
  expect(coverageRange(law, 0.05)).toEqual({ value: close(0.901), low: close(0.8482), high: close(0.9447) });
  expect(chanceBelow(0.85, law)).toBeCloseTo(0.0551, 4);
  expect(coverageRange({ n: 1000, alpha: 0.1 }, 0.05)).toMatchObject({ low: close(0.8841), high: close(0.9152) });
  expect(coverageRange({ n: 8, alpha: 0.1 }, 0.05).low).toBe(1);
});

it('a covered count is beta-binomial, which is wider than binomial', () => {
  const chanceOfAtMost = (count, law) => {
    const { first, chances } = coveredCounts(200, law);
    return chances.slice(0, count + 1 - first).reduce((a, b) => a + b);
  };
  expect(chanceOfAtMost(165, { n: 100, alpha: 0.1 })).toBeCloseTo(0.0337, 4);
  expect(chanceOfAtMost(165, { n: Infinity, alpha: 0.1 })).toBeCloseTo(0.0008, 4);
});

it('plans past the sizes that pass by luck', async () => {
  const report = await analyse('plan', undefined, { tolerance: [0.05, 0.02, 0.01] });
  expect(report.tables.plan.rows.map(({ rows }) => rows)).toEqual([60, 380, 1500]);
  expect(chanceBelow(0.85, { n: 15, alpha: 0.1 })).toBeLessThan(0.1);
  expect(rowsToCollect(100, 0.05)).toBe(2331);
});

it.each([
  [0.1, 0.03, 0.01],
  [0.01, 0.02, 0.1],
  [0.5, 0.1, 0.3],
  [0.3, 0.6, 0.001],
])("at α %s, tolerance %s and risk %s it agrees with a scan up to Hoeffding's bound", (alpha, tolerance, risk) => {
  const end = Math.ceil(Math.log(1 / risk) / (2 * tolerance ** 2)) + Math.ceil(2 / tolerance);
  const fails = (n: number) => n < 1 / alpha - 1 - 1e-9 || chanceBelow(1 - alpha - tolerance, { n, alpha }) > risk;
  expect(calibrationRows(alpha, tolerance, risk)).toBe(
    Math.max(0, times(end, (n) => n > 0 && fails(n)).lastIndexOf(true)) + 1,
  );
});

it('the planned rows fall short as often as it says', () => {
  const { uniform } = generator(1);
  // A uniform score's threshold is its own coverage.
  const short = average(times(5000, () => +(threshold(numbers(...times(60, uniform)), 0.1) < 0.85)));
  expect(Math.abs(short - chanceBelow(0.85, { n: 60, alpha: 0.1 }))).toBeLessThan(0.012);
});

it('shares the risk among groups, and says what each lacks', async () => {
  const report = await analyse('plan', undefined, { shares: [0.9, 0.1], rows: [2000, 5] });
  const needed = calibrationRows(0.1, 0.02, 0.05);
  expect(report.tables.inHand.rows.map(({ lacking }) => lacking)).toEqual([0, needed - 5]);
  expect(rowOf(report, 'shares', { group: '2' }).total).toBe(rowsToCollect(needed, 0.1));
  expect(codesOf(report)).toEqual(expect.arrayContaining(['infinite-threshold', 'too-few-rows']));
});

it.each([0.95, 2, 0.00001])('refuses the tolerance %s', async (tolerance) => {
  expect(await refusal(analyse('plan', undefined, { tolerance }))).toMatchObject({ code: 'bad-option' });
});

it('warns of an α that looks like a confidence level', async () => {
  const { findings } = await analyse('plan', undefined, { alpha: 0.9 });
  expect(findings[0].text).toBe('α = 0.9 aims at 10% coverage. For 90%, use --alpha 0.1.');
});
