import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { inferSchema, initParser } from 'udsv';
import { beforeAll, describe, expect, it } from 'vitest';
import { METHOD_NAMES, METHODS } from '../../engine/conformal/methods/index.js';
import { threshold } from '../../engine/conformal/threshold.js';
import { range } from '../../engine/stats/arrays.js';
import { seededRandom } from '../../engine/stats/random.js';
import { describeWith, sharedData } from '../support/needs.js';
import { csvOf } from '../support/rows.js';
import { analyse, codesOf, fairset, predictSets, refusal, rowOf, sample, scratch } from '../support/run.js';
import { asSource, average, experimentOn, seeds, simulate } from './simulate.js';

const weighable = METHOD_NAMES.filter((name) => !METHODS[name].unweighted && !METHODS[name].needsFeatures);

it('a weighted threshold gives the new row the largest weight', () => {
  const [scores, weights] = [Float64Array.of(4, 1, 3, 2), Float64Array.of(1, 4, 2, 1)];
  // Of 8 + 4, the scores in order hold 4, 5, 7 and 8.
  expect([0.3, 1 / 3, 0.5, 0.6, 0.7].map((alpha) => threshold(scores, alpha, weights))).toEqual([Infinity, 4, 3, 2, 1]);
});

it.each(weighable)('with equal weights, %s fits what it fits with none', (method) => {
  const data = simulate({ rows: 3000, classes: 5, groups: 3 });
  const [plain, weighted] = [data, { ...data, weights: new Float64Array(3000).fill(2.5) }].map(
    (rows) => experimentOn(rows).fit(method).fitted,
  );
  const near = (fitted) =>
    JSON.stringify(fitted, (_, value) => (typeof value === 'number' ? value.toPrecision(9) : value));
  expect(near(weighted)).toEqual(near(plain));
});

describe('figures and their errors are those of a survey package', () => {
  const text = csvOf(
    Array.from(range(1200), (row) => {
      const w = 1 + ((row * 37) % 101) ** 2 / 200;
      const set = ['p', 'q', 'r', 's'].slice(0, 1 + ((row * 7) % 3) + +(w > 30)).join('|');
      const label = (row * 13) % 10 > 0 || w > 40 ? 'p' : 'z';
      return { group: row % 5 < 2 ? 'a' : 'b', person: Math.floor(row / 3), sample_weight: w, label, set };
    }),
  );
  // From record-survey.py, with samplics 0.6.1: the standard errors of all rows and of group a.
  it.each([
    ['', { size: [0.0359863, 0.0561738], coverage: [0.0082952, 0.0198891] }],
    ['person', { size: [0.0272557, 0.0533227], coverage: [0.007918, 0.0181778] }],
  ])('with unit "%s"', async (unit, errors) => {
    const report = await analyse('audit', { name: 'survey.csv', text }, { sets: 'set', group: 'group', unit });
    const rows = [rowOf(report, 'methods', {}), rowOf(report, 'groups', { group: 'a' })];
    const values = { size: [2.5440882, 2.5338375], coverage: [0.93373265, 0.83538031] };
    for (const figure of ['size', 'coverage']) {
      rows.forEach((row, k) => {
        const { value, low, high } = row[figure];
        expect(value).toBeCloseTo(values[figure][k], 7);
        expect((high - low) / (2 * 1.96) / errors[figure][k]).toBeCloseTo(1, 1.6);
      });
    }
  });
});

describe('where the sample has too few of the hard rows, and weights say so', () => {
  const methods = weighable.filter((name) => METHODS[name].covers !== 'nothing');
  function run(seed: number) {
    const population = simulate({ rows: 6000, classes: 4, groups: 1, seed });
    const { values } = population.probabilities;
    const random = seededRandom(seed, 'survey');
    const chanceOf = (row: number) => (values[4 * row + population.labels[row]] < 0.3 ? 0.15 : 0.6);
    const rows = range(6000).filter((row) => random() < chanceOf(row));
    const data = {
      probabilities: {
        values: Float64Array.from([...rows].flatMap((row) => [...values.subarray(4 * row, 4 * row + 4)])),
        rows: rows.length,
        columns: 4,
      },
      ...{ labels: rows.map((row) => population.labels[row]), groups: rows.map((row) => row % 2), groupCount: 2 },
      weights: Float64Array.from(rows, (row) => 1 / chanceOf(row)),
    };
    const experiment = experimentOn(data, { seed, empty: 'keep' });
    const ignoring = {
      ...experiment.fit('marginal'),
      fitted: experimentOn({ ...data, weights: undefined }, { seed }).fit('marginal').fitted,
    };
    return experiment.measure([...methods.map((name) => experiment.fit(name)), ignoring]);
  }
  let runs;
  beforeAll(() => void (runs = seeds(300).map(run)), 120_000);

  it('ignoring them under-covers the population', () => {
    expect(average(runs.map((run) => run.at(-1)!.coverage!.value))).toBeLessThan(0.8);
  });

  it.each(methods)('%s covers it, and seldom finds a gap between alike groups', (method) => {
    const own = runs.map((run) => run[methods.indexOf(method)]);
    expect(average(own.map(({ coverage }) => coverage!.value))).toBeGreaterThan(0.892);
    for (const gap of ['sizeGap', 'coverageGap']) {
      expect(average(own.map((measured) => +(measured[gap].gap.low > 0))), gap).toBeLessThanOrEqual(0.08);
    }
  });
});

