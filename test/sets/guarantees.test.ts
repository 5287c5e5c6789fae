// Each method's promise, averaged over seeded simulations.
import { describe, expect, it } from 'vitest';
import { METHOD_NAMES } from '../../engine/conformal/methods/index.js';
import { decompose } from '../../engine/conformal/sets/decompose.js';
import { seededRandom, shuffle } from '../../engine/stats/random.js';
import { summariseByGroup } from '../../engine/stats/summary.js';
import { average, experimentOn, seeds, setsOf, simulate } from './simulate.js';

const withFeature = (data) => ({
  ...data,
  features: () => ({ values: Float64Array.from(data.groups), rows: data.groups.length, columns: 1 }),
});

/** One method's test rows, pooled over many fresh data sets. */
function pooled(method, settings = {}, shape = {}, runs = 120) {
  return seeds(runs).flatMap((seed) => {
    const data = withFeature(simulate({ rows: 800, classes: 5, groups: 3, seed, ...shape }));
    const experiment = experimentOn(data, { seed, empty: 'keep', ...settings });
    const fit = experiment.fit(method);
    const [{ sizes, covered, levels }] = experiment.count([fit]);
    return Array.from(covered, (hit, i) => {
      const [group, label] = [experiment.test.groups[i], experiment.testLabels[i]];
      return {
        seed,
        hit,
        size: sizes[i],
        group,
        label,
        level: levels?.[i] ?? fit.fitted.level,
        clusters: fit.fitted.clusters,
      };
    });
  });
}
const coverage = (rows) => average(rows.map(({ hit }) => hit));
/** Coverage is taken within each data set and then averaged, as a conditional guarantee is stated. */
const coverageWhere = (rows, keep) =>
  average(
    seeds(120)
      .map((seed) => coverage(rows.filter((row) => row.seed === seed && keep(row))))
      .filter(Number.isFinite),
  );

describe('coverage', () => {
  it.each([
    ...['hinge', 'aps', 'raps', 'saps', 'pas'].map((score) => ['marginal', score]),
    ...['equal-size', 'equal-size-blind'].flatMap((method) => [
      [method, 'hinge'],
      [method, 'raps'],
    ]),
    ['localized', 'hinge'],
  ])('%s with the %s score covers 90%% of all rows, and little more', (method, score) => {
    const found = coverage(pooled(method, { score }, { sharpness: 1.5 }));
    expect(found).toBeGreaterThan(0.893);
    expect(found).toBeLessThan(0.92);
  });

  it('holds after tuning, and under heavy ties', () => {
    expect(coverage(pooled('marginal', { score: 'raps', tune: 'size' }, { rows: 400 }, 60))).toBeGreaterThan(0.888);
    expect(coverage(pooled('equal-size', {}, { decimals: 1 }))).toBeGreaterThan(0.893);
  });

  it.each([
    ['mondrian', (row) => row.group, [0, 1, 2]],
    ['class-conditional', (row) => row.label, [0, 1, 2, 3, 4]],
    ['group-clustered', (row) => row.clusters[row.group], [0, 1]],
    ['label-clustered', (row) => row.clusters[row.label], [0, 1]],
  ])('%s covers 90%% of each of its parts', (method, partOf, parts) => {
    const rows = pooled(method);
    for (const part of parts) expect(coverageWhere(rows, (row) => partOf(row) === part)).toBeGreaterThan(0.887);
  });

  it('label-weighted covers 90% averaged over classes, where marginal does not', () => {
    const macro = (method) => {
      const rows = pooled(method, {}, { sharpness: 1 });
      return average([0, 1, 2, 3, 4].map((label) => coverageWhere(rows, (row) => row.label === label)));
    };
    expect(macro('label-weighted')).toBeGreaterThan(0.895);
    expect(macro('marginal')).toBeLessThan(0.88);
  });

  it('backward covers at least one minus its mean level', () => {
    const rows = pooled('backward', { cap: 2 }, {}, 20);
    expect(rows.every(({ size }) => size === 2)).toBe(true);
    expect(coverage(rows)).toBeGreaterThan(1 - average(rows.map(({ level }) => level)));
  });

  it('adaptive-level keeps misses per level at most 1, at about the size asked for', () => {
    const rows = pooled('adaptive-level', { size: 2.5 }, {}, 20);
    expect(average(rows.map(({ hit, level }) => (hit ? 0 : 1 / level)))).toBeLessThan(1);
    expect(average(rows.map(({ size }) => size))).toBeCloseTo(2.5, 1);
  });
});

describe('size', () => {
  it.each([
    [0.6, 'keep'],
    [1.3, 'fill'],
    [3.7, 'fill'],
  ])('average-k meets a mean size of %f (empty sets: %s)', (size, empty) => {
    expect(average(pooled('average-k', { size, empty }, {}, 30).map((row) => row.size))).toBeCloseTo(size, 1);
  });

  it("average-k takes marginal's size unless told", () => {
    const size = (method) => average(pooled(method, {}, {}, 10).map((row) => row.size));
    expect(size('average-k')).toBeCloseTo(size('marginal'), 1);
  });

  it.each([10, 200])('equal-size closes most of a real gap among %i classes, in step with its strength', (classes) => {
    const experiment = experimentOn(simulate({ rows: 20_000, classes, sharpness: classes > 10 ? 5 : 2.5 }));
    const fits = [0, 0.5, 1].map((strength) => experiment.fit('equal-size', { strength }));
    const [none, half, full] = experiment.count(fits).map(({ sizes }) => {
      const means = summariseByGroup(sizes, { codes: experiment.test.groups, count: 4 }).map(({ mean }) => mean);
      return Math.max(...means) - Math.min(...means);
    });
    expect(full).toBeLessThan(0.25 * none);
    expect(half).toBeGreaterThan(full);
    expect(half).toBeLessThan(0.75 * none);
  });
});

