// The engine against a twin that sorts every row, scores every label and builds every set.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sizeCurves } from '../../engine/conformal/methods/size-curves.js';
import { streamKey, uniformAt } from '../../engine/stats/random.js';
import { experimentOn, simulate, specOf } from './simulate.js';

function scoreRow(data, row, spec, seed) {
  const { values, columns } = data.probabilities;
  let p: number[] = Array.from(values.subarray(row * columns, (row + 1) * columns));
  if (spec.classShares) p = p.map((x, k) => x / spec.classShares[k]);
  const order = [...p.keys()].sort((a, b) => p[b] - p[a] || a - b);
  const u = uniformAt(streamKey(seed, 'score'), row);
  const scores = p.map((own, label) => {
    const rank = order.indexOf(label) + 1;
    const above = order.slice(0, rank - 1).reduce((total, k) => total + p[k], 0);
    const top = p[order[0]];
    if (spec.name === 'aps') return above + u * own;
    if (spec.name === 'raps') return above + u * own + spec.penalty * Math.max(0, rank - spec.freeRanks);
    if (spec.name === 'saps') return rank === 1 ? u * top : top + (rank - 2 + u) * spec.penalty;
    return 1 - own;
  });
  return { order, scores, rank: (label) => order.indexOf(label) + 1, group: data.groups[row], label: data.labels[row] };
}

/** α is in hundredths, so that the index is exact. */
const kth = (sorted, percent, none: any = Infinity) =>
  sorted[Math.ceil(((sorted.length + 1) * (100 - percent)) / 100) - 1] ?? none;
const cut = (scores, percent) =>
  kth(
    scores.toSorted((a, b) => a - b),
    percent,
  );

/** For each method: given the calibration rows, is this label in this row's set? */
function twins(calibration, percent, { fitted, training }): Record<string, () => (row, label) => boolean> {
  const among = (keep) =>
    cut(
      calibration.filter(keep).map((row) => row.scores[row.label]),
      percent,
    );
  const byKey = (keyOfRow, keyOfCandidate) => {
    const known = new Map();
    return (row, label) => {
      const key = keyOfCandidate(row, label);
      if (!known.has(key))
        known.set(
          key,
          among((other) => key === -1 || keyOfRow(other) === key),
        );
      return row.scores[label] <= known.get(key);
    };
  };
  const { clusters, rankPenalty } = fitted;
  return {
    marginal: () =>
      byKey(
        () => 0,
        () => 0,
      ),
    mondrian: () =>
      byKey(
        (row) => row.group,
        (row) => row.group,
      ),
    'class-conditional': () =>
      byKey(
        (row) => row.label,
        (_, label) => label,
      ),
    'label-clustered': () =>
      byKey(
        (row) => clusters[row.label],
        (_, label) => clusters[label],
      ),
    'group-clustered': () =>
      byKey(
        (row) => clusters[row.group],
        (row) => clusters[row.group],
      ),
    backward() {
      let cap = 1;
      while (
        100 * calibration.filter((row) => row.rank(row.label) <= cap).length <
        (100 - percent) * calibration.length
      )
        cap++;
      return (row, label) => row.rank(label) <= cap;
    },
    'equal-size-blind'() {
      const raised = (row, label) => row.scores[label] + rankPenalty * row.rank(label);
      const limit = cut(
        calibration.map((row) => raised(row, row.label)),
        percent,
      );
      return (row, label) => raised(row, label) <= limit;
    },
    'equal-size'() {
      const { knots, pooled, byGroup, weights } = sizeCurves(training, percent / 100);
      const reshaped = (row, label) => {
        if (row.rank(label) === 1) return [-1, 0];
        const s = row.scores[label];
        const at = (j) => (1 - weights[row.group]) * pooled[j] + weights[row.group] * byGroup[row.group][j];
        const j = knots.findLastIndex((knot) => knot <= s);
        if (j < 0 || j === knots.length - 1) return [at(Math.max(j, 0)), s];
        return [at(j) + ((s - knots[j]) / (knots[j + 1] - knots[j])) * (at(j + 1) - at(j)), s];
      };
      const compare = (a, b) => a[0] - b[0] || a[1] - b[1];
      const limit = kth(calibration.map((row) => reshaped(row, row.label)).sort(compare), percent, [Infinity, 0]);
      return (row, label) => compare(reshaped(row, label), limit) <= 0;
    },
  };
}

const cases = fc.record({
  seed: fc.nat(),
  rows: fc.integer({ min: 20, max: 400 }),
  classes: fc.constantFrom(2, 3, 7, 45),
  groups: fc.integer({ min: 1, max: 5 }),
  sharpness: fc.constantFrom(0.5, 2.5, 8),
  decimals: fc.constantFrom(0, 1, 2),
  score: fc.constantFrom('hinge', 'aps', 'raps', 'saps', 'pas'),
  percent: fc.constantFrom(1, 7, 10, 30, 70),
  empty: fc.constantFrom('fill', 'keep'),
});

describe('the sets equal those of a brute-force twin', () => {
  it.each(Object.keys(twins([], 10, { fitted: {}, training: {} })))('%s', (method: any) => {
    const property = fc.property(cases, ({ score, percent, empty, ...shape }) => {
      const data = simulate(shape);
      const experiment = experimentOn(data, { score, alpha: percent / 100, empty, seed: shape.seed });
      const fit = experiment.fit(method);
      const scored = (index) => Array.from(index, (row) => scoreRow(data, row, fit.training.scorer.spec, shape.seed));
      const isIn = twins(scored(fit.training.calibration.index), percent, fit)[method]();
      const test = scored(experiment.test.index);
      const bare = test.map((row) => row.order.filter((label) => isIn(row, label)));
      const expected = bare.map((set, i) => (set.length === 0 && empty === 'fill' ? [test[i].order[0]] : set));

      // Counted beside another rule, which changes how deep the rows are ranked.
      const [, counts] = experiment.count([experiment.fit('marginal', { alpha: 0.2 }), fit]);
      expect(Array.from(counts.sizes)).toEqual(expected.map((set) => set.length));
      expect(Array.from(counts.covered)).toEqual(expected.map((set, i) => +set.includes(test[i].label)));
      expect(counts.empty).toBe(bare.filter((set) => set.length === 0).length);
      expect(experiment.count([fit], { list: true })[0].members!.map((set) => set.toSorted())).toEqual(
        expected.map((set) => set.toSorted()),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it('a temperature gives the sets of the tempered probabilities', () => {
    const data = simulate({ rows: 500, classes: 5 });
    const values = data.probabilities.values.map(Math.sqrt);
    for (let at = 0; at < values.length; at += 5) {
      const total = values.subarray(at, at + 5).reduce((a, b) => a + b);
      values.set(
        values.subarray(at, at + 5).map((x) => x / total),
        at,
      );
    }
    const sets = (experiment) => experiment.count([experiment.fit('marginal')], { list: true })[0].members;
    const tempered = sets(experimentOn(data, { score: specOf('aps', { temperature: 2 }) }));
    expect(tempered).toEqual(
      sets(experimentOn({ ...data, probabilities: { ...data.probabilities, values } }, { score: 'aps' })),
    );
    expect(tempered).not.toEqual(sets(experimentOn(data, { score: 'aps' })));
  });
});
