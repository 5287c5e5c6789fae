import { expect, it } from 'vitest';
import { speltAs } from '../../engine/inputs/value-names.js';

it.each([
  ['2024-01', ['648', '649'], '648'],
  ['648', ['2024-01', '2024-02'], '2024-01'],
  ['f × 2024Q1', ['f × 216', 'm × 216'], 'f × 216'],
  // Both are number 216, as pandas counts.
  ['1988-01', ['2024Q1'], '1988-01'],
])('spells %s among %j as %s', (name, known, spelt) => expect(speltAs(known)(name)).toBe(spelt));
