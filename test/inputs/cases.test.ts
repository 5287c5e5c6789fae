// Files in the shapes that other tools write. The figures were computed with NumPy.
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { root } from '../support/needs.js';
import { analyse, codesOf, refusal } from '../support/run.js';

const file = (name: string) => path.join(root, 'test/fixtures/cases', name);
const audit = (name: string, options = {}) => analyse('audit', file(name), { methods: ['marginal'], ...options });
const groupsOf = (report: any) => report.tables.groups.rows.map((row) => row.group);
const DECILES = { label: 'two_year_recid', group: 'sex', probabilities: 'decile_score' };

it.each([
  ['h2o.csv', {}, 0.905, 1.315, 0.329],
  ['pipeline-top.csv', { label: 'sentiment' }, 0.92, 1.38, 0.239],
  ['zero-shot.jsonl.gz', {}, 0.89, 1.75, 0.612],
  ['zero-shot.jsonl.gz', { classes: ['neg', 'neu', 'pos'] }, 0.89, 1.75, 0.612],
  ['tidymodels-folds.csv', {}, 0.88, 1.295, 0.253],
  ['deciles.csv', { ...DECILES, outOf: 10 }, 0.95, 1.483, 0.435],
  ['pipeline-all.jsonl.gz', {}, 0.895, 1.735, 0.521],
  ['spark.parquet', {}, 0.88, 1.705, 0.486],
  ['lm-eval.jsonl.gz', { logits: 'filtered_resps', group: 'doc.sex' }, 0.88, 2.215, 0.71],
  ['pycaret-all-scores.csv', {}, 0.915, 1.235, 0.205],
  ['weka.csv', { group: 'sex' }, 0.91, 1.84, 0.651],
  ['short-array.npz', {}, 0.92, 2.685, 1.338],
  ['finished-sets.csv', { sets: 'conformal_marginal_set' }, 0.9, 2.193, 0.864],
])('%s with %j gives the right figures, and again from its report', async (name, options, coverage, size, sizeGap) => {
  const report = await audit(name, options);
  const [row] = report.tables.methods.rows;
  expect(row.coverage.value).toBeCloseTo(coverage, 3);
  expect(Math.abs(row.size.value - size)).toBeLessThan(0.00051);
  expect(Math.abs(row.sizeGap.value - sizeGap)).toBeLessThan(0.00051);
  const again = await analyse('audit', file(name), report.options);
  expect([again.tables, again.findings, again.options]).toEqual([report.tables, report.findings, report.options]);
});

it.each([
  ['pipeline-top.csv', {}, 'ambiguous-role', /Which is the true label/, 'label'],
  ['caret-grid.csv', { label: 'obs', group: 'sex' }, 'repeated-cases', /510 rows .* 170 cases .*"mtry"/, 'where'],
  ['deciles.csv', DECILES, 'unknown-scale', /runs up to 10/, 'outOf'],
  ['deciles.csv', { ...DECILES, probabilities: 'v_decile_score' }, 'unknown-scale', /runs up to 10/, 'outOf'],
  ['decisions-only.csv', { label: 'label_value', probabilities: 'score' }, 'decisions-only', /parity/, undefined],
])('%s with %j is a question or a refusal', async (name, options, code, message, option) => {
  const problem = await refusal(audit(name, options));
  expect([problem.code, problem.question?.option]).toEqual([code, option]);
  expect(problem.message).toMatch(message);
});

it('reads one setting of a grid, once told which', async () => {
  const report = await audit('caret-grid.csv', { label: 'obs', group: 'sex', where: 'mtry=2' });
  expect(report.findings.find(({ code }) => code === 'chosen-rows').text).toContain('170 of the 510 rows');
  expect(codesOf(report)).not.toContain('unit');
});

describe('formats', () => {
  it('reads LZ4 as it reads Zstandard', async () => {
    const [lz4, zstd] = await Promise.all(
      ['lz4', 'zstd'].map((codec) => analyse('intervals', file(`polars-${codec}.arrow`))),
    );
    expect(lz4.tables).toEqual(zstd.tables);
    expect(lz4.tables.methods.rows[0].coverageGap.value).toBeCloseTo(0.155, 3);
  });

  it('takes the visible sheet, and names a formula that has no value', async () => {
    expect((await audit('hidden-sheet.xlsx')).inputs[0].rows).toBe(600);
    expect((await refusal(audit('formula.xlsx'))).code).toBe('formula-without-value');
  });

  it('keeps 64-bit identifiers apart', async () => {
    const { findings } = await audit('long-ids.jsonl');
    expect(findings.find(({ code }) => code === 'unit').text).toContain('300 people');
  });

  it.each([
    ['merged.xlsx', ['female', 'male']],
    ['period.parquet', ['2024-01', '2024-02']],
    ['float32-group.parquet', ['0.1', '0.2']],
    ['partitioned.parquet', ['female', 'male']],
    ['binary-labels.arrow', ['female', 'male']],
    ['unused-int128.arrow', ['female', 'male']],
    ['unused-interval.parquet', ['female', 'male']],
    ['unused-datetime.npz', ['female', 'male']],
  ])('%s has the groups %j', async (name, groups) => {
    expect(groupsOf(await audit(name, { group: 'sex' }))).toEqual(groups);
  });
});
