import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { analyse, codesOf, refusal, rowOf, sample, scratch } from '../support/run.js';
import { csv, generator, regression, times } from './support.js';

const statusOf = (report: any, item: string, method?: string) =>
  rowOf(report, 'checklist', { item, ...(method && { method }) }).status;
const estimateOf = (report: any, measure: string) => rowOf(report, 'diagnostics', { measure }).estimate;
const warningsOf = (report: any) => report.findings.filter(({ level }) => level === 'warning').map(({ code }) => code);
const small = regression(300, 1);

describe('planted failures', () => {
  it('a noisy group fails the checklist, until it has a threshold of its own', async () => {
    const rows = regression(4000, 1, ({ group }) => (group === 'b' ? 2 : 1));
    const report = await analyse('diagnose', csv(rows), { methods: ['split', 'split-mondrian'], target: 'group' });
    expect(report.verdict).toMatch(
      /^Not ready to ship with split: it fails on target and group coverage, and group = b is covered only 7.*group = b at 7/,
    );
    expect(estimateOf(report, 'covgap').low).toBeGreaterThan(0.03);
    for (const item of ['target', 'group coverage']) expect(statusOf(report, item, 'split-mondrian')).toBe('pass');
  });

  it('a class that is left behind fails, and leads the answer, until it is guarded', async () => {
    const report = await analyse('diagnose', sample('insurance.csv'), {
      group: 'ethnicity',
      methods: ['marginal', 'guarded'],
    });
    expect(report.answer.headline).toMatch(
      /^Not ready to ship with marginal: .*"uninsured" is covered only [45]\d% of the time/,
    );
    expect(['marginal', 'guarded'].map((method) => statusOf(report, 'class coverage', method))).toEqual([
      'fail',
      'warn',
    ]);
  });

  it('with weights and folds, its groups are those of the audit', async () => {
    const options = { group: 'ethnicity', methods: ['mondrian'], weight: 'family', folds: 5 };
    const [ours, theirs] = await Promise.all(
      ['diagnose', 'audit'].map((name) => analyse(name, sample('insurance.csv'), options)),
    );
    expect(theirs.tables.groups.rows).toMatchObject(
      ours.tables.groups.rows.map(({ n, coverage }) => ({ n, coverage })),
    );
  });

  it.each(['diagnose', 'audit'])("%s takes another tool's rows of weight 0 as absent", async (name) => {
    const rows = times(900, (i) => ({
      label: 'xy'[i % 2],
      set: i % 7 ? `[${'xy'[i % 2]}]` : '[z]',
      group: 'ab'[+(i % 5 < 2)],
      w: i % 3,
    }));
    const [all, present] = await Promise.all(
      [rows, rows.filter(({ w }) => w > 0)].map((own) => analyse(name, csv(own), { sets: 'set', weight: 'w' })),
    );
    expect(all.tables.groups.rows.map(({ n }) => n)).toEqual([360, 240]);
    expect(all.tables.groups).toEqual(present.tables.groups);
  });

  it('a corner of the features that nobody named is found and described', async () => {
    const report = await analyse('diagnose', csv(regression(8000, 1, ({ x1, x3 }) => (x1 > 0.7 && x3 < 0.3 ? 3 : 1))));
    expect(warningsOf(report)).toEqual(['hidden-rows', 'worst-slab']);
    const traits = report.tables.traits.rows.filter(({ search }) => search === 'ERT').map(({ trait }) => trait);
    expect(traits.sort()).toEqual([
      expect.stringMatching(/^x1 above 0\.[67]/),
      expect.stringMatching(/^x3 at most 0\.[23]/),
    ]);
    for (const measure of ['ert-l1', 'ert-l1-under', 'worst-slab-shortfall'])
      expect(estimateOf(report, measure).low).toBeGreaterThan(0);
    expect([statusOf(report, 'group coverage'), statusOf(report, 'hidden subgroups')]).toEqual(['pass', 'warn']);
  });

  it('narrow intervals that are too narrow show in the widths', async () => {
    const report = await analyse(
      'diagnose',
      csv(regression(3000, 1).map((row) => ({ ...row, lower: -2 * row.x1, upper: 2 * row.x1 }))),
    );
    expect(warningsOf(report)).toContain('low-size');
    expect(
      report.tables.sizes.rows
        .map(({ low }) => low)
        .slice(0, 5)
        .join(),
    ).toMatch(/^true,.*false,false,false$/);
  });

  it('test rows unlike the calibration rows fail, though no small group does', async () => {
    const rows = regression(4000, 3, (_, i) => (i % 2 ? 1.17 : 1)).map((row, i) => ({
      ...row,
      group: `g${(i >> 1) % 200}`,
      split: i % 2 ? 'test' : 'cal',
    }));
    expect(
      rowOf(await analyse('diagnose', csv(rows), { features: [] }), 'checklist', { item: 'group coverage' }),
    ).toMatchObject({
      status: 'fail',
      evidence: expect.stringContaining('all rows together'),
    });
  });

  it('a column of residuals is no feature, and a few people are too few to search', async () => {
    const rows = regression(1000, 1).map((row, i) => ({ ...row, abs_error: Math.abs(row.y), person: i % 20 }));
    expect((await analyse('diagnose', csv(rows), { group: [] })).options.features).not.toContain('abs_error');
    expect(codesOf(await analyse('diagnose', csv(rows), { unit: 'person' }))).toContain('too-few-to-search');
  });

  it('with nothing planted, it seldom warns', async () => {
    const reports = await Promise.all(times(30, (seed) => analyse('diagnose', csv(regression(800, seed)))));
    for (const code of ['low-group', 'hidden-rows', 'worst-slab'])
      expect(reports.filter((report) => warningsOf(report).includes(code)).length).toBeLessThanOrEqual(4);
  });
});

