// The quick ways to an order statistic, a floor and a mean, against the slow and plain ones.
import { describe, expect, test } from 'vitest';
import { binomialQuantiles, DRAWS, rateFloor } from '../../engine/stats/floor.js';
import { kthSmallest, OrderStatistics, valueAtWeight } from '../../engine/stats/quantile.js';
import { seededRandom, streamKey, uniformAt } from '../../engine/stats/random.js';
import { summariseByGroup } from '../../engine/stats/summary.js';

describe.each([1, 2, 3, 4, 5, 6])('seed %i', (seed) => {
  const random = seededRandom(seed, 'selection');
  const below = (n) => Math.floor(n * random());

  test('the k-th smallest is that of sorting, among ties and in an order that misleads the pilot', () => {
    const draws = [
      random,
      () => below(3),
      () => Math.max(0.9, random()),
      (_, i) => (i % 125 ? random() : 2 + random()),
    ];
    for (const draw of draws) {
      const values = Float64Array.from({ length: 8000 + 8 * below(3) }, draw);
      const sorted = values.toSorted();
      for (const k of [1, 1 + below(8000), 7200, values.length]) expect(kthSmallest(values, k)).toBe(sorted[k - 1]);

      // What is kept of earlier questions must not change a later answer, near them or far.
      const order = new OrderStatistics([values.subarray(0, 3), values.subarray(3, 3), values.subarray(3)]);
      for (let asked = 0; asked < 40; asked++) {
        const k = asked % 4 ? 7000 + below(400) : 1 + below(8000);
        expect(order.kthSmallest(k)).toBe(sorted[k - 1]);
        const limit = sorted[Math.max(0, k - below(300))] + (asked % 2) * 1e-9;
        const under = sorted.filter((value) => value < limit).length;
        expect(order.countUpTo(limit)).toEqual([under, sorted.filter((value) => value <= limit).length]);
      }
    }
  });

  test('a weighted quantile is the first value whose rows weigh enough, with ties, infinities and equal weights', () => {
    for (let trial = 0; trial < 60; trial++) {
      const draws = [random, () => below(4), () => [-Infinity, 0.5, Infinity][below(3)]];
      const values = Float64Array.from({ length: below(300) }, draws[trial % 3]);
      const weights = values.map(trial % 2 ? () => 0.1 : () => below(3) * random());
      const upTo = (limit) => values.reduce((total, value, i) => total + (value <= limit ? weights[i] : 0), 0);
      for (const share of [0, 0.5, random(), 1, 1.01]) {
        const needed = share * upTo(Infinity);
        const expected = values.toSorted().find((value) => upTo(value) >= needed) ?? Infinity;
        expect(valueAtWeight(values, weights, needed)).toBe(expected);
      }
    }
  });

  test.each([2, 30, 400])('the floor of %i rates is that of looking up every draw', (groups) => {
    const counts = Array.from({ length: groups }, () => 5 + below(seed % 2 ? 40 : 2000));
    const [rate, key] = [0.6 + 0.39 * random(), streamKey(seed, 'rate floor')];
    const tables = counts.map((trials) => binomialQuantiles(trials, rate));
    const ranges = Array.from({ length: DRAWS }, (_, draw) => {
      const rates = counts.map((trials, group) => tables[group](uniformAt(key, group + 1 + draw * groups)) / trials);
      return Math.max(...rates) - Math.min(...rates);
    });
    expect(rateFloor(counts, rate, seed)).toBe(ranges.sort((a, b) => a - b)[0.95 * DRAWS - 1]);
  });

  test('bytes that are tallied first give the summaries of the same numbers added up', () => {
    const sizes = Uint8Array.from({ length: 5000 }, () => below(256));
    const grouping = { codes: Uint16Array.from(sizes, () => below(3)), count: 4 };
    expect(summariseByGroup(sizes, grouping)).toEqual(summariseByGroup(Float64Array.from(sizes), grouping));
  });
});
