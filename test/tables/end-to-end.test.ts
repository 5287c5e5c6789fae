import { createHash } from 'node:crypto';
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { threadHasher } from '../../engine/tables/threads.js';
import { describeWith, root, sharedData } from '../support/needs.js';
import { analyse, codesOf, fairset, rowOf, sample, scratch } from '../support/run.js';
import { csv, fixture, inputsOf } from './read.js';

const options = { minGroup: 5, methods: ['marginal', 'mondrian'] };

it.each(['pandas.parquet', 'pandas.feather', 'polars.ndjson', 'libreoffice.xlsx'])(
  'audits %s to the same figures',
  async (name) => {
    const clean = await analyse('audit', fixture('clean.csv'), options);
    expect((await analyse('audit', fixture(`columns/${name}`), options)).tables).toEqual(clean.tables);
  },
);

it('reruns inferred roles to the same report', async () => {
  const report = await analyse('audit', sample('insurance.csv'), { ...options, group: ['gender', 'age'] });
  expect(report.options).toMatchObject({ banded: 'age', split: '', unit: '' });
  expect(await analyse('audit', sample('insurance.csv'), report.options)).toEqual(report);
});

it('splits the test rows of a file that marks only train and test', async () => {
  const rows = Array.from({ length: 300 }, (_, row) => `${row < 200 ? 'train' : 'test'},${row % 2},${row / 300}\n`);
  const report = await analyse('audit', csv(`split,y,p\n${rows.join('')}`), { ...options, folds: 1 });
  expect(codesOf(report)).toEqual(expect.arrayContaining(['training-rows', 'random-split']));
  expect(rowOf(report, 'groups', { method: 'marginal' }).n).toBe(40);
});

it('covers rows of 1, 0, 0, and gives five covered rows an interval from 57%', async () => {
  const rows = (split: string, group: string, count: number) => `${split},${group},a,1,0,0\n`.repeat(count);
  const text = `split,group,y,p_a,p_b,p_c\n${rows('cal', 'x', 50)}${rows('test', 'x', 50)}${rows('test', '', 5)}`;
  const { n, coverage } = rowOf(await analyse('audit', csv(text), options), 'groups', {
    method: 'marginal',
    group: '(missing)',
  });
  expect([n, coverage.value, coverage.high]).toEqual([5, 1, 1]);
  expect(coverage.low).toBeCloseTo(0.57, 2);
});

it('exits 2 and lists the candidates when several columns could be the group', () => {
  const { status, stderr } = fairset(['audit', sample('wages.csv')]);
  expect(status).toBe(2);
  expect(stderr).toContain('"smsa", "parttime", "ethnicity", "region"');
});

it('loads each format in the built command, and hashes a large file on another thread', () => {
  for (const name of ['polars.parquet', 'pandas.feather', 'polars-zstd.arrow', 'libreoffice.xlsx']) {
    expect(fairset(['audit', fixture(`columns/${name}`)])).toMatchObject({ status: 0, stderr: '' });
  }
  const [rows, classes] = [2100, 4096];
  const header = `\x93NUMPY\x01\x00\x76\x00${`{'descr': '<f4', 'fortran_order': False, 'shape': (${rows}, ${classes}), }`.padEnd(117)}\n`;
  const matrix = Buffer.concat([
    Buffer.from(header, 'latin1'),
    Buffer.from(new Float32Array(rows * classes).fill(1 / classes).buffer),
  ]);
  const cwd = scratch({ 'p.npy': matrix, 'rows.csv': `label\n${'0\n'.repeat(rows)}` });
  const args = ['audit', 'rows.csv', '--probabilities', 'p.npy', '--methods', 'marginal', '--json'];
  const { inputs } = JSON.parse(fairset(args, { cwd, env: { FAIRSET_THREADS: '2' } }).stdout);
  expect(inputs[1].sha256).toBe(createHash('sha256').update(matrix).digest('hex'));
});

it('hashes a large text file on another thread, once it is parsed', () => {
  const note = 'x'.repeat(2 ** 14);
  const text = `label,p_a,p_b,note\n${`a,0.6,0.4,${note}\nb,0.3,0.7,${note}\n`.repeat(1100)}`;
  const args = ['audit', 'rows.csv', '--methods', 'marginal', '--json'];
  const cwd = scratch({ 'rows.csv': text });
  const { inputs } = JSON.parse(fairset(args, { cwd, env: { FAIRSET_THREADS: '2' } }).stdout);
  expect(inputs[0].sha256).toBe(createHash('sha256').update(text).digest('hex'));
});

it('refuses the hash of a file that was rewritten after it was opened', async () => {
  const file = path.join(scratch({ 'rows.csv': Buffer.alloc(2 ** 25 + 1) }), 'rows.csv');
  const hasher = threadHasher([file], { threads: 2, threadScript: path.join(root, 'dist/table-thread.js') });
  appendFileSync(file, 'a');
  await expect(hasher.sha256(file)).rejects.toThrow('rows.csv changed while it was being read');
});

describeWith(['sharedData'], 'every public table', () => {
  it('is read whole, with a row for each line', async () => {
    for (const name of readdirSync(sharedData).filter((file) => /\.(csv|jsonl)$/.test(file))) {
      const file = path.join(sharedData, name);
      const table = await inputsOf(file).main();
      const lines = readFileSync(file, 'utf8').trim().split('\n').length;
      expect((await table.read({ text: table.columns })).rows).toBe(lines - +name.endsWith('.csv'));
    }
  });
});
