import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { hashKeys, uniformOfHash } from '../../engine/conformal/apply/draws.js';
import { analyse, codesOf, predictSets, rowOf } from '../support/run.js';
import { asSource, average, simulate } from './simulate.js';

const md5Start = (text: string) => parseInt(createHash('md5').update(text).digest('hex').slice(0, 8), 16);

it('hashes as MD5 does, at every length and in any script', () => {
  const keys = [
    ...Array.from({ length: 200 }, (_, length) => 'k'.repeat(length)),
    'é',
    '名前'.repeat(30),
    '😀',
    "a'b\n",
  ];
  for (const seed of [0, 7, Number.MAX_SAFE_INTEGER]) {
    expect([...hashKeys(seed, keys)]).toEqual(keys.map((key) => md5Start(`${seed}:${key}`)));
  }
});

describe('with a key', () => {
  const data = simulate({ rows: 900, classes: 5, groups: 2 });
  const idOf = (row: number) => `case-${row * 7}`;
  const source = asSource(data, { id: idOf, split: (row) => (row % 2 ? 'test' : 'calibration'), x: (row) => row % 17 });
  const [header, ...lines] = source.text.split('\n');
  const batch = (rows: string[], head = header) => ({ name: 'new.csv', text: [head, ...rows].join('\n') });
  const options = { group: 'group', score: 'aps', seed: 4, empty: 'keep', methods: 'marginal' };

  it('a set follows from the seed and the key alone, in the audit and in any batch', async () => {
    const report = await analyse('audit', source, options);
    expect(report.calibration.columns.key).toBe('id');
    const expected = lines.map((_, row) => {
      const p = [...data.probabilities.values.subarray(5 * row, 5 * row + 5)];
      const u = uniformOfHash(md5Start(`4:${idOf(row)}`));
      let above = 0;
      return [0, 1, 2, 3, 4]
        .sort((a, b) => p[b] - p[a])
        .filter((k) => (above += p[k]) - (1 - u) * p[k] <= report.calibration.methods.marginal.threshold + 1e-12);
    });
    expect((await predictSets(report, batch(lines))).members).toEqual(expected);
    expect((await predictSets(report, batch(lines.slice(100, 400).reverse()))).members).toEqual(
      expected.slice(100, 400).reverse(),
    );
    const tested = expected.filter((_, row) => row % 2).map(({ length }) => length);
    expect(rowOf(report, 'methods', {}).size.value).toBeCloseTo(average(tested), 6);
  });

  it('new rows may name it otherwise, and are warned if they lack it', async () => {
    const report = await analyse('audit', source, options);
    const renamed = batch(lines, header.replace('id', 'ref'));
    expect(codesOf(await predictSets(report, renamed))).toContain('no-key');
    expect(await predictSets(report, renamed, { key: 'ref' })).toEqual(await predictSets(report, batch(lines)));
  });

  it('none is taken where nothing draws, nor from row numbers or a column that repeats', async () => {
    const keyOf = async (from, more = {}) =>
      (await analyse('audit', from, { ...options, ...more })).calibration.columns.key;
    expect(await keyOf(source, { score: 'hinge' })).toBeUndefined();
    expect(await keyOf(asSource(data, { id: (row) => row }))).toBeUndefined();
    expect(await keyOf(asSource(data, { id: (row) => idOf(row % 899) }))).toBeUndefined();
  });
});
