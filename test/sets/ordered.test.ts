import { describe, expect, it } from 'vitest';
import { applySets } from '../../engine/conformal/apply/apply.js';
import { METHOD_NAMES, METHODS } from '../../engine/conformal/methods/index.js';
import { analyse, fairset, predictSets, sample, scratch } from '../support/run.js';
import { asSource, average, experimentOn, seeds, setsOf, simulate, specOf } from './simulate.js';

describe('one row with a dip', () => {
  const probabilities = { values: Float64Array.of(0.3, 0.05, 0.4, 0.15, 0.1), rows: 1, columns: 5 };
  const setUnder = (rule, name = 'hinge') =>
    applySets({ score: specOf(name, { order: [0, 1, 2, 3, 4] }), seed: 0, empty: 'keep' }, [rule], {
      probabilities,
      index: Int32Array.of(0),
      list: true,
    })[0].members![0];

  it('grows by the likelier neighbour, and reaches what lies past the dip only through it', () => {
    expect([0.6, 0.85, 0.9, 0.95].map((threshold) => setUnder({ threshold }))).toEqual([
      [2],
      [2, 3],
      [2, 3, 4],
      [2, 3, 4, 1, 0],
    ]);
    expect(setUnder({ threshold: 0.650001 }, 'aps')).toEqual([2, 3, 4]);
  });

  it('fills in between the classes that pass their own thresholds', () => {
    expect(setUnder({ threshold: Infinity, byLabel: [0.95, 0, 0, 0.85, 0] })).toEqual([2, 3, 1, 0]);
    expect(setUnder({ threshold: Infinity, byLabel: [0, 0, 0.6, 0, Infinity] }).toSorted()).toEqual([2, 3, 4]);
    expect(setUnder({ threshold: Infinity, byLabel: [0, 0, 0, 0, 0] })).toEqual([]);
  });
});

const order = [3, 0, 5, 1, 4, 2];
const methods = METHOD_NAMES.filter((name) => !METHODS[name].needsFeatures);

it.each(['hinge', 'aps', 'raps', 'saps', 'pas'])(
  'with %s, no set has a hole, and each is counted as it is listed',
  (score) => {
    const experiment = experimentOn(simulate({ rows: 700, classes: 6, groups: 3, decimals: 2 }), {
      score: specOf(score, { order }),
      alpha: 0.2,
    });
    for (const method of methods) {
      const sets = setsOf(experiment, method);
      const places = sets.map((set) => set.map((label) => order.indexOf(label)));
      expect(
        places.filter((own) => Math.max(...own) - Math.min(...own) + 1 !== own.length),
        method,
      ).toEqual([]);
      const [{ sizes, covered }] = experiment.count([experiment.fit(method)]);
      expect([...sizes], method).toEqual(sets.map(({ length }) => length));
      expect([...covered], method).toEqual(sets.map((set, i) => +set.includes(experiment.testLabels[i])));
    }
  },
);

it.each(['hinge', 'aps'])('with %s, every promise of coverage holds', (score) => {
  const promising = methods.filter((name) => METHODS[name].covers !== 'nothing');
  const runs = seeds(40).map((seed) => {
    const experiment = experimentOn(simulate({ rows: 1500, classes: 6, groups: 2, seed }), {
      score: specOf(score, { order }),
      seed,
      empty: 'keep',
    });
    return experiment.count(promising.map((name) => experiment.fit(name))).map(({ covered }) => average(covered));
  });
  promising.forEach((method, m) => expect(average(runs.map((run) => run[m])), method).toBeGreaterThan(0.893));
});

it('takes the order of the columns or of the classes as given, and says what ranges cost', async () => {
  const wages = await analyse('audit', sample('wages.csv'), { group: 'parttime', methods: 'marginal', ordered: true });
  expect(wages.findings.find(({ code }) => code === 'ordered').text).toMatch(
    /order "under_200", "200_to_349".*sets that may have holes/,
  );
  const source = asSource(simulate({ rows: 300, classes: 3 }));
  const report = await analyse('audit', source, { methods: 'marginal', ordered: true, classes: ['c1', 'c0', 'c2'] });
  expect(report.calibration.score.order).toEqual([1, 0, 2]);
  expect((await predictSets(report, source)).members.map((set) => set.toSorted().join())).not.toContain('1,2');
});

it('predict shows a set as a range', () => {
  const cwd = scratch({
    'new.csv': 'p_c0,p_c1,p_c2\n0.5,0.499,0.001\n0,0,1\n',
    'a.csv': asSource(simulate({ rows: 300, classes: 3 })).text,
  });
  fairset(['audit', 'a.csv', '--ordered', '--methods', 'marginal', '--out', 'a.fairset.json'], { cwd });
  const { stdout } = fairset(['predict', 'a.fairset.json', 'new.csv', '--method', 'marginal'], { cwd });
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => line.split(',').at(-1)),
  ).toEqual(['range', 'c0 to c1', 'c2']);
});
