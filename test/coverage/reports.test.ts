// What holds for every report of these analyses.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { foldSample, summarySample } from '../../scripts/synthetic-samples.mjs';
import { analyse, sample } from '../support/run.js';

describe.each([
  ['intervals', 'earnings_intervals.csv', { group: 'age', bands: 3 }],
  ['intervals', 'synthetic_folds.csv', {}],
  ['diagnose', 'insurance.csv', { methods: ['class-conditional', 'localized'] }],
  ['diagnose', 'synthetic_folds.csv', {}],
  ['monitor', 'flights_drift.csv', { group: 'origin', perGroup: true, recent: 500, score: 'raps' }],
  ['monitor', 'earnings_intervals.csv', {}],
  ['monitor', 'wages.csv', { score: 'pas', window: 50_000 }],
  ['plan', undefined, { rows: [50, 500], shares: [0.5, 0.5] }],
  ['defer', 'insurance.csv', { group: 'gender', within: 'class', score: 'raps' }],
  ['defer', 'flights_drift.csv', {}],
  ['risk', 'synthetic_summaries.csv', {}],
])('%s on %s', async (analysis, name, options) => {
  const source = name && sample(name);
  const report = await analyse(analysis, source, options);

  it('runs again from its own options to the same report', async () => {
    expect(await analyse(analysis, source, report.options)).toEqual(report);
  });

  it('has unique keys, described columns, and a floor for every gap', () => {
    for (const { keys, columns, rows } of Object.values<any>(report.tables)) {
      expect(new Set(rows.map((row) => JSON.stringify(keys.map((key) => row[key])))).size).toBe(rows.length);
      for (const row of rows) {
        expect(Object.keys(row).sort()).toEqual(Object.keys(columns).sort());
        const isGap = (column: string) => /Gap$/.test(column) || /gap|shortfall|^ert-[lk]/.test(row.measure);
        for (const [column, cell] of Object.entries<any>(row))
          if (isGap(column) && cell?.value !== undefined) expect(cell.floor).toBeTypeOf('number');
      }
    }
    expect(JSON.stringify([report.verdict, report.findings, report.guarantees])).not.toMatch(/NaN|undefined|Infinity/);
  });

  it('has a view', async () => {
    const { default: view } = await import(`../../views/analyses/${analysis}.ts`);
    expect(view(report).some((section) => ['table', 'selector'].includes(section?.kind))).toBe(true);
  });
});

it('the synthetic samples are what their script writes', () => {
  expect(readFileSync(sample('synthetic_folds.csv'), 'utf8')).toBe(foldSample());
  expect(readFileSync(sample('synthetic_summaries.csv'), 'utf8')).toBe(summarySample());
});
