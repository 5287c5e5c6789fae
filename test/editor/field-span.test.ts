import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fieldSpan } from '../../extension/field-span.js';

it('finds each field of a line as a CSV writer wrote it', () => {
  const cells = fc.array(fc.string({ unit: fc.constantFrom('a', '1', ' ', '"', ',') }), { minLength: 2 });
  const property = fc.property(cells, fc.constantFrom(',', ';', '\t', '|'), (row, delimiter) => {
    const written = (fields: string[]) => stringify([fields], { delimiter, eof: false });
    const line = written(row);
    const found = row.map((_, i) => line.slice(...fieldSpan(line, i + 1, row.length)!));
    expect(found).toEqual(row.map((cell) => written([cell])));
  });
  fc.assert(property, { seed: 1 });
});

it('gives up on a line with too few fields', () => expect(fieldSpan('a,b', 2, 3)).toBeUndefined());
