// The fixtures are one table, written by real programs: see fixtures/tables/make.py.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { readTimes } from '../../engine/inputs/times.js';
import { contentOf, csv, fixture, inputsOf, namesOf, predictionsOf, problemOf } from './read.js';

const lines = readFileSync(fixture('clean.csv'), 'utf8').trim().split('\n').slice(1);
const cells = lines.map((line) => line.match(/"[^"]*"|[^,]+/g)!);
const clean = {
  classes: ['bird', 'cat', 'dog'],
  labels: cells.map((row) => row[3]),
  probabilities: cells.flatMap((row) => row.slice(4).map(Number)),
  groups: cells.map((row) => row[2].replaceAll('"', '')),
  parts: cells.map((row) => (row[1] === 'test' ? 3 : 2)),
};
const numbered = {
  ...clean,
  classes: ['0', '1', '2'],
  labels: clean.labels.map((label) => `${clean.classes.indexOf(label)}`),
};
const times = cells.map((row) => Date.parse(`${row[0].replace(' ', 'T')}Z`));

// A zone whose clocks change during the fixture's dates.
process.env.TZ = 'America/New_York';

it.each(readdirSync(fixture('columns')))('reads %s as the clean file', async (name) => {
  const path = fixture(`columns/${name}`);
  expect(await contentOf(path)).toEqual(clean);
  const table = await inputsOf(path).main();
  expect(Array.from((await readTimes(table, 'time')).values)).toEqual(times);
  expect(await table.identify()).toEqual({
    rows: 120,
    sha256: createHash('sha256').update(readFileSync(path)).digest('hex'),
  });
});

it.each(readdirSync(fixture('lists')))('reads the list column of %s', async (name) => {
  expect(await contentOf(fixture(`lists/${name}`))).toEqual(numbered);
});

describe('a matrix beside a table', () => {
  const rows = fixture('matrices/rows.csv');
  const matrices = readdirSync(fixture('matrices')).filter((name) => name !== 'rows.csv');

  it.each([...matrices.map((name) => `matrices/${name}`), 'other/named.npz'])('reads %s', async (name) => {
    expect(await contentOf(rows, { probabilities: fixture(name) })).toEqual(numbered);
  });

  it('keeps 32-bit floats, in the bytes that were read', async () => {
    const { values } = (await predictionsOf(rows, { probabilities: fixture('matrices/f4.npy') })).probabilities;
    expect(values).toBeInstanceOf(Float32Array);
    expect(values.byteOffset).toBe(128);
  });

  it('matches named labels only when the classes are named', async () => {
    const roles = { probabilities: fixture('matrices/f4.npy'), group: ['region'] };
    expect((await problemOf(predictionsOf(fixture('clean.csv'), roles))).message).toContain('--classes');
    expect(await contentOf(fixture('clean.csv'), { ...roles, classes: clean.classes })).toEqual(clean);
  });

  it.each([
    ['other/pickled.npy', 'pickled-array'],
    ['other/cube.npy', 'unknown-array'],
    ['other/absent.npy', 'no-file'],
  ])('refuses %s', async (name, code) => {
    expect(await problemOf(predictionsOf(rows, { probabilities: fixture(name) }))).toMatchObject({ code });
  });

  it('refuses another number of rows', async () => {
    const { message } = await problemOf(
      predictionsOf(csv('label\n0\n1\n'), { probabilities: fixture('matrices/f4.npy') }),
    );
    expect(message).toContain('f4.npy has 120 rows, and the table has 2 rows');
  });
});

describe('data in memory', () => {
  it('reads text and bytes', async () => {
    expect(await contentOf(csv(readFileSync(fixture('clean.csv'), 'utf8')))).toEqual(clean);
    expect(await contentOf({ name: 'upload', bytes: readFileSync(fixture('columns/polars.parquet')) })).toEqual(clean);
  });

  it('reads columns, and leaves them as they were', async () => {
    const scores = Float32Array.of(1, 3);
    const columns = new Map<string, any>([
      ['y', [true, false]],
      ['sex', [1n, null]],
      ['p_False', scores],
      ['p_True', scores],
    ]);
    expect(await contentOf({ name: 'frame', columns })).toMatchObject({
      labels: ['true', 'false'],
      groups: ['1', '(missing)'],
      probabilities: [0.5, 0.5, 0.5, 0.5],
    });
    expect([...scores]).toEqual([1, 3]);
  });

  it('refuses columns of different lengths', async () => {
    const columns = new Map([
      ['label', [1, 0]],
      ['p', [0.5]],
    ]);
    expect((await problemOf(predictionsOf({ name: 'frame', columns }))).code).toBe('uneven-columns');
  });
});

describe('JSON Lines', () => {
  it('gives nested cells as JSON, and a list also as a matrix', async () => {
    const text = '{"o": {"A": "x"}, "e": [1, -2], "__proto__": "a"}\n\n{"e": [3, NaN], "late": "NaN"}\n';
    const table = await inputsOf(csv(text, 'a.jsonl')).main();
    const read = await table.read({ text: ['o', 'e', '__proto__', 'late'], list: 'e' });
    expect(read.text.map(namesOf)).toEqual([
      ['{"A":"x"}', ''],
      ['[1,-2]', '[3,null]'],
      ['a', ''],
      ['', 'NaN'],
    ]);
    expect([...read.matrix!.values]).toEqual([1, -2, 3, NaN]);
    expect(await table.place(1, 'e', '')).toMatchObject({ row: 2, line: 3 });
  });

  it('names a first line that is not JSON', async () => {
    const { places } = await problemOf(inputsOf(csv('// run 2\n{"a": 1}\n', 'a.jsonl')).main());
    expect(places).toMatchObject([{ line: 1 }]);
  });

  it('names a torn line', async () => {
    const { places } = await problemOf(inputsOf(csv('{"a": 1}\n{"a": 2}\n{"a"', 'a.jsonl')).main());
    expect(places).toMatchObject([{ file: 'a.jsonl', line: 3 }]);
  });
});
