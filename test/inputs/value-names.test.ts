import { expect, it } from 'vitest';
import { speltAs } from '../../engine/inputs/value-names.js';

it.each([
  ['2024-01', ['648', '649'], 'known', '648'],
  ['648', ['2024-01', '2024-02'], 'given', '2024-01'],
  ['f × 2024Q1', ['f × 216', 'm × 216'], 'known', 'f × 216'],
  // Both are number 216, as pandas counts.
  ['1988-01', ['2024Q1'], 'known', '1988-01'],
  ['1970-02', ['0', '1'], undefined, '1970-02'],
  ['1', ['1970-02'], undefined, '1'],
  ['1', ['1970-02'], 'known', '1'],
])('spells %s among %j, where 0.1.0 named the %s, as %s', (name, known, numbered: any, spelt) =>
  expect(speltAs(known, numbered)(name)).toBe(spelt),
);
