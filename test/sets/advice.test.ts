// The advice does no harm, says what it costs, and does not turn on the seed.
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { generator } from '../../bench/workloads.mjs';
import { describeWith, root, sharedData } from '../support/needs.js';
import { analyse, codesOf, predictSets, refusal, rowOf, sample } from '../support/run.js';
import { asSource, seeds, simulate } from './simulate.js';

const caseOf = (name: string) => path.join(root, 'test/fixtures/cases', name);
const insurance = (options = {}) => analyse('audit', sample('insurance.csv'), { group: 'ethnicity', ...options });

/** How often the commonest recommendation is made. */
async function steadiness(source: any, options = {}) {
  const made: string[] = [];
  for (const seed of seeds(20)) made.push((await analyse('audit', source, { ...options, seed })).recommendation.method);
  const times = (method: string) => made.filter((other) => other === method).length;
  const [method] = made.toSorted((a, b) => times(b) - times(a));
  return { method, times: times(method) };
}

/** A binary model. `chanceOf` gives the probability that it states, and the true one. */
function binary(rows: number, chanceOf: (u: number, group: string) => number[], seed = 1) {
  const { uniform } = generator(seed);
  const lines = Array.from({ length: rows }, (_, row) => {
    const group = row % 4 ? 'most' : 'few';
    const [stated, real = stated] = chanceOf(uniform(), group);
    return [group, uniform() < real ? 'yes' : 'no', 1 - stated, stated].join();
  });
  return { name: 'binary.csv', text: ['group,label,p_no,p_yes', ...lines].join('\n') };
}

describe('a class that is left behind', () => {
  it('heads the answer, and is guarded at a cost that is given for each group', async () => {
    const { answer, verdict, recommendation, tables } = await insurance();
    expect(answer.headline).toMatch(/cover the class "uninsured" only (4|5)\d% of the time, not 90%\.$/);
    expect(verdict).toBe([answer.headline, ...answer.evidence].join(' '));
    expect(recommendation.method).toBe('guarded');
    const size = (method, group) => rowOf({ tables }, 'groups', { method, group }).size.value;
    for (const group of ['Black', 'White', 'Other']) {
      const growth = Math.round(100 * (size('guarded', group) / size('marginal', group) - 1));
      expect(answer.cost).toContain(`${growth}% larger for ethnicity = ${group}`);
    }
    const shortfall = (method) => rowOf({ tables }, 'classes', { method, class: 'uninsured' }).shortfall;
    expect([shortfall('marginal'), shortfall('guarded')]).toEqual(['left behind', 'short']);
  });

  it.each([
    [{ cover: 'overall' }, 'marginal'],
    [{ cover: 'classes' }, 'class-conditional'],
    [{ cover: 'groups' }, 'mondrian-class'],
    [{ cover: 'both' }, 'mondrian-class'],
    [{ guard: 0.6 }, 'class-conditional'],
    [{ methods: ['marginal', 'mondrian', 'backward'] }, null],
    [{ methods: ['guarded'], cover: 'classes' }, null],
  ])('with %j gets %s', async (options, method) => {
    const { recommendation } = await insurance(options);
    expect(recommendation.method).toBe(method);
    expect(recommendation.text.includes('may be unlawful')).toBe(method === 'mondrian-class');
  });

  it('makes predict warn, as does a method that promises nothing', async () => {
    const report = await insurance();
    const warned = async (method?: string) =>
      codesOf(await predictSets(report, { path: sample('insurance.csv') }, { method }));
    expect([await warned(), await warned('marginal'), await warned('backward')]).toEqual([
      [],
      ['left-behind'],
      ['no-guarantee'],
    ]);
  });
});

it('has cells that add up to their groups and classes, and names those that are left behind', async () => {
  const wages = sample('wages.csv');
  const report = await analyse('audit', wages, { group: 'parttime', methods: ['marginal'] });
  const cells = report.tables.cells.rows;
  for (const [table, key] of [
    ['groups', 'group'],
    ['classes', 'class'],
  ]) {
    for (const whole of report.tables[table].rows) {
      const own = cells.filter((cell) => cell[key] === whole[key]);
      expect(own.reduce((rows, { n }) => rows + n, 0)).toBe(whole.n);
      expect(own.reduce((hits, { n, coverage }) => hits + n * coverage.value, 0) / whole.n).toBeCloseTo(
        whole.coverage.value,
        6,
      );
    }
  }
  expect(report.verdict).toMatch(/leave behind "\w+" in parttime = yes .* --cover both/);
});

