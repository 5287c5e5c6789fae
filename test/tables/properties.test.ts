import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import zstd from '@foxglove/wasm-zstd';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { readRleBitPackedHybrid } from 'hyparquet/src/encoding.js';
import { expect, it } from 'vitest';
import { InputError } from '../../engine/core/problem.js';
import { parseNumber } from '../../engine/tables/cells.js';
import { openTable } from '../../engine/tables/open.js';
import { inOrder } from '../../engine/tables/threads.js';
import { root } from '../support/needs.js';
import { analyse, scratch } from '../support/run.js';
import { contentOf, csv, fixture, inputsOf, namesOf, problemOf, textsOf } from './read.js';

const seeded = (numRuns: number) => ({ seed: 7, numRuns });
const awkward = fc.string({ unit: fc.constantFrom(...'ab0 ,;\t|"\'\n#é漢'), maxLength: 6 });

it('parses a number exactly as Number does', () => {
  const written = fc.tuple(fc.double({ min: -1e6, max: 1e6, noNaN: true }), fc.integer({ min: 0, max: 20 }));
  const property = fc.property(written, ([value, digits]) => {
    for (const text of [value.toFixed(digits), Math.abs(value % 1).toFixed(digits), value.toExponential(digits)]) {
      expect(parseNumber(text, '.')).toBe(Number(text));
      expect(parseNumber(text.replace('.', ','), ',')).toBe(Number(text));
    }
  });
  fc.assert(property, seeded(2000));
});

it('reads back any cells, with any delimiter, quoting and line end', async () => {
  const options = fc.record({
    delimiter: fc.constantFrom(',', ';', '\t', '|'),
    record_delimiter: fc.constantFrom('\n', '\r\n', '\r'),
    quoted: fc.boolean(),
    quoted_empty: fc.boolean(),
    eof: fc.boolean(),
  });
  const tables = fc.array(fc.tuple(awkward, fc.nat().map(String), awkward), { minLength: 1, maxLength: 8 });
  const property = fc.asyncProperty(tables, options, async (rows, how) => {
    // A cell with a line that reads as a whole row is what a stray quote leaves, and is refused.
    const holdsRow = (cell: string) =>
      cell.includes('\n') &&
      cell
        .split(how.delimiter)
        .slice(0, -1)
        .some((part) => /^ *0+ *$/.test(part));
    fc.pre(!rows.flat().some(holdsRow));
    const text = stringify([['one', 'two', 'three'], ...rows], { ...how, quoted_match: /\n/ });
    const read = await (await inputsOf(csv(text)).main()).read({ text: ['one', 'two', 'three'] });
    expect(read.text.map(namesOf)).toEqual([0, 1, 2].map((field) => rows.map((row) => row[field].trim())));
  });
  await fc.assert(property, seeded(1500));
});

