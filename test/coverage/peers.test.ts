// Against the figures that record.py took from MAPIE and covmetrics.
import { expect, it } from 'vitest';
import { regressionCsv } from '../../bench/regression.mjs';
import { excessRisk, TERMS } from '../../engine/conformal/diagnostics/ert.js';
import { searchSlabs } from '../../engine/conformal/diagnostics/worst-slab.js';
import { range } from '../../engine/stats/arrays.js';
import { analyse, rowOf, sample } from '../support/run.js';
import peers from './peers.json';

const source = { name: 'regression.csv', text: regressionCsv(peers.shape) };
const covered = Uint8Array.from(peers.covered, Number);

it.each(Object.keys(peers.intervals))("%s intervals are MAPIE's", async (method) => {
  const report = await analyse('intervals', source);
  expect(report.inputs[0].sha256).toBe(peers.sha256);
  const { coverage, width } = rowOf(report, 'methods', { method });
  expect(coverage.value).toBeCloseTo(peers.intervals[method].coverage, 7);
  expect(width.value).toBeCloseTo(peers.intervals[method].width, 6);
});

it("CV+ intervals are MAPIE's, which fits the fold models itself", async () => {
  const report = await analyse('intervals', sample('synthetic_folds.csv'));
  const { coverage, width } = rowOf(report, 'methods', { method: 'cv-plus' });
  expect(coverage.value).toBeCloseTo(peers.folds['cv-plus'].coverage, 7);
  expect(width.value).toBeCloseTo(peers.folds['cv-plus'].width, 3);
});

it("CovGap is covmetrics', and ERT is as near as other folds allow", async () => {
  const report = await analyse('diagnose', source, { methods: 'split' });
  const ours = (measure: string) => rowOf(report, 'diagnostics', { measure }).estimate.value;
  for (const measure of ['covgap', 'covgap-weighted']) expect(ours(measure)).toBeCloseTo(peers.diagnostics[measure], 7);
  expect(Math.abs(ours('ert-l1') - peers.diagnostics['ert-l1'])).toBeLessThan(0.004);
});

it.each(Object.keys(TERMS))("ERT's %s loss is covmetrics' on the same predictions", (name) => {
  const chances = Float64Array.from(peers.ert.chances);
  const fit = { chances, folds: [range(chances.length)] };
  const { value } = excessRisk(TERMS[name], fit, covered.subarray(0, chances.length), { n: Infinity, alpha: 0.1 });
  expect(value).toBeCloseTo(peers.ert.values[name], 6);
});

it("the worst slab along each direction is covmetrics'", () => {
  const rows = source.text.split('\n').filter((line) => line.startsWith('test'));
  const values = Float64Array.from(rows.flatMap((line) => line.split(',').slice(2, 6).map(Number)));
  const features = { values, rows: rows.length, columns: 4 };
  const directions = peers.slabs.directions.map((direction) => Float64Array.from(direction));
  const search = (some: Float64Array[]) => searchSlabs(features, covered, range(covered.length), some, 0.1).coverage;
  expect(directions.map((direction) => search([direction]))).toEqual(peers.slabs.coverages);
  expect(search(directions)).toBe(Math.min(...peers.slabs.coverages));
});
