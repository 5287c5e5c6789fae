import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { binFeatures } from '../../engine/conformal/diagnostics/bins.js';
import { expectedCovGap, targetGaps } from '../../engine/conformal/diagnostics/covgap.js';
import { crossFit, dependenceTest, excessRisk, TERMS } from '../../engine/conformal/diagnostics/ert.js';
import { searchSlabs, worstSlab } from '../../engine/conformal/diagnostics/worst-slab.js';
import { pick, range } from '../../engine/stats/arrays.js';
import { summarise } from '../../engine/stats/summary.js';
import { threshold } from '../../engine/conformal/threshold.js';
import { average, generator, numbers, times } from './support.js';

const exact = { n: Infinity, alpha: 0.1 };
const stratum = (hits: number, rows: number, law = exact) => ({
  summary: summarise(times(rows, (i) => +(i < hits))),
  law,
});

/** Uniform features, and coverage that depends on the first. */
function draw(rows: number, features: number, seed: number, coverageAt: (x: number) => number) {
  const { uniform } = generator(seed);
  const columns = times(features, () => numbers(...times(rows, uniform)));
  const values = numbers(...times(rows * features, (cell) => columns[cell % features][Math.floor(cell / features)]));
  const covered = Uint8Array.from(columns[0], (x) => +(uniform() < coverageAt(x)));
  return { covered, binned: binFeatures(columns, rows), matrix: { values, rows, columns: features } };
}

describe('CovGap', () => {
  it('matches the worked example', () => {
    const gaps = targetGaps([stratum(45, 50), stratum(24, 30), stratum(20, 20), stratum(0, 0)], 0)!;
    const values = [gaps.mean, gaps.weighted, gaps.shortfall, gaps.largest].map(({ value }) => value);
    expect(values).toEqual([0.0667, 0.05, 0.0333, 0.1].map((value) => expect.closeTo(value, 4)));
    expect(expectedCovGap([stratum(0, 20)])).toBeCloseTo(0.0513, 4);
    expect(expectedCovGap([stratum(0, 100)])).toBeCloseTo(0.0237, 4);
  });

  it('stays under its floor with a small calibration set, and its interval holds a real gap', () => {
    const { uniform } = generator(1);
    const counted = (rates: number[], law) =>
      rates.map((rate) => stratum(times(300, uniform).filter((u) => u < rate).length, 300, law));
    const law = { n: 100, alpha: 0.1 };
    const flawless = times(
      150,
      (seed) =>
        targetGaps(counted(new Array(3).fill(threshold(numbers(...times(100, uniform)), 0.1)), law), seed)!.mean,
    );
    const overFloor = average(flawless.map(({ value, floor }) => +(value > floor)));
    expect([overFloor > 0.005, overFloor < 0.1]).toEqual([true, true]);
    const uneven = times(100, (seed) => targetGaps(counted([0.75, 0.9, 0.96], exact), seed)!.mean);
    expect(average(uneven.map(({ low, high }) => +(low > 0 && low <= 0.07 && high >= 0.07)))).toBeGreaterThan(0.92);
  });
});

