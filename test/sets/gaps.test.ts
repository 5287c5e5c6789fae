// Do the intervals and floors of gaps mean what they say?
import binomialCdf from '@stdlib/stats-base-dists-binomial-cdf';
import { describe, expect, it } from 'vitest';
import { generator } from '../../bench/workloads.mjs';
import { measure } from '../../engine/conformal/measure.js';
import { binomialQuantiles } from '../../engine/stats/floor.js';
import { meanGap, rateGap } from '../../engine/stats/gap.js';
import { quantile } from '../../engine/stats/quantile.js';
import { seededRandom, shuffle } from '../../engine/stats/random.js';
import { rateEstimate, summarise, summariseByGroup } from '../../engine/stats/summary.js';
import { average, experimentOn, seeds, simulate } from './simulate.js';

const settings = { seed: 0, minGroup: 30 };
const spreadOf = (values) => Math.max(...values) - Math.min(...values);

function marginalSets(shape) {
  const experiment = experimentOn(simulate(shape), { seed: shape.seed });
  const grouping = { codes: experiment.test.groups, count: shape.groups };
  const [counts] = experiment.count([experiment.fit('marginal')]);
  return { counts, grouping, ...measure(counts, grouping, settings) };
}

it.each([2, 12])('calls %i alike groups unequal in at most 8%% of 400 files', (groups) => {
  const files = seeds(400).map((seed) =>
    marginalSets({ rows: 150 * groups + 500, classes: 5, groups, alike: true, seed }),
  );
  expect(average(files.map(({ sizeGap }) => +(sizeGap!.gap.low > 0)))).toBeLessThanOrEqual(0.08);
  expect(average(files.map(({ coverageGap }) => +(coverageGap!.gap.low > 0)))).toBeLessThanOrEqual(0.08);
});

describe.each([
  [
    [0.9, 0.8],
    [300, 60],
  ],
  [
    [0.95, 0.9, 0.9, 0.7],
    [40, 400, 100, 50],
  ],
])('with the true rates %j in groups of %j rows', (rates, rows) => {
  const codes = Int32Array.from(rows.flatMap((n, group) => Array(n).fill(group)));
  const holdsTruth = (gapOf, draw, truth) =>
    average(
      seeds(400).map((seed) => {
        const { uniform } = generator(seed);
        const values = Float64Array.from(codes, (group) => draw(uniform, rates[group]));
        const { low, high } = gapOf(summariseByGroup(values, { codes, count: rates.length }), settings).gap;
        return +(low <= truth && truth <= high);
      }),
    );
  it('the interval holds the coverage gap at least 92% of the time', () => {
    expect(holdsTruth(rateGap, (uniform, rate) => +(uniform() < rate), spreadOf(rates))).toBeGreaterThanOrEqual(0.92);
  });
  it('the interval holds a gap in skewed sizes at least 92% of the time', () => {
    const geometric = (uniform, rate) => Math.ceil(Math.log(uniform()) / Math.log(1 - rate / 2));
    expect(holdsTruth(meanGap, geometric, spreadOf(rates.map((rate) => 2 / rate)))).toBeGreaterThanOrEqual(0.92);
  });
});

it("gives SciPy's Welch interval for two groups of equal variance", () => {
  // scipy.stats.ttest_ind(a, b, equal_var=False).confidence_interval(), on samples with these moments.
  const groups = [
    { rows: 40, n: 40, mean: 3, variance: 4 },
    { rows: 60, n: 60, mean: 2, variance: 4 },
  ];
  expect(meanGap(groups, settings)!.gap).toMatchObject({
    value: 1,
    low: expect.closeTo(0.18811577, 6),
    high: expect.closeTo(1.81188423, 6),
  });
});

it('puts the floor where permuting the rows does', () => {
  const { counts, grouping, sizeGap, coverageGap } = marginalSets({
    rows: 5000,
    classes: 8,
    groups: 5,
    alike: true,
    seed: 1,
  });
  const random = seededRandom(1, 'test');
  const codes = grouping.codes.slice();
  for (const [values, { gap }] of [
    [counts.sizes, sizeGap],
    [counts.covered, coverageGap],
  ] as any) {
    const gaps = seeds(3000).map(() =>
      spreadOf(summariseByGroup(values, { ...grouping, codes: shuffle(codes, random) }).map(({ mean }) => mean)),
    );
    expect(Math.abs(gap.floor / quantile(gaps, 0.95) - 1)).toBeLessThan(0.08);
  }
});

it('counts people, not rows: five copies of each row change no interval and no floor', () => {
  const { counts, grouping } = marginalSets({ rows: 1000, classes: 5, groups: 3, seed: 1 });
  const copies = (values) => Int32Array.from({ length: 5 * values.length }, (_, i) => values[i % values.length]);
  const units = copies([...counts.sizes.keys()]);
  const copied = { codes: copies(grouping.codes), count: 3, units };
  const near = (figure) =>
    Object.fromEntries(Object.entries(figure).map(([key, value]) => [key, expect.closeTo(value as number, 9)]));
  for (const [values, gapOf] of [
    [counts.sizes, meanGap],
    [counts.covered, rateGap],
  ] as any) {
    expect(gapOf(summariseByGroup(copies(values), copied), settings).gap).toEqual(
      near(gapOf(summariseByGroup(values, grouping), settings).gap),
    );
  }
  expect(rateEstimate(summarise(copies(counts.covered), { units }))).toEqual(
    near(rateEstimate(summarise(counts.covered))),
  );
});

it.each([
  [5, 0.5],
  [30, 0.999],
  [40, 0.001],
  [536, 0.9],
  [2_000_000, 0.9],
])('inverts the binomial distribution of %i trials at %f as the library defines it', (trials, rate) => {
  const hitsAt = binomialQuantiles(trials, rate);
  for (const level of [1e-7, 0.001, 0.3, 0.55, 0.975, 1 - 1e-7]) {
    expect(binomialCdf(hitsAt(level), trials, rate)).toBeGreaterThanOrEqual(level);
    expect(binomialCdf(hitsAt(level) - 1, trials, rate)).toBeLessThan(level);
  }
});