it('names a class that has too few rows to be guarded', async () => {
  const data = simulate({ rows: 3000, classes: 3 });
  data.labels.forEach((label, row) => label === 2 && row > 8 && (data.labels[row] = 0));
  const { findings } = await analyse('audit', asSource(data));
  expect(findings.find(({ code }) => code === 'unguarded-class').text).toContain('"c2" is unguarded');
});

it('tells a model that knows less of a group from one that is only less sure of it', async () => {
  const sure = (u: number) => (u < 0.5 ? 0.5 * u : 0.5 + 0.5 * u);
  const toward = (p: number, by: number) => 0.5 + (p - 0.5) * by;
  const cost = async (chanceOf) => (await analyse('audit', binary(20_000, chanceOf), { alpha: 0.05 })).answer.cost;
  expect(await cost((u, group) => [toward(sure(u), group === 'few' ? 0.5 : 1)])).toContain(
    'less informative for group = few',
  );
  expect(await cost((u, group) => [toward(sure(u), group === 'few' ? 0.5 : 1), sure(u)])).toContain(
    'only miscalibrated',
  );
});

describe('the cases that misled', () => {
  it('minority.csv: a small group far outside the others is in the headline', async () => {
    const report = await analyse('audit', caseOf('minority.csv'));
    expect(report.answer.headline).toMatch(/3\.\d times as large for group = minority/);
    expect(codesOf(report)).toContain('outlying-group');
  });

  it('shifted.csv: nothing is recommended, so predict asks for a method, and then warns', async () => {
    const file = { path: caseOf('shifted.csv') };
    const report = await analyse('audit', file);
    expect(report.recommendation.method).toBeNull();
    expect((await refusal(predictSets(report, file))).message).toMatch(
      /recommends no method, so choose one with --method/,
    );
    expect(codesOf(await predictSets(report, file, { method: 'marginal' }))).toContain('under-coverage');
  });

  it.each(['aps', 'hinge'])('saturated.csv with %s: the α that is advised does shrink the sets', async (score) => {
    const run = (alpha: number) => analyse('audit', caseOf('saturated.csv'), { score, alpha, methods: ['marginal'] });
    const report = await run(0.1);
    expect(report.recommendation.method).toBeNull();
    expect(JSON.stringify([report.findings, report.answer])).not.toContain('--score');
    const advised = Number(/raise --alpha above (0\.\d+)/.exec(report.recommendation.text)![1]);
    expect(rowOf(await run(advised + 0.01), 'methods', {}).size.value).toBeLessThan(2.5);
  });
});

it('never recommends a method that is absent, promises nothing, leaves anyone behind or pads a group', async () => {
  const chosen = new Set();
  for (const seed of seeds(30)) {
    const shape = {
      rows: 2500,
      classes: [2, 4, 23][seed % 3],
      groups: 2 + (seed % 4),
      sharpness: [0.7, 1.5, 3, 2][seed % 4],
      seed,
    };
    const report = await analyse('audit', asSource(simulate(shape)), {
      seed,
      alpha: [0.1, 0.05, 0.3][Math.floor(seed / 3) % 3],
    });
    const { method } = report.recommendation;
    chosen.add(method);
    expect(report.answer.evidence.length).toBeLessThanOrEqual(4);
    if (method === null) continue;
    expect(report.options.methods).toContain(method);
    expect(method).not.toBe('backward');
    for (const table of ['classes', 'groups'])
      expect(rowOf(report, table, { method, shortfall: 'left behind' })).toBeUndefined();
    if (!report.answer.action.includes('narrow the size gap')) continue;
    const sizes = (name) =>
      report.tables.groups.rows.filter((row) => row.method === name).map(({ size }) => size.value);
    const isPadded = (from) => sizes(method).some((size, group) => size > 1.1 * sizes(from)[group]);
    expect(isPadded('marginal') && isPadded('guarded')).toBe(false);
  }
  expect([...chosen]).toEqual(expect.arrayContaining(['marginal', 'guarded']));
});

