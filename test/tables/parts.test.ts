// A folder or a pattern of parts as one table.
import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { checkTarget } from '../../engine/runtime/write.js';
import { hashInput, inputVersion } from '../../engine/tables/parts.js';
import { analyse, scratch } from '../support/run.js';
import { fixture, opened, problemOf, textsOf } from './read.js';

function folderOf(files: Record<string, string | Buffer>): string {
  const folder = path.join(scratch(), 'run [1]');
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

it('gives the rows of a partitioned folder, with the column that is in its paths', async () => {
  const rowsOf = ({ sex, label, p_cat }: any) => sex.map((_, row) => [sex[row], label[row], p_cat[row]].join()).sort();
  expect(rowsOf(await textsOf(fixture('../cases/partitioned.parquet')))).toEqual(
    rowsOf(await textsOf(fixture('../cases/unused-interval.parquet'))),
  );
});

it("audits Spark's output folder as its one part", async () => {
  const part = readFileSync(fixture('../cases/spark.parquet'));
  const folder = folderOf({
    _SUCCESS: '',
    '._SUCCESS.crc': 'crc',
    '.part-00001-c000.snappy.parquet.crc': 'crc',
    'part-00000-c000.snappy.parquet': readFileSync(fixture('other/no-rows.parquet')),
    'part-00001-c000.snappy.parquet': part,
    'audit.fairset.json': '{}',
    'README.md': 'Scores',
  });
  const [whole, one] = [await analyse('audit', folder), await analyse('audit', fixture('../cases/spark.parquet'))];
  expect(whole.tables).toEqual(one.tables);
});

it('reads parts in natural order, with columns in any order and escaped or null partitions', async () => {
  const folder = folderOf({
    'site=a%2Fb/year=2024/part-10.csv': 'p,y\n0.3,c\n',
    'site=a%2Fb/year=2024/part-2.csv.gz': gzipSync('y;p\na;0,1\nb;0,2\n'),
    'site=__HIVE_DEFAULT_PARTITION__/year=2023/part-0.csv': 'y,p\nz,1\n',
  });
  const table = await opened(folder);
  const { numbers } = await table.read({ numbers: ['year', 'p'] });
  expect(numbers.map((values) => values.join())).toEqual(['2023,2024,2024,2024', '1,0.1,0.2,0.3']);
  expect(await textsOf(folder)).toMatchObject({ site: ['', 'a/b', 'a/b', 'a/b'], y: ['z', 'a', 'b', 'c'] });
  expect(await table.place(3, 'y', '')).toMatchObject({
    file: 'run [1]/site=a%2Fb/year=2024/part-10.csv',
    line: 2,
    field: 2,
  });
});

it('reads what a pattern matches', async () => {
  const folder = folderOf({ 'a-1.csv': 'y\n1\n', 'a-2.csv': 'y\n2\n', 'b.csv': 'y\n3\n', 'k=v/a-3.csv': 'y\n4\n' });
  expect(await textsOf(path.join(folder, 'a-*.csv'))).toEqual({ y: ['1', '2'] });
  expect(await textsOf(path.join(folder, '*', '*.csv'))).toEqual({ y: ['4'], k: ['v'] });
  expect((await problemOf(opened(path.join(folder, '*.tsv')))).code).toBe('no-file');
});

it('hashes the parts and their paths, wherever the folder is', async () => {
  const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');
  const folder = folderOf({ 'g=a/0.csv': 'y\n1\n', 'g=b/0.csv': 'y\n2\n', _SUCCESS: '' });
  const expected = sha256(`${sha256('y\n1\n')}  g=a/0.csv\n${sha256('y\n2\n')}  g=b/0.csv\n`);
  expect(await (await opened(folder)).identify()).toEqual({ rows: 2, sha256: expected });
  cpSync(folder, `${folder} copy`, { recursive: true });
  expect(await hashInput(`${folder} copy`)).toBe(expected);

  const version = await inputVersion(folder);
  renameSync(path.join(folder, 'g=b'), path.join(folder, 'g=c'));
  expect(await hashInput(folder)).not.toBe(expected);
  expect(await inputVersion(folder)).not.toBe(version);
});

it.each([
  ['mixed-parts', '*.csv', { 'a.csv': 'y\n1\n', 'info.json': '{}' }],
  ['uneven-parts', 'a.csv has no column "Y2"', { 'a.csv': 'y\n1\n', 'b.csv': 'Y2\n1\n' }],
  ['broken-row', 'b.csv, line 3', { 'a.csv': 'x,y\n1,2\n', 'b.csv': 'x,y\n1,2\n3\n4,5\n' }],
  ['unknown-format', 'Delta table', { 'a.csv': 'y\n1\n', '_delta_log/0.json': '{}' }],
  ['unfinished-parts', 'has not finished', { 'a.csv': 'y\n1\n', '_temporary/0/b.csv': 'y\n2\n' }],
  ['empty-file', 'has no rows', { 'a.csv': 'y\n' }],
])('refuses a folder with %s', async (code, words, files) => {
  expect(await problemOf(textsOf(folderOf(files)))).toMatchObject({ code, message: expect.stringContaining(words) });
});

it('does not follow a link out of the folder', async () => {
  const folder = folderOf({ 'a.csv': 'y\n1\n', '../other.csv': 'y\n2\n' });
  symlinkSync(path.join(folder, '../other.csv'), path.join(folder, 'b.csv'));
  expect((await problemOf(opened(folder))).code).toBe('outside-part');
});

it('saves no table into a folder that was read, and no file over a part', async () => {
  const folder = folderOf({ 'a.csv': 'y\n1\n' });
  for (const name of ['a.csv', 'sets.csv']) {
    expect((await problemOf(checkTarget(path.join(folder, name), [folder]))).code).toBe('overwrites-input');
  }
  await expect(checkTarget(path.join(folder, 'a.fairset.json'), [folder])).resolves.toBeUndefined();
  await expect(checkTarget(path.join(folder, '../sets.csv'), [folder])).resolves.toBeUndefined();
});

// Written by Spark itself: see fixtures/tables/make_spark.py.
it.each(['parquet', 'json'])("reads Spark's %s, with its vectors, long decimals and partitions", async (kind) => {
  const vectors = JSON.parse(readFileSync(fixture('spark/vectors.json'), 'utf8'));
  const { id, sex, seen } = await textsOf(fixture(`spark/${kind}`));
  const rows = id.map((text) => Number(BigInt(text) - 10n ** 19n));
  expect(rows.toSorted((a, b) => a - b)).toEqual([...Array(12).keys()]);
  expect(sex).toEqual(rows.map((row) => ['f', 'm/x', ''][row % 3]));
  expect(seen[0]).toBe(kind === 'json' ? '2024-03-09T01:30:00.123Z' : '2024-03-09T01:30:00.123456Z');
  for (const list of ['features', 'probability']) {
    const { matrix } = await (await opened(fixture(`spark/${kind}`))).read({ list });
    expect([...matrix!.values]).toEqual(rows.flatMap((row) => vectors[list][row]));
  }
});

it("reads a part of Spark's JSON that has a single row", async () => {
  const folder = folderOf({ 'part-00000-a.json': '{"y":1}\n{"y":2}\n', 'part-00001-a.json': '{"y":3}\n' });
  expect(await textsOf(folder)).toEqual({ y: ['1', '2', '3'] });
});
