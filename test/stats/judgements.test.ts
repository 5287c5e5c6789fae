import binomialCdf from '@stdlib/stats-base-dists-binomial-cdf';
import { randomBeta, randomBinomial } from 'd3-random';
import { describe, expect, it } from 'vitest';
import { qValues } from '../../engine/stats/false-discovery.js';
import { meanGap } from '../../engine/stats/gap.js';
import { seededRandom } from '../../engine/stats/random.js';
import { isShortOverall, shortfalls } from '../../engine/stats/shortfall.js';

const rate = (hits: number, n: number, calibrated?: number) => ({
  summary: { rows: n, n, mean: hits / n, variance: (hits * (n - hits)) / (n * (n - 1)) },
  calibrated,
});

it('gives the q-values of the example in Benjamini and Hochberg 1995, in the order given', () => {
  const ps = [
    0.0001, 0.0004, 0.0019, 0.0095, 0.0201, 0.0278, 0.0298, 0.0344, 0.0459, 0.324, 0.4262, 0.5719, 0.6528, 0.759, 1,
  ];
  const qs = qValues(ps.toReversed()).toReversed();
  expect(qs.map((q) => q <= 0.05)).toEqual(ps.map((_, i) => i < 4));
  expect(qs[5]).toBeCloseTo((0.0298 * 15) / 7, 12);
});

describe('a shortfall', () => {
  it('is the exact binomial test where the aim was exact, at a level shared by all that were looked at', () => {
    for (let hits = 100; hits <= 200; hits++) {
      const [found] = shortfalls([rate(hits, 200), rate(90, 100), rate(0, 0)], 0.9);
      const under = (limit: number) => binomialCdf(hits, 200, limit) <= 0.025;
      expect(found, `${hits}`).toBe(under(0.7) ? 'left behind' : under(0.89) ? 'short' : null);
    }
  });

  it('is found among 200 sound groups, each with a threshold of its own, in under 5% of files', () => {
    const random = seededRandom(1, 'groups');
    const [coverage, binomial] = [randomBeta.source(random)(45, 5), randomBinomial.source(random)];
    let [alarms, naive] = [0, 0];
    for (let file = 0; file < 100; file++) {
      const groups = Array.from({ length: 200 }, () => rate(binomial(100, coverage())(), 100, 49));
      alarms += +shortfalls(groups, 0.9).some(Boolean);
      naive += +shortfalls(
        groups.map(({ summary }) => ({ summary })),
        0.9,
      ).some(Boolean);
    }
    expect(alarms).toBeLessThanOrEqual(5);
    expect(naive).toBeGreaterThan(50);
  });

  it('over all rows must matter, however many rows there are', () => {
    expect(isShortOverall(rate(895_000, 1e6), 0.9)).toBe(false);
    expect(isShortOverall(rate(885_000, 1e6), 0.9)).toBe(true);
  });
});

it('luck widens each end of a gap from the side that could move it', () => {
  const groups = [5, 4].map((mean) => ({ rows: 100, n: 100, mean, variance: 0 }));
  const { gap } = meanGap(groups, { seed: 0, minGroup: 30 }, [
    { down: 0.3, up: 0 },
    { down: 0.1, up: 0.4 },
  ])!;
  expect(gap.low).toBeCloseTo(1 - 1.96 * 0.5, 3);
  expect(gap.high).toBeCloseTo(1 + 1.96 * 0.1, 3);
  expect(gap.floor).toBeCloseTo(1.96 * Math.sqrt(0.13), 1);
});
