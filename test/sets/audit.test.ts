// The audit as a whole: figures, findings, verdict and recommendation.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { generator } from '../../bench/workloads.mjs';
import { METHOD_NAMES } from '../../engine/conformal/methods/index.js';
import { Session } from '../../engine/runtime/session.js';
import { describeWith, sharedData } from '../support/needs.js';
import { analyse, codesOf, rowOf, sample } from '../support/run.js';
import { asSource, simulate } from './simulate.js';

const wages = sample('wages.csv');
const textOf = (report, code) =>
  report.findings
    .filter((finding) => finding.code === code)
    .map(({ text }) => text)
    .join('\n');

describe('wages.csv', () => {
  it('by parttime: finds the gap, and does not advise closing it by padding one group', async () => {
    const report = await analyse('audit', wages, { group: 'parttime', repeats: 20 });
    const size = (group) => rowOf(report, 'groups', { method: 'marginal', group }).size.value;
    expect([size('yes'), size('no')]).toEqual([expect.closeTo(2.5, 0), expect.closeTo(4.5, 0)]);
    const [marginal, equal, blind] = ['marginal', 'equal-size', 'equal-size-blind'].map((method) =>
      rowOf(report, 'repeats', { method }),
    );
    expect(marginal.sizeGap.value).toBeCloseTo(1.97, 1);
    expect(blind.sizeGap.value).toBeCloseTo(0.43, 1);
    expect(equal.sizeGap.value).toBeLessThan(0.2);
    expect(equal.size.value / marginal.size.value).toBeLessThan(1.05);
    expect(equal.coverage.value).toBeCloseTo(0.9, 2);
    expect(report.recommendation.method).toBe('marginal');
    expect(report.answer.cost).toMatch(/equal-size it would close, but sets are 7\d% larger for parttime = yes/);
    expect(report.verdict).toContain('real in 20 of 20 redrawn splits');
    expect(report.verdict).toMatch(
      /parttime = no gets 4\.\d\d labels a set and parttime = yes gets 2\.\d\d: a gap of .* chance gives up to/,
    );
    const gaps = report.tables.frontier.rows.map(({ sizeGap }) => sizeGap.value);
    expect(gaps).toEqual(gaps.toSorted((a, b) => b - a));
    expect(gaps.at(-1)).toBe(rowOf(report, 'methods', { method: 'equal-size' }).sizeGap.value);
  });

  it('by ethnicity: calls no gap real, never says "fair", and recommends marginal', async () => {
    const report = await analyse('audit', wages, { group: 'ethnicity', repeats: 20 });
    expect(report.recommendation.method).toBe('marginal');
    expect(report.verdict).toContain('not distinguishable from noise');
    expect(report.verdict + report.recommendation.text).not.toMatch(/fair/i);
    expect(rowOf(report, 'repeats', { method: 'marginal' }).realGaps).toBeLessThanOrEqual(0.1);
    expect(rowOf(report, 'repeats', { method: 'equal-size' }).sizeGap.value).toBeLessThan(0.06);
  });

  it('gives the same figures at another α whether asked alone or in the sweep', async () => {
    const swept = await analyse('audit', wages, { group: 'parttime', alphas: [0.05] });
    const alone = await analyse('audit', wages, { group: 'parttime', alpha: 0.05 });
    for (const { method, sizeGap, coverage } of alone.tables.methods.rows) {
      expect(rowOf(swept, 'alphas', { alpha: 0.05, method })).toMatchObject({ sizeGap, coverage });
    }
  });

  it('reruns from its recorded options, whatever the order of the methods', async () => {
    const report = await analyse('audit', wages, {
      group: ['experience', 'smsa'],
      bands: 3,
      score: 'raps',
      tune: 'size',
      methods: METHOD_NAMES,
    });
    expect(await analyse('audit', wages, report.options)).toEqual(report);
    const reversed = await analyse('audit', wages, { ...report.options, methods: METHOD_NAMES.toReversed() });
    expect(reversed.tables.methods.rows.toReversed()).toEqual(report.tables.methods.rows);
  });

  it('tunes toward what is asked', async () => {
    const marginal = async (tune) =>
      rowOf(
        await analyse('audit', wages, { group: 'parttime', score: 'raps', methods: 'marginal', tune }),
        'methods',
        {},
      );
    const [plain, size, gap] = [await marginal(undefined), await marginal('size'), await marginal('gap')];
    expect(size.size.value).toBeLessThan(plain.size.value);
    expect(gap.sizeGap.value).toBeLessThan(plain.sizeGap.value / 2);
  });

  it('lifts the worst class with class-conditional sets', async () => {
    const report = await analyse('audit', wages, { group: 'parttime', methods: ['marginal', 'class-conditional'] });
    expect(textOf(report, 'under-covered-class')).toContain('1100_plus');
    expect(rowOf(report, 'classCoverage', { method: 'class-conditional' }).worst.value).toBeGreaterThan(0.86);
  });
});

