import { readFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { count } from '../../engine/core/words.js';
import { limitOf } from '../../engine/tables/limits.js';
import { root } from '../support/needs.js';
import { csv, fixture, inputsOf, opened, predictionsOf, problemOf, textsOf } from './read.js';

const codeOf = async (source: any, roles = {}) => (await problemOf(predictionsOf(source, roles))).code;
const numbered = (length: number, each: (k: number) => string) => Array.from({ length }, (_, k) => each(k));
const wide = (classes: number) => csv(`label,${numbered(classes, (k) => `p_${k}`)}\n0,1${',0'.repeat(classes - 1)}\n`);
const grouped = (groups: number) => csv(`group,y,p_a,p_b\n${numbered(groups, (k) => `g${k},a,1,0\n`).join('')}`);

function npyHeader(rows: number, columns: number) {
  const header = `{'descr': '<f4', 'fortran_order': False, 'shape': (${rows}, ${columns}), }`.padEnd(117);
  return { name: 'big.npy', bytes: Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}\n`, 'latin1') };
}

it('takes 20,000 classes and no more', async () => {
  expect((await predictionsOf(wide(20_000))).classes).toHaveLength(20_000);
  expect(await codeOf(wide(20_001))).toBe('limit-classes');
});

it('takes 1,000 groups and no more', async () => {
  expect((await predictionsOf(grouped(1000))).groups.levels).toHaveLength(1000);
  expect(await codeOf(grouped(1001))).toBe('limit-groups');
});

it('takes a cell of 1 MB and no more', async () => {
  const withNote = (length: number) => csv(`y,p_a,p_b,note\na,1,0,\nb,0,1,${'x'.repeat(length)}\n`);
  expect((await predictionsOf(withNote(2 ** 20), { group: [] })).labels).toHaveLength(2);
  expect(await problemOf(predictionsOf(withNote(2 ** 20 + 1)))).toMatchObject({
    code: 'limit-cell',
    places: [{ line: 3 }],
  });
});

it('refuses a matrix from its header alone', async () => {
  expect(await codeOf(npyHeader(20_000_001, 2))).toBe('limit-rows');
  expect(await codeOf(npyHeader(1_000_000, 501))).toBe('limit-matrix');
  expect(await codeOf(npyHeader(2, 20_001))).toBe('limit-classes');
});

it('refuses text of too many rows without parsing them', async () => {
  const stages: unknown[] = [];
  const source = csv(`y,p\n${'0,1\n1,0\n'.repeat(10_000_001)}`);
  const table = await inputsOf(source, { progress: (stage) => stages.push(stage) }).main();
  expect((await problemOf(table.read({}))).code).toBe('limit-rows');
  expect(stages).toEqual([]);
});

it('states each limit in the manual', () => {
  const page = readFileSync(path.join(root, 'docs/files.md'), 'utf8');
  for (const limit of ['rows', 'columns', 'classes', 'groups', 'matrix'] as const) {
    expect(page).toContain(`| ${count(limitOf(limit))} |`);
  }
});

/** A gzip of 4 MB that unpacks to `start` and then 4 GB of `unit`. */
function bomb(name: string, start: string, unit: string) {
  const member = gzipSync(Buffer.alloc(unit.length * Math.floor(2 ** 24 / unit.length), unit));
  return { name, bytes: Buffer.concat([gzipSync(start), ...Array(256).fill(member)]) };
}
const ROWS = `y,p_a,p_b\n${'a,1,0\n'.repeat(500)}`;

it.each([
  ['commas', 'limit-row', 'a.csv.gz', '', ','],
  ['commas after some rows', 'limit-row', 'a.csv.gz', ROWS, ','],
  ['rows of commas', 'limit-blank', 'a.csv.gz', 'y,p_a,p_b\n', ',,\n'],
  ['blank lines', 'limit-blank', 'a.csv.gz', '', '\n'],
  ['blank lines after some rows', 'limit-blank', 'a.csv.gz', ROWS, '\n'],
  ['broken rows', 'broken-row', 'a.csv.gz', ROWS, 'x\n'],
  ['one quoted cell', 'limit-row', 'a.csv.gz', `${ROWS}"`, 'x\n'],
  ['one line of JSON Lines', 'limit-row', 'a.jsonl.gz', '{"a": "', 'x'],
  ['blank lines of JSON Lines', 'limit-blank', 'a.jsonl.gz', '{"a": 1}\n', '\n'],
  ['broken lines of JSON Lines', 'broken-row', 'a.jsonl.gz', '{"a": 1}\n', 'x\n'],
  ['empty objects', 'limit-rows', 'a.jsonl.gz', '', '{}\n'],
  ['one JSON document', 'limit-json', 'a.json.gz', '[{"a": "', 'x'],
])('refuses a gzip of %s from its start', async (_, code, name, start, unit) => {
  const { bytes } = bomb(name, start, unit);
  // Whoever reads past the first fifth finds that it is damaged.
  expect((await problemOf(textsOf({ name, bytes: bytes.fill(7, Math.floor(bytes.length / 5)) }))).code).toBe(code);
});

it("takes a sheet's million empty rows", async () => {
  expect((await textsOf(csv(`${ROWS}${`${','.repeat(20)}\r\n`.repeat(2 ** 20)}`))).y).toHaveLength(500);
});

it('refuses oversized Arrow and .npz before unpacking them', async () => {
  for (const name of ['too-many-rows.arrow', 'too-many-rows.npz']) {
    const bytes = readFileSync(fixture(`other/${name}`));
    // Unpacking would fail here.
    const packed = name.endsWith('.npz') ? 15_000 : bytes.indexOf('28b52ffd', 'hex');
    bytes.fill(255, packed, packed + 32);
    expect((await problemOf(opened({ name, bytes }))).code).toBe('limit-rows');
  }
  const bytes = readFileSync(fixture('codecs/pyarrow-zstd.arrow'));
  bytes.writeBigInt64LE(5_000_000_000n, bytes.indexOf('28b52ffd', 'hex') - 8);
  expect((await problemOf(opened({ name: 'big.arrow', bytes }))).code).toBe('limit-unpacked');
});

it('names the file whose JSON is nested 20,000 deep', async () => {
  const deep = `{"a": ${'['.repeat(20_000)}${']'.repeat(20_000)}}`;
  expect((await problemOf(opened(csv(`[${deep}]`, 'a.json')))).message).toMatch(/^a.json has more than 100 levels/);
  expect((await problemOf(opened(csv(`{"a": 1}\n${deep}\n`, 'a.jsonl')))).message).toMatch(
    /^a.jsonl, line 2, has more/,
  );
  expect((await textsOf(csv(`y,z\n1,"${deep.replaceAll('"', '""')}"\n`))).z).toEqual([deep]);
});
