import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { count } from '../../engine/core/words.js';
import { limitOf } from '../../engine/tables/limits.js';
import { root } from '../support/needs.js';
import { csv, inputsOf, predictionsOf, problemOf } from './read.js';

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