it('raises no alarm about alike groups, large or small, in more than 8% of files', async () => {
  const codes: string[][] = [];
  for (const seed of seeds(100)) {
    const data = simulate({ rows: 2500, classes: 4, groups: 30, alike: true, seed });
    codes.push(codesOf(await analyse('audit', asSource(data), { seed, methods: ['marginal'] })));
  }
  for (const code of ['under-coverage', 'under-covered-group', 'outlying-group'])
    expect(codes.filter((found) => found.includes(code)).length, code).toBeLessThanOrEqual(8);
});

it('settles a close call the same way whatever the seed', async () => {
  // Marginal sets cover the rare class about 70% of the time: on the line.
  const source = binary(3000, (u) => [0.62 * u]);
  const covered: number[] = [];
  for (const seed of seeds(8))
    covered.push(
      rowOf(await analyse('audit', source, { seed, methods: ['marginal'] }), 'classes', { class: 'yes' }).coverage
        .value,
    );
  expect([Math.min(...covered) < 0.7, Math.max(...covered) > 0.7]).toEqual([true, true]);
  expect((await steadiness(source)).times).toBeGreaterThanOrEqual(16);
});

describe('intervals', () => {
  const run = (options) => analyse('intervals', sample('earnings_intervals.csv'), { group: 'gender', ...options });
  it.each([
    [{}, 'cqr'],
    [{ cover: 'groups' }, 'split-mondrian'],
    [{ methods: ['split', 'split-mondrian'] }, 'split'],
    [{ methods: ['split'], cover: 'groups' }, null],
  ])('with %j gets %s', async (options, method) => expect((await run(options)).recommendation.method).toBe(method));

  it('gives a remedy that out-of-fold rows allow, and says who is short until then', async () => {
    const { answer } = await analyse('intervals', sample('synthetic_folds.csv'));
    expect(answer.action).toMatch(/though not in every group\. To cover every group, hold out calibration rows/);
    expect(answer.cost).toMatch(/site = south only 70%/);
  });

  it('names the group that one width under-covers, and how often it is so', async () => {
    const { answer } = await run({ methods: ['split', 'split-mondrian'], repeats: 10 });
    expect(answer.headline).toMatch(/cover gender = male only 8\d% of the time/);
    expect(answer.evidence.join(' ')).toMatch(/short in \d+ of 10 redrawn splits/);
    expect(answer.action).toContain('--cover groups');
  });
});

describeWith(['sharedData'], 'real files get the same advice on at least 16 of 20 seeds', () => {
  it.each([
    ['crash_death.csv', 'sex', 'guarded'],
    ['insurance.csv', 'ethnicity', 'guarded'],
    ['flights_drift.csv', 'carrier', 'guarded'],
    ['wages.csv', 'parttime', 'marginal'],
    ['relapse.csv', 'menopause', 'guarded'],
  ])('%s by %s: %s', async (file, group, method) => {
    const found = await steadiness(path.join(sharedData, file), { group });
    expect(found.method).toBe(method);
    expect(found.times).toBeGreaterThanOrEqual(16);
  });
});

it('does not say that nobody is left behind when a class within a group is', async () => {
  const lines = Array.from({ length: 6000 }, (_, row) => {
    const [group, isYes] = [row % 4 ? 'most' : 'few', row % 4 ? row % 3 === 0 : row % 80 === 0];
    const sure = group === 'few' && isYes ? 0.01 : 0.5 + ((row * 37) % 499) / 1000;
    return [group, isYes ? 'yes' : 'no', isYes ? sure : 1 - sure].join();
  });
  const text = ['group,label,p_yes', ...lines].join('\n');
  const { answer } = await analyse('audit', { name: 'cell.csv', text }, { methods: 'marginal' });
  expect(answer.action).toMatch(/^Use marginal sets: .* though not for the class "yes" in group = few/);
});