describe('the worst slab', () => {
  const along = (values: number[], covered: number[], share: number) =>
    searchSlabs(
      { values: numbers(...values), rows: values.length, columns: 1 },
      Uint8Array.from(covered),
      range(values.length),
      [numbers(1)],
      share,
    );

  it('matches the worked example', () => {
    expect(
      along(
        times(10, (i) => i + 1),
        [1, 1, 0, 1, 0, 0, 1, 1, 1, 1],
        0.3,
      ),
    ).toMatchObject({ from: 3, to: 6, coverage: 0.25 });
  });

  it('equals trying every pair of ends, and never cuts between equal projections', () => {
    const property = fc.property(fc.array(fc.tuple(fc.nat(9), fc.nat(1)), { minLength: 1, maxLength: 40 }), (rows) => {
      const slabs = times(100, (pair) =>
        rows.filter(([x]) => x >= pair % 10 && x <= pair / 10).map(([, covered]) => covered),
      );
      const lowest = Math.min(...slabs.filter(({ length }) => length >= rows.length / 4).map(average));
      expect(
        along(
          rows.map(([x]) => x),
          rows.map(([, covered]) => covered),
          0.25,
        ).coverage,
      ).toBeCloseTo(lowest, 12);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('looks bad on its own search rows by chance, but not on the others, unless it is', () => {
    const search = (seed: number, coverageAt: (x: number) => number) => {
      const { matrix, covered } = draw(2000, 5, seed, coverageAt);
      const { slab, inside } = worstSlab(matrix, covered, seed);
      return [slab.coverage, average(pick(covered, inside))];
    };
    const runs = times(12, (seed) => search(seed, () => 0.9));
    expect(average(runs.map(([searched]) => searched))).toBeCloseTo(0.7, 1);
    expect(Math.abs(average(runs.map(([, held]) => held)) - 0.9)).toBeLessThan(0.02);
    expect(search(0, (x) => (x < 0.15 ? 0.5 : 0.97))[1]).toBeLessThan(0.65);
  });
});

describe('ERT', () => {
  it('matches the worked example', () => {
    const fit = { chances: numbers(...times(10, (i) => (i < 5 ? 0.95 : 0.7))), folds: [range(10)] };
    const covered = Uint8Array.from(times(10, (i) => +(i < 8)));
    const values = Object.entries(TERMS).map(([name, term]) => [name, excessRisk(term, fit, covered, exact).value]);
    const expected = { l1: 0.2, under: 0.15, over: 0.05, l2: 0.04375, kl: 0.1714 };
    expect(values).toEqual(Object.entries(expected).map(([name, value]) => [name, expect.closeTo(value, 4)]));
  });

  it('comes close to a known distance from below, and finds it every time', () => {
    const runs = times(8, (seed) => {
      const { binned, covered } = draw(5000, 3, seed, (x) => (x > 0.5 ? 0.98 : 0.82));
      const fit = crossFit(binned, covered, seed);
      expect(dependenceTest(fit, covered, seed)).toBe(0.005);
      return [TERMS.l1, TERMS.l2].map((term) => excessRisk(term, fit, covered, exact).value);
    });
    expect(Math.abs(average(runs.map(([l1]) => l1)) - 0.078)).toBeLessThan(0.004);
    expect(Math.abs(average(runs.map(([, l2]) => l2)) - 0.0058)).toBeLessThan(0.0006);
  });

  it('is quiet when coverage is the same everywhere', () => {
    const runs = times(150, (seed) => {
      const { binned, covered } = draw(500, 2, seed, () => 0.9);
      const fit = crossFit(binned, covered, seed);
      return { p: dependenceTest(fit, covered, seed), ...excessRisk(TERMS.l1, fit, covered, exact) };
    });
    expect(Math.abs(average(runs.map(({ value }) => value)))).toBeLessThan(0.004);
    expect(average(runs.map(({ p }) => +(p <= 0.05)))).toBeLessThan(0.085);
    expect(average(runs.map(({ value, floor }) => +(value > floor)))).toBeLessThan(0.05);
  });

  it('is not fooled by people who recur with the same features and the same miss', () => {
    const units = range(1600).map((row) => row >> 3);
    const pValues = times(20, (seed) => {
      const { matrix, covered } = draw(200, 1, seed, () => 0.8);
      const repeated = pick(covered, units);
      return dependenceTest(
        crossFit(binFeatures([pick(matrix.values, units)], 1600), repeated, seed, units),
        repeated,
        seed,
        units,
      );
    });
    expect(pValues.filter((p) => p <= 0.05).length).toBeLessThanOrEqual(3);
  });

  it('stays finite when all rows, or all but one, are covered', () => {
    const { binned } = draw(3000, 2, 1, () => 1);
    for (const misses of [0, 1]) {
      const covered = new Uint8Array(3000).fill(1, misses);
      expect(excessRisk(TERMS.l1, crossFit(binned, covered, 0), covered, exact).value).toBeCloseTo(0.1, 2);
    }
  });
});