describe('findings', () => {
  it('gives groups with 0 or 8 calibration rows full Mondrian sets, and says that 9 are needed', async () => {
    const data = simulate({ rows: 400, classes: 4, groups: 1 });
    // Groups 1 to 3 get 0, 8 and 9 calibration rows, and five test rows each.
    data.groups.fill(2, 0, 8).fill(3, 8, 17).fill(1, 385).fill(2, 390).fill(3, 395);
    const report = await analyse('audit', asSource(data, { split: (row) => (row < 200 ? 'calibration' : 'test') }));
    const full = (group) => rowOf(report, 'groups', { method: 'mondrian', group }).size.value === 4;
    expect(['g1', 'g2', 'g3'].map(full)).toEqual([true, true, false]);
    expect(textOf(report, 'infinite-threshold')).toMatch(
      /"g1" \(0 rows\) and "g2" \(8 rows\).*at least 9 calibration rows/,
    );
    expect(report.calibration.methods.mondrian.byGroup.slice(1, 3)).toEqual(['Infinity', 'Infinity']);
    expect(rowOf(report, 'groups', { method: 'mondrian', group: 'g1' }).coverage).toMatchObject({
      low: expect.closeTo(0.566, 3),
      high: 1,
    });
    expect(codesOf(report)).toEqual(expect.arrayContaining(['small-group', 'borrowed-tuning']));
    expect(rowOf(report, 'methods', { method: 'marginal' }).sizeGap).toBeNull();
  });

  it('counts empty sets, filled or kept', async () => {
    const source = asSource(simulate({ rows: 1000, classes: 4 }));
    const [filled, kept] = await Promise.all(
      ['fill', 'keep'].map((empty) => analyse('audit', source, { alpha: 0.5, empty, methods: 'marginal' })),
    );
    const added = 1000 * (rowOf(filled, 'methods', {}).size.value - rowOf(kept, 'methods', {}).size.value);
    expect(textOf(filled, 'empty-sets')).toContain(`marginal ${Math.round(added)}.`);
    expect(textOf(kept, 'empty-sets')).toContain('were kept');
  });

  it('gives coverage and size but no gaps without groups', async () => {
    const report = await analyse('audit', wages, { group: [] });
    expect(rowOf(report, 'methods', { method: 'marginal' })).toMatchObject({
      sizeGap: null,
      coverageGap: null,
      coverage: { value: expect.closeTo(0.9, 1) },
    });
    expect(codesOf(report)).toContain('one-group');
  });

  it('names a class with no calibration row, and says when test rows are unlike the calibration rows', async () => {
    const data = simulate({ rows: 1000, classes: 3 });
    const report = await analyse(
      'audit',
      asSource(data, { split: (row) => (data.labels[row] === 0 || row % 2 ? 'test' : 'calibration') }),
    );
    expect(textOf(report, 'class-not-calibrated')).toContain('"c0"');
    data.labels.forEach((label, row) => row % 2 && (data.labels[row] = (label + 1) % 3));
    const shifted = await analyse('audit', asSource(data, { split: (row) => (row % 2 ? 'test' : 'calibration') }));
    expect(codesOf(shifted)).toContain('under-coverage');
    expect(shifted.recommendation.text).toContain('No method can be relied on');
  });

  it.each([2, 3, 5, 8, 12, 30])('ends in a report or a clear message with only %i rows', async (rows) => {
    const source = asSource(simulate({ rows, classes: 3, groups: 2 }), { x: (row) => row % 3 });
    const outcome = await analyse('audit', source, {
      methods: METHOD_NAMES,
      group: 'group',
      score: 'pas',
      tune: 'gap',
      repeats: 2,
    }).catch((error) => error);
    expect(outcome.problem?.code ?? outcome.analysis ?? outcome.stack).toMatch(/^(audit|too-few-rows|no-features)$/);
    expect(JSON.stringify(outcome)).not.toMatch(/NaN|undefined/);
  });
});