describe('in an audit', () => {
  const data = simulate({ rows: 3000, classes: 4, groups: 2 });
  const weightOf = (row: number) => row % 4;
  const source = asSource(data, { sample_weight: weightOf, x: (row) => row % 13 });

  it('they are inferred, reported with their effective size, and not needed of new rows', async () => {
    const report = await analyse('audit', source, { group: 'group' });
    expect(report.findings.find(({ code }) => code === 'weighted').text).toMatch(
      /effective sample size.*750 rows of weight 0/,
    );
    const { n, effective } = rowOf(report, 'groups', {});
    expect(effective / n).toBeCloseTo(6 / 7, 1);
    expect((await predictSets(report, asSource(data), { method: 'mondrian' })).members).toHaveLength(3000);
  });

  it('a bare "weight" is only pointed out', async () => {
    const report = await analyse('audit', asSource(data, { weight: weightOf }), {
      group: 'group',
      methods: 'marginal',
    });
    expect([report.options.weight, codesOf(report)]).toEqual(['', expect.arrayContaining(['weights-unused'])]);
  });

  it('a method that cannot take them is refused', async () => {
    expect((await refusal(analyse('audit', source, { group: 'group', methods: 'average-k' }))).code).toBe(
      'method-takes-no-weights',
    );
  });
});

it('intervals cover the population that the weights stand for', async () => {
  const random = seededRandom(1, 'errors');
  const rows = Array.from(range(8000), (row) => {
    const isNoisy = row % 10 === 0;
    return { y: (random() - 0.5) * (isNoisy ? 20 : 2), prediction: 0, sample_weight: isNoisy ? 9 : 1 };
  });
  const report = await analyse('intervals', { name: 'y.csv', text: csvOf(rows) });
  // Half of the population is noisy, so the interval must hold 80% of that half.
  expect(Math.abs(report.calibration.methods.split.threshold - 8)).toBeLessThan(0.6);
  expect(rowOf(report, 'methods', {}).coverage.value).toBeCloseTo(0.9, 1.3);
});

describe("a method that reads the audit's rows again weighs them as the audit did", () => {
  const predicted = (text: string, analysis: string, flags: string[]) => {
    const cwd = scratch({ 'rows.csv': text });
    expect(fairset([analysis, 'rows.csv', ...flags, '--out', 'r.fairset.json'], { cwd }).stderr).toBe('');
    const [header, ...lines] = text.trim().split('\n');
    const tested = lines.filter((line) => /,test,|,,/.test(line) && !line.includes(',,,,,'));
    writeFileSync(path.join(cwd, 'new.csv'), [header, ...tested].join('\n'));
    const { stdout } = fairset(['predict', 'r.fairset.json', 'new.csv', '--method', flags[1]], { cwd });
    const rows: any[] = initParser(inferSchema(stdout, { col: ',' })).stringObjs(stdout);
    const total = (valueOf) => rows.reduce((sum, row) => sum + row.sample_weight * valueOf(row), 0);
    const audited = rowOf(JSON.parse(readFileSync(path.join(cwd, 'r.fairset.json'), 'utf8')), 'methods', {});
    expect(total((row) => row.width ?? row.size) / total(() => 1)).toBeCloseTo(
      (audited.width ?? audited.size).value,
      5,
    );
  };

  it('cv-plus', () => {
    const [header, ...lines] = readFileSync(sample('synthetic_folds.csv'), 'utf8').trim().split('\n');
    const text = [`sample_weight,${header}`, ...lines.map((line) => `${1 + (parseFloat(line) % 3) ** 2},${line}`)].join(
      '\n',
    );
    predicted(text, 'intervals', ['--methods', 'cv-plus']);
  });

  it('localized, with a key and ordered classes', () => {
    const more = {
      id: (row) => `k${row}`,
      split: (row) => (row % 3 ? 'calibration' : 'test'),
      sample_weight: (row) => 1 + (row % 7),
      x: (row) => row % 31,
    };
    const { text } = asSource(simulate({ rows: 1500, classes: 4, groups: 2 }), more);
    predicted(text, 'audit', ['--methods', 'localized', '--score', 'aps', '--ordered', '--group', 'group']);
  });
});

describeWith(['sharedData'], 'on a real survey', () => {
  it('the size gap by sex is well above the unweighted one', async () => {
    const gapWith = async (weight) =>
      rowOf(
        await analyse('audit', `${sharedData}/crash_severity.csv`, { group: 'sex', methods: 'marginal', weight }),
        'methods',
        {},
      ).sizeGap.value;
    expect(await gapWith('weight')).toBeGreaterThan(1.3 * (await gapWith('')));
  });
});