describe('sets', () => {
  it('finds the under-covered classes of the wages sample, with no group named', async () => {
    const report = await analyse('diagnose', sample('wages.csv'));
    expect(report.options).toMatchObject({
      group: [],
      features: ['education', 'experience', 'smsa', 'parttime', 'ethnicity', 'region'],
    });
    expect(rowOf(report, 'classes', { class: '1100_plus' }).low).toBe(true);
    expect(statusOf(report, 'group coverage')).toBe('not checked');
  });

  it('takes sets made elsewhere, and keeps empty ones out of the headline', async () => {
    const { uniform } = generator(1);
    const rows = times(1000, (i) => ({
      label: 'a',
      set: i < 100 ? '[]' : i < 500 ? (uniform() < 0.7 ? 'a' : 'b') : 'a|b',
    }));
    const report = await analyse('diagnose', csv(rows), { sets: 'set' });
    expect(report.tables.sizes.rows.map(({ size, n }) => [size, n])).toEqual([
      ['empty', 100],
      ['1', 400],
      ['2', 500],
    ]);
    expect(estimateOf(report, 'worst-size').value).toBeCloseTo(0.7, 1);
    expect([statusOf(report, 'calibration size'), estimateOf(report, 'ert-l1')]).toEqual(['not checked', null]);
    expect(codesOf(report)).toContain('no-features');
  });

  it('a column of predicted classes does not make a file a regression', async () => {
    const rows = times(300, (i) => ({ label: i % 3, prediction: 1, p_0: 0.2, p_1: 0.5, p_2: 0.3 }));
    expect((await analyse('diagnose', csv(rows))).options.methods).toEqual(['marginal']);
  });
});

describe('the checklist', () => {
  const withIds = (idOf: (i: number) => number) =>
    csv(small.map((row, i) => ({ ...row, id: idOf(i), split: ['train', 'cal', 'test'][i % 3] })));

  it('passes nothing that it could not check', async () => {
    const report = await analyse('diagnose', csv(small.map(({ y, prediction }) => ({ y, prediction }))));
    expect(report.tables.checklist.rows.filter(({ status }) => status !== 'not checked')).toMatchObject([
      { item: 'calibration size', status: 'warn' },
    ]);
  });

  it('fails rows that training and test share, and an infinite threshold', async () => {
    expect(
      statusOf(
        await analyse(
          'diagnose',
          withIds((i) => i),
          { unit: 'id' },
        ),
        'exchangeability',
      ),
    ).toBe('pass');
    expect(
      statusOf(
        await analyse(
          'diagnose',
          withIds((i) => (i === 2 ? 0 : i)),
          { unit: 'id' },
        ),
        'exchangeability',
      ),
    ).toBe('fail');
    const rare = csv(small.map((row, i) => ({ ...row, group: i < 8 ? 'rare' : row.group })));
    expect(statusOf(await analyse('diagnose', rare, { methods: 'split-mondrian' }), 'calibration size')).toBe('fail');
  });

  it.each([
    ['feature,importance\nx1,6\nx2,2\nx3,1\nx4,1', 'warn', 0.6],
    [',0\nx1,3\nx2,3\nx3,4\nx4,-1', 'pass', 0.4],
    ['feature,importance\nx1,3\ngroup_a,2\ngroup_b,3\nx2,2', 'warn', 0.5],
    ['feature,importance\nx1,0\nx2,0', 'not checked', null],
  ])('reads the concentration of %j', async (text, status, share) => {
    const report = await analyse('diagnose', csv(small), {
      importance: path.join(scratch({ 'shap.csv': text }), 'shap.csv'),
    });
    expect([statusOf(report, 'concentration'), report.tables.importance.rows[0].share]).toEqual([status, share]);
  });
});

it.each([
  ['bad-feature', { features: ['x1', 'y'] }],
  ['bad-feature', { features: ['row_id'] }],
  ['unknown-method', { methods: 'mondrian' }],
])('refuses with %s', async (code, options) => {
  const source = csv(small.map((row, i) => ({ ...row, row_id: i })));
  expect(await refusal(analyse('diagnose', source, options))).toMatchObject({ code });
});
