// Small cases that can be checked by hand.
import { expect, it } from 'vitest';
import { classConditional } from '../../engine/conformal/methods/class-conditional.js';
import { cheapestSize, eValue } from '../../engine/conformal/apply/e-values.js';
import { labelWeightedThreshold } from '../../engine/conformal/methods/label-weighted.js';
import { localThresholds, neighboursOf } from '../../engine/conformal/methods/localized.js';
import { backward } from '../../engine/conformal/methods/backward.js';
import { scoreLabels } from '../../engine/conformal/rows.js';
import { range } from '../../engine/stats/arrays.js';
import { weightedKMeans } from '../../engine/stats/kmeans.js';
import { kthSmallest } from '../../engine/stats/quantile.js';
import { seededRandom } from '../../engine/stats/random.js';
import { wilson } from '../../engine/stats/summary.js';
import { conformalRank, rowsNeeded, threshold } from '../../engine/conformal/threshold.js';
import { scorerOf, specOf } from './simulate.js';

const upTo = (n: number) => Float64Array.from({ length: n }, (_, i) => n - i);

it.each([
  [9, 0.1, 9],
  [99, 0.07, 93],
  [9, 0.7, 3],
  [19, 0.1, 18],
  [8, 0.1, Infinity],
  [0, 0.1, Infinity],
])('the threshold of the scores 1 to %i at α = %f is %f', (n, alpha, expected) => {
  expect(threshold(upTo(n), alpha)).toBe(expected);
});

it.each([
  ['spread', (random) => random()],
  ['tied', (random) => Math.round(5 * random())],
  ['high just where a pilot looks', (random, i) => random() + +(i % 10 === 0)],
  ['infinite', (random) => (random() < 0.5 ? -Infinity : random() < 0.9 ? random() : Infinity)],
])('the threshold of many %s scores is what sorting gives, and they stay in their order', (name, score) => {
  const random = seededRandom(1, name);
  const scores = Float64Array.from({ length: 20_000 }, (_, i) => score(random, i));
  const [before, sorted] = [scores.join(), scores.toSorted()];
  for (const alpha of [0.001, 0.05, 0.1, 0.3, 0.6, 0.99]) {
    expect(threshold(scores, alpha)).toBe(sorted[conformalRank(scores.length, alpha) - 1]);
  }
  expect(scores.join() === before).toBe(true);
});

it('rounding never moves the rank, up to twenty million rows', () => {
  for (const n of [999, 99_999, 9_999_999, 19_999_999]) {
    for (let thousandths = 1; thousandths < 1000; thousandths++) {
      expect(conformalRank(n, thousandths / 1000)).toBe(((n + 1) * (1000 - thousandths)) / 1000);
    }
  }
  expect([0.1, 0.05, 0.03].map(rowsNeeded)).toEqual([9, 19, 33]);
});

it('gives Wilson intervals', () => {
  expect(wilson(80, 100)).toEqual({ value: 0.8, low: expect.closeTo(0.711, 3), high: expect.closeTo(0.867, 3) });
  expect(wilson(5, 5)).toEqual({ value: 1, low: expect.closeTo(0.566, 3), high: 1 });
});

const scores = Float64Array.of(...upTo(20).map((x) => x / 100), 0.3, 0.4, 0.5, 0.6, 0.7);
const labels = Int32Array.from(scores, (_, i) => +(i >= 20));

it('gives each class its own threshold', () => {
  const at = (alpha) =>
    classConditional.fit({ calibration: { scores, labels }, scorer: { classes: 2 } } as any, { alpha } as any);
  expect([at(0.3).byLabel, at(0.1).byLabel]).toEqual([
    [0.15, 0.7],
    [0.19, Infinity],
  ]);
});

it('weighs rare classes as much as common ones', () => {
  expect([0.3, 0.1].map((alpha) => labelWeightedThreshold(scores, labels, 2, alpha))).toEqual([0.5, Infinity]);
  expect(threshold(scores, 0.3)).toBe(0.19);
});

it('lets the rarest class enter first under the prevalence-adjusted score', () => {
  const scorer = scorerOf([[0.7, 0.2, 0.1]], specOf('pas', { classShares: [0.8, 0.15, 0.05] }));
  scorer.open(0);
  expect([0, 1, 2].map(() => [scorer.next(), scorer.label])).toEqual([
    [expect.closeTo(-1), 2],
    [expect.closeTo(-0.333, 3), 1],
    [expect.closeTo(0.125, 3), 0],
  ]);
});

it('trades size against level with e-values', () => {
  const eValues = [0.1, 1.5, 18].map((s) => eValue(s, 4.5, 9));
  expect(eValues).toEqual([expect.closeTo(0.217, 3), 2.5, 8]);
  expect([2, 5, 10].map((price) => cheapestSize((k) => eValues[k], 3, price))).toEqual([
    { size: 1, level: 0.4 },
    { size: 2, level: 0.125 },
    { size: 3, level: 0 },
  ]);
});

it("finds backward's level by leaving one row out", () => {
  // Every true label has surprise −ln 0.9 and the label left out −ln 0.1, so each row's level is the same.
  const scorer = scorerOf(Array(10).fill([0.9, 0.1]));
  const [index, labels] = [range(10), new Int32Array(10)];
  const calibration = { index, labels, ...scoreLabels(index, labels, scorer, true) };
  const level = (9 * Math.log(0.9) + Math.log(0.1)) / (10 * Math.log(0.1));
  expect(backward.fit({ scorer, calibration } as any, { alpha: 0.1 } as any)).toMatchObject({
    atLeast: 1,
    level: expect.closeTo(level, 12),
  });
});

it('weighs neighbours, with the row itself at infinity', () => {
  const rows: any = { index: range(4), scores: Float64Array.of(1, 2, 3, 4) };
  const neighbours = neighboursOf(rows, { values: Float64Array.of(0, 1, 2, 3), rows: 4, columns: 1 });
  expect([0.4, 0.2].map((alpha) => localThresholds(neighbours, 1, alpha)([0.5], Float64Array.of(1)))).toEqual([
    3,
    Infinity,
  ]);
});

it('clusters by weight', () => {
  const cluster = (weights) => weightedKMeans([[0], [4], [9]], weights, 2, seededRandom(0, 'test'));
  expect(cluster([1, 1, 1])).toEqual([0, 0, 1]);
  expect(cluster([100, 100, 1])).toEqual([0, 1, 1]);
});

it('selects what sorting finds, in sorted, tied and periodic values too', () => {
  const random = seededRandom(0, 'test');
  const shapes = [
    random,
    (i) => i,
    (i) => -i,
    (i) => i % 7,
    (i) => (i % 50 ? random() : 9),
    () => (random() < 0.9 ? 1 : Infinity),
  ];
  for (const length of [1501, 5000, 70_000]) {
    for (const shape of shapes) {
      const values = Float64Array.from({ length }, (_, i) => shape(i));
      const sorted = values.toSorted();
      const ranks = [1, 2, length >> 4, length >> 1, Math.ceil(0.9 * length), length - 1, length];
      expect(ranks.map((k) => kthSmallest(values, k))).toEqual(ranks.map((k) => sorted[k - 1]));
    }
  }
});
