// Folds, weights, order, dates, people and keys, in any mixture, on files too small for any of them.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { InputError } from '../../engine/core/problem.js';
import { METHOD_NAMES, METHODS } from '../../engine/conformal/methods/index.js';
import { analyse, predictSets } from '../support/run.js';
import { asSource, simulate } from './simulate.js';

const COLUMNS = {
  sample_weight: (row: number) => [1, 0, 2.5, 1e-3, 400][(row * row) % 7] ?? 1,
  date: (row: number) => `2024-0${1 + (row % 9)}-01`,
  patient_id: (row: number) => `P${row >> 1}`,
  case_id: (row: number) => `c${row}`,
};

it('gives a whole report that predicts, or a refusal', async () => {
  const shape = fc.record({
    rows: fc.constantFrom(4, 12, 21, 45, 300),
    classes: fc.constantFrom(2, 3, 9),
    groups: fc.constantFrom(1, 2, 7),
    decimals: fc.constantFrom(undefined, 3),
    seed: fc.integer({ min: 1, max: 99 }),
  });
  const options = fc.record(
    {
      folds: fc.constantFrom(1, 2, 3, 10),
      ordered: fc.boolean(),
      score: fc.constantFrom('aps', 'pas'),
      tune: fc.constant('gap'),
      empty: fc.constant('keep'),
      alpha: fc.constantFrom(0.01, 0.4),
      repeats: fc.constant(2),
    },
    { requiredKeys: [] },
  );
  let reports = 0;
  const property = fc.asyncProperty(
    shape,
    fc.subarray(Object.entries(COLUMNS)),
    options,
    async (own, columns, given) => {
      const source = asSource(simulate(own), Object.fromEntries(columns));
      const methods = METHOD_NAMES.filter((name) => !METHODS[name].needsFeatures && !METHODS[name].unweighted);
      const report = await analyse('audit', source, {
        ...given,
        group: 'group',
        label: 'label',
        probabilities: 'p_',
        methods,
      }).catch((error) => (error instanceof InputError ? undefined : Promise.reject(error)));
      if (!report) return;
      reports++;
      expect(JSON.stringify(report)).not.toMatch(/NaN|undefined/);
      expect((await predictSets(report, source, { method: 'equal-size' })).members).toHaveLength(own.rows);
    },
  );
  await fc.assert(property, { seed: 2, numRuns: 50, endOnFailure: true });
  expect(reports).toBeGreaterThan(25);
}, 120_000);