describe('reductions', () => {
  const data = simulate({ rows: 600, classes: 6 });
  const sets = (method, settings = {}) => {
    const experiment = experimentOn(data, settings);
    return setsOf(experiment, method);
  };
  it.each(['label-clustered', 'group-clustered'])('%s at K = 1 is marginal', (method) => {
    expect(sets(method, { clusters: 1 })).toEqual(sets('marginal'));
  });
  it('RAPS with no penalty is APS', () => {
    expect(sets('marginal', { score: { name: 'raps', temperature: 1, penalty: 0, freeRanks: 2 } })).toEqual(
      sets('marginal', { score: 'aps' }),
    );
  });
});

it.each([undefined, 'size', 'gap'])(
  'scrambling the test labels changes no set and no tuned choice (tune: %s)',
  (tune) => {
    for (const score of ['raps', 'pas']) {
      const data = withFeature(simulate({ rows: 700, classes: 6, seed: 3 }));
      const honest = experimentOn(data, { score, tune });
      const labels = data.labels.slice();
      shuffle(honest.testLabels.slice(), seededRandom(1, 'test')).forEach(
        (label, i) => (labels[honest.test.index[i]] = label),
      );
      const scrambled = experimentOn({ ...data, labels }, { score, tune });
      expect(scrambled.testLabels).not.toEqual(honest.testLabels);
      expect(scrambled.scorer.spec).toEqual(honest.scorer.spec);
      for (const method of METHOD_NAMES) expect(setsOf(scrambled, method)).toEqual(setsOf(honest, method));
    }
  },
);

it('the signed parts sum to the gap and the bound is at least the gap, whatever labels a group lacks', () => {
  for (const seed of seeds(300)) {
    const random = seededRandom(seed, 'test');
    const below = (n) => Math.floor(n * random());
    const [rows, classes] = [4 + below(60), 1 + below(12)];
    const groups = Int32Array.from({ length: rows }, (_, i) => (i < 2 ? i : below(3)));
    const labels = groups.map((group) => (below(1 + below(classes)) + 2 * group) % classes);
    const sizes = Uint16Array.from(labels, (label) => below(3 + label));
    const clusters = Array.from({ length: classes }, () => below(4) - 1);
    const [a, b] = [0, 1].map((group) => average(sizes.filter((_, i) => groups[i] === group)));
    const { signed, bound } = decompose({ sizes, labels, groups }, clusters, [0, 1]);
    expect(signed.withinClusters + signed.betweenClusters + signed.betweenGroups).toBeCloseTo(a - b, 10);
    for (const part in signed) expect(bound[part]).toBeGreaterThanOrEqual(Math.abs(signed[part]) - 1e-10);
  }
});

describe('guarded', () => {
  it.each(['hinge', 'aps'])('keeps both promises with the %s score, where marginal gives up a class', (score) => {
    const worstClass = (rows) =>
      Math.min(...[0, 1, 2, 3, 4].map((label) => coverageWhere(rows, (row) => row.label === label)));
    const run = (method, guard?) =>
      seeds(120).flatMap((seed) => {
        // The same model every time, so that the same class is the rare one.
        const experiment = experimentOn(skewed, { seed, score, guard, empty: 'keep' });
        const [{ covered }] = experiment.count([experiment.fit(method)]);
        return Array.from(covered, (hit, i) => ({ seed, hit, label: experiment.testLabels[i] }));
      });
    const skewed = simulate({ rows: 1000, classes: 5, sharpness: 0.5, alike: true });
    const guarded = run('guarded');
    expect(coverage(guarded)).toBeGreaterThan(0.895);
    expect(worstClass(guarded)).toBeGreaterThan(0.785);
    expect(worstClass(run('guarded', 0.88))).toBeGreaterThan(0.868);
    expect(worstClass(run('marginal'))).toBeLessThan(0.75);
  });

  it.each(seeds(12))('is the union of the marginal set and the class-conditional one at the guard (%i)', (seed) => {
    const alpha = [0.05, 0.1, 0.4][seed % 3];
    const data = simulate({ rows: 1500, classes: 2 + (seed % 5), seed, decimals: seed % 2 ? 2 : undefined });
    const experiment = experimentOn(data, { seed, alpha, empty: 'keep', score: seed > 6 ? 'raps' : 'hinge' });
    const sets = (name, changes = {}) => experiment.count([experiment.fit(name, changes)], { list: true })[0].members!;
    const [marginal, own] = [sets('marginal'), sets('class-conditional', { alpha: [0.1, 0.2, 0.7][seed % 3] })];
    const union = marginal.map((set, row) => [...new Set([...set, ...own[row]])].sort());
    expect(sets('guarded').map((set) => set.sort())).toEqual(union);
  });

  it('leaves a class with too few rows at the marginal threshold', () => {
    const data = simulate({ rows: 1000, classes: 3 });
    data.labels.forEach((label, row) => label === 2 && row > 5 && (data.labels[row] = 0));
    const { threshold, byLabel } = experimentOn(data).fit('guarded').fitted;
    expect(byLabel![2]).toBe(threshold);
  });
});

it('mondrian-class covers 90% of every class in every group', () => {
  const rows = pooled('mondrian-class', {}, { classes: 3, groups: 2 });
  for (const cell of [0, 1, 2, 3, 4, 5])
    expect(coverageWhere(rows, ({ group, label }) => 3 * group + label === cell)).toBeGreaterThan(0.887);
});
