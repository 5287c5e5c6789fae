// Groups that are alike in truth. A run raises a false alarm if any of its gaps is called real.
import { randomLcg, randomNormal } from 'd3-random';
import { expect, it } from 'vitest';
import { measureParity } from '../../engine/analyses/parity/measure.js';
import { isReal } from '../../engine/core/estimate.js';

const RUNS = 100;

function simulate(
  seed: number,
  { sizes, intercept = 0, slope = 1.5, bias = 0, weighted = false, rowsEach = 1, threshold = 0.5, noisier = 0 }: any,
) {
  const random = randomLcg(seed / 1000.3 + 0.123);
  const normal = randomNormal.source(random)();
  const rows = sizes.flatMap((size, group) =>
    Array.from({ length: size }, () => {
      const [logit, luck] = [intercept + slope * normal(), random()];
      const weight = weighted ? Math.exp(1.2 * normal()) : 1;
      return Array.from({ length: rowsEach }, () => {
        const own = logit + (rowsEach > 1 ? 0.3 * normal() : 0);
        const p = 1 / (1 + Math.exp(-own - bias - (group === 1 ? noisier * normal() : 0)));
        return { group, weight, p, label: +(luck < 1 / (1 + Math.exp(-own))) };
      });
    }).flat(),
  );
  const read: any = {
    classes: ['0', '1'],
    positive: 1,
    groups: { codes: Int32Array.from(rows, ({ group }) => group), levels: sizes.map((_, group) => `g${group}`) },
    labels: Int32Array.from(rows, ({ label }) => label),
    probabilities: { values: Float64Array.from(rows.flatMap(({ p }) => [1 - p, p])), rows: rows.length, columns: 2 },
    weights: weighted ? Float64Array.from(rows, ({ weight }) => weight) : undefined,
    units: rowsEach > 1 ? Int32Array.from(rows, (_, row) => row / rowsEach) : undefined,
  };
  return measureParity(read, { seed, minGroup: 30, threshold } as any, false).measures;
}

const shareOf = (design: object, alarms: (measures: any) => boolean) =>
  Array.from({ length: RUNS }, (_, seed) => +alarms(simulate(seed, design))).reduce((a, b) => a + b) / RUNS;

it.each([
  ['two equal groups', { sizes: [400, 400] }],
  ['eight groups, some tiny', { sizes: [1500, 600, 200, 100, 40, 31, 20, 8] }],
  ['a rare outcome', { sizes: [2000, 300], intercept: -3.5, threshold: 0.1 }],
  ['a model that is nearly always right', { sizes: [1500, 60], slope: 8 }],
  ['a miscalibrated model', { sizes: [2000, 100], bias: 0.6 }],
  ['very unequal weights', { sizes: [1500, 500], intercept: -1.5, weighted: true, threshold: 0.3 }],
  ['people with five rows each', { sizes: [250, 60], rowsEach: 5 }],
])(
  'raises at most 8% false alarms with %s',
  (_, design) => {
    const share = shareOf(design, (measures) =>
      Object.values<any>(measures).some(({ gap, outlier }) => isReal(gap?.gap) || outlier),
    );
    expect(share).toBeLessThanOrEqual(0.08);
  },
  120_000,
);

it.each(['auc', 'calibrationError'])("finds that one group's scores are noisier by its %s", (measure) => {
  expect(isReal(simulate(1, { sizes: [4000, 4000], noisier: 2 })[measure].gap.gap)).toBe(true);
});