it('matches any class names, in any order of columns', async () => {
  const name = fc.stringMatching(/^[a-z<é][a-z0-9,"<>=é]{0,5}$/);
  const cases = fc.uniqueArray(name, { minLength: 2, maxLength: 6 }).chain((classes) => {
    const header = ['label', ...classes.map((each) => `p_${each}`)];
    return fc.tuple(fc.constant(classes), fc.shuffledSubarray(header, { minLength: header.length }));
  });
  const property = fc.asyncProperty(cases, async ([classes, header]) => {
    const rows = classes.map((label) =>
      header.map((column) => (column === 'label' ? label : +(column === `p_${label}`))),
    );
    const read = await contentOf(csv(stringify([header, ...rows])));
    expect(read.labels).toEqual(classes);
    expect(read.probabilities).toEqual(classes.flatMap((label) => read.classes.map((each) => +(each === label))));
  });
  await fc.assert(property, seeded(200));
});

it('keeps a row whole wherever a block ends in it', async () => {
  const row = '"é ""x""\r\n,漢",0.5\r\n';
  const rows = 6000;
  for (let shift = 0; shift < Buffer.byteLength(row); shift++) {
    const table = await inputsOf(csv(`a,b${' '.repeat(shift)}\r\n${row.repeat(rows)}`)).main();
    const read = await table.read({ text: ['a'], numbers: ['b'] });
    expect([read.rows, read.text[0].levels, new Set(read.numbers[0])]).toEqual([rows, ['é "x"\n,漢'], new Set([0.5])]);
  }
});

it('reads the same on any number of threads', async () => {
  const rows = Array.from({ length: 60_000 }, (_, row) => `"g${(row * row) % 997}\n${'x'.repeat(300)}",${row / 8}\n`);
  const folder = scratch({
    'good.csv': `a,b\n${rows.join('')}`,
    'bad.csv': `a,b\n${rows.with(50_000, 'g,x\n').join('')}`,
  });
  const threadScript = path.join(root, 'dist/table-thread.js');
  async function read(name: string, threads: number) {
    const table = await openTable({ path: path.join(folder, name) }, { threads, threadScript, progress() {} });
    const { text, matrix } = await table.read({ text: ['a'], matrix: ['b'] });
    return [text[0].levels, text[0].codes.join(), matrix!.values.join(), await table.identify()];
  }
  const alone = await read('good.csv', 1);
  expect(alone[2]).toBe(rows.map((_, row) => row / 8).join());
  expect(await read('good.csv', 3)).toEqual(alone);
  expect((await problemOf(read('bad.csv', 3))).places).toMatchObject([{ row: 50_001, line: 100_002 }]);
});

it('decodes Parquet to the same columns, or the same message, on any number of threads', async () => {
  const column = (name: string, cell: (row: number) => unknown, type?: any) => ({
    name,
    type,
    data: Array.from({ length: 30_000 }, (_, row) => cell(row)),
  });
  const columnData = [
    column('note', (row) => (row % 5 ? `${row} ${'x'.repeat(800)}` : null), 'STRING'),
    column('id', (row) => 2n ** 60n + BigInt(row), 'INT64'),
    column('p', (row) => row / 8, 'DOUBLE'),
    column('gaps', (row) => (row % 3 ? row % 7 : null), 'DOUBLE'),
  ];
  await zstd.isLoaded;
  const compressors = { ZSTD: (bytes: Uint8Array) => zstd.compress(bytes, 1) };
  const bytes = Buffer.from(
    parquetWriteBuffer({ columnData, rowGroupSize: [10, 7000], pageSize: 50_000, codec: 'ZSTD', compressors }),
  );
  const late = bytes.lastIndexOf('28b52ffd', undefined, 'hex');
  const folder = scratch({ 'good.parquet': bytes, 'bad.parquet': Buffer.from(bytes).fill(0, late, late + 4) });
  const threadScript = path.join(root, 'dist/table-thread.js');
  const read = async (name: string, threads: number) =>
    JSON.stringify(await textsOf(path.join(folder, name), { threads, threadScript }));
  const expected = JSON.stringify(
    Object.fromEntries(columnData.map(({ name, data }) => [name, data.map((cell) => `${cell ?? ''}`)])),
  );
  expect([(await read('good.parquet', 1)) === expected, (await read('good.parquet', 3)) === expected]).toEqual([
    true,
    true,
  ]);
  const problem = await problemOf(read('bad.parquet', 3));
  expect([problem.code, problem]).toEqual(['damaged-file', await problemOf(read('bad.parquet', 1))]);
});

it.each([
  [
    { parquet: fixture('codecs/polars-zstd.parquet') },
    { fields: [0], rowStart: 0, rowEnd: 2 },
    [[Float64Array.of(0, 0.125)]],
  ],
  [
    { delimited: { delimiter: ',', decimalMark: '.', columns: ['a', 'b'], derived: [], numbers: [1] } },
    Buffer.from('1,2\n'),
    { numbers: [Float64Array.of(2)] },
  ],
])('has another thread do a job, and not this one in its place', async (task, input, expected) => {
  const settings = { threads: 2, threadScript: path.join(root, 'dist/table-thread.js'), progress() {} };
  // This thread does the jobs until the other has started.
  function* jobs() {
    for (const end = Date.now() + 20_000; Date.now() < end;) yield { input };
  }
  let last;
  for await ([, last] of inOrder(jobs(), () => 'here', { task, threads: 2, queue: 1, backlog: 1 }, settings))
    if (last !== 'here') break;
  expect(last).toMatchObject(expected);
});

const damage = fc.record({
  kind: fc.constantFrom('cut', 'overwrite', 'remove', 'insert'),
  at: fc.noBias(fc.nat(9999)),
  bytes: fc.uint8Array({ minLength: 1, maxLength: 8 }),
});

function damaged(file: Buffer, { kind, at, bytes }: any): Buffer {
  const start = Math.floor((at / 10_000) * file.length);
  const rest = kind === 'cut' ? [] : [file.subarray(start + (kind === 'insert' ? 0 : bytes.length))];
  return Buffer.concat([file.subarray(0, start), ...(kind === 'cut' || kind === 'remove' ? [] : [bytes]), ...rest]);
}

const fixtures = ['columns', 'lists', 'types', 'shapes'].flatMap((folder) =>
  readdirSync(fixture(folder)).map((name) => `${folder}/${name}`),
);

it.each(fixtures)('ends in a report or a message when %s is damaged', async (name) => {
  const file = readFileSync(fixture(name));
  const property = fc.asyncProperty(damage, async (how) => {
    const run = analyse('audit', { name: 'damaged', bytes: damaged(file, how) }, { methods: ['marginal'] });
    const outcome = await run.catch((error) => error);
    if (outcome instanceof InputError) expect(outcome.message).toContain('damaged');
    else expect(outcome.analysis ?? outcome).toBe('audit');
  });
  await fc.assert(property, { ...seeded(Number(process.env.FAIRSET_DAMAGE_RUNS ?? 20)), endOnFailure: true });
});

it.each([
  ['repeated', [0xfe, 0x7f, 5], [5, 5, 5, 5]],
  ['packed', [0xff, 0x7f, 1, 2, 3, 4], [1, 2, 3, 4]],
])('stops a %s run of Parquet values at the end of its page, whatever length it claims', (_, bytes, expected) => {
  const values = new Array(4);
  const reader = { view: new DataView(Uint8Array.from(bytes).buffer), offset: 0 };
  readRleBitPackedHybrid(reader, 8, values, bytes.length);
  expect(values).toEqual(expected);
});