it('keeps a person in one part and counts people', async () => {
  const { name, text } = asSource(simulate({ rows: 1500, classes: 4 }), { patient_id: (row) => `P${row}` });
  const [header, ...lines] = text.split('\n');
  const once = await analyse('audit', { name, text }, { methods: 'marginal', folds: 1 });
  const thrice = await analyse(
    'audit',
    { name, text: [header, ...lines, ...lines, ...lines].join('\n') },
    { methods: 'marginal' },
  );
  expect(thrice.options.unit).toBe('patient_id');
  const width = ({ size }) => size.high - size.low;
  once.tables.groups.rows.forEach((row, g) => {
    expect(thrice.tables.groups.rows[g]).toMatchObject({ n: 3 * row.n, people: row.n });
    expect(width(thrice.tables.groups.rows[g]) / width(row)).toBeCloseTo(1, 1);
  });
});

it('recommends no change when closing the gap would cost the hardest group too much', async () => {
  const { uniform } = generator(1);
  const lines = Array.from({ length: 6000 }, (_, row) => {
    const weights = Array.from({ length: 10 }, () => uniform() ** (row % 4 ? 30 : 1.5));
    const p = weights.map((weight) => weight / weights.reduce((a, b) => a + b));
    let rest = uniform();
    return [
      row % 4 ? 'easy' : 'hard',
      Math.max(
        0,
        p.findIndex((x) => (rest -= x) < 0),
      ),
      ...p,
    ];
  });
  const text = [['group', 'label', ...Array.from({ length: 10 }, (_, k) => `p_${k}`)], ...lines].join('\n');
  const report = await analyse('audit', { name: 'hard.csv', text });
  const worst = (method) => rowOf(report, 'methods', { method }).worstCoverage.value;
  expect(worst('marginal') - worst('equal-size')).toBeGreaterThan(0.03);
  expect(report.recommendation).toEqual({
    method: 'marginal',
    text: expect.stringMatching(/equal-size it would close, but .* the coverage of group = hard falls/),
  });
});

it('ranks columns by their size gap, with intervals wider than a single look gives', async () => {
  const scan = await analyse('scan', wages);
  expect(scan.tables.columns.rows.map(({ column }) => column).sort()).toEqual([
    'education',
    'ethnicity',
    'experience',
    'parttime',
    'region',
    'smsa',
  ]);
  const [first] = scan.tables.columns.rows;
  const alone = rowOf(await analyse('audit', wages, { group: 'parttime' }), 'methods', { method: 'marginal' }).sizeGap;
  expect(first).toMatchObject({ column: 'parttime', larger: 'no', sizeGap: { value: alone.value } });
  expect(first.sizeGap.low).toBeLessThan(alone.low);
  expect(rowOf(scan, 'columns', { column: 'ethnicity' }).sizeGap.low).toBe(0);
  expect(await analyse('scan', wages, scan.options)).toEqual(scan);
});

it('rarely finds a gap when it scans twenty columns of noise', async () => {
  let alarms = 0;
  for (let seed = 1; seed <= 30; seed++) {
    const { uniform } = generator(seed + 100);
    const noise = Object.fromEntries(
      Array.from({ length: 20 }, (_, k) => [`x${k}`, () => (uniform() < 0.5 ? 'a' : 'b')]),
    );
    const scan = await analyse('scan', asSource(simulate({ rows: 500, classes: 4, alike: true, seed }), noise));
    alarms += +scan.tables.columns.rows.some(({ sizeGap }) => sizeGap?.low > 0);
  }
  // Uncorrected, about two scans in three would raise one.
  expect(alarms).toBeLessThanOrEqual(4);
});

describeWith(['sharedData'], 'real files', () => {
  it('compas.csv: ten distinct rows still give coverage, and a finding about ties', async () => {
    const text = readFileSync(path.join(sharedData, 'compas.csv'), 'utf8');
    const report = await analyse('audit', { name: 'compas.csv', text }, { group: 'race' });
    for (const { coverage } of report.tables.methods.rows) expect(coverage.high).toBeGreaterThan(0.9);
    expect(codesOf(report)).toEqual(expect.arrayContaining(['ties', 'small-group', 'infinite-threshold']));
    expect(report.verdict).toMatch(/real gap between groups of 4\.6 pts \(.*?\)\. It is real although/);
  });
});

it('gives the same report from a session that has seen other options as from a fresh one', async () => {
  const session = new Session();
  const changes = [
    {},
    { alpha: 0.2 },
    { seed: 1 },
    { score: 'pas' },
    { group: 'smsa' },
    { temperature: 2 },
    { empty: 'keep' },
    { unit: 'id' },
  ];
  let options = { group: 'parttime' };
  for (const change of changes) {
    options = { ...options, ...change };
    const { report } = await session.run({ analysis: 'audit', source: { path: wages }, options, folder: '.' });
    expect(report).toEqual(await analyse('audit', wages, options));
  }
});
