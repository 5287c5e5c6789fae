import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { batchesOf } from '../../engine/tables/reader.js';
import { csv, fixture, namesOf, opened, problemOf, streamed, textsOf } from './read.js';

async function inBatches(source: any, request: object, size: number) {
  const batches = [];
  for await (const table of batchesOf(await streamed(source), request, size)) {
    batches.push({ table, ...(await table.read(request)) });
  }
  return batches;
}

const files = (folder: string) => readdirSync(fixture(folder)).map((name) => `${folder}/${name}`);

it.each([...files('columns'), '../cases/partitioned.parquet'])('gives the same rows of %s in batches', async (name) => {
  const request = { text: ['label'], numbers: ['p_cat'], matrix: ['p_dog', 'p_cat'] };
  const whole = await (await opened(fixture(name))).read(request);
  const batches = await inBatches(fixture(name), request, 47);
  expect(batches.slice(0, -1).every(({ rows }) => rows === 47)).toBe(true);
  expect(batches.flatMap(({ text }) => namesOf(text[0]))).toEqual(namesOf(whole.text[0]));
  expect(batches.flatMap(({ numbers }) => [...numbers[0]])).toEqual([...whole.numbers[0]]);
  expect(batches.flatMap(({ matrix }) => [...matrix.values])).toEqual([...whole.matrix!.values]);
});

it.each(files('matrices').filter((name) => name.endsWith('.npy')))('gives the same matrix of %s', async (name) => {
  const { matrix } = await (await opened(fixture(name))).read({ list: 'values' });
  const batches = await inBatches(fixture(name), { list: 'values' }, 47);
  expect(batches.flatMap((batch) => [...batch.matrix.values])).toEqual([...matrix!.values]);
});

it.each(['replaced', 'grown'])('follows an Arrow dictionary that is %s', async (name) => {
  const expected = `${'a'.repeat(70_000)}${'c'.repeat(70_000)}d`;
  const batches = await inBatches(fixture(`other/${name}.arrows`), { text: ['g'] }, 50_000);
  expect(batches.map(({ text }) => namesOf(text[0]).join('')).join('')).toBe(expected);
  expect(batches.map(({ text }) => text[0].levels)).toEqual([['a'], ['a', 'c'], ['c', 'd']]);
  expect((await textsOf(fixture(`other/${name}.arrows`))).g.join('')).toBe(expected);
});

it('knows the line of every row, whole or in batches, past titles, empty rows and quoted line breaks', async () => {
  let text = 'Title\n\nline,note\n';
  for (let row = 0, line = 4; row < 30_000; row++) {
    const written = `${line},${row % 5000 === 7 ? '"a\r\nb"' : 'x'}\n${row % 7000 === 3 ? '\n,\n' : ''}`;
    text += written;
    line += written.split('\n').length - 1;
  }
  const request = { numbers: ['line'] };
  const table = await opened(csv(text));
  for (const batch of [{ table, ...(await table.read(request)) }, ...(await inBatches(csv(text), request, 9001))]) {
    const lines = await Promise.all(
      Array.from(batch.numbers[0], async (_, row) => (await batch.table.place(row, undefined, '')).line),
    );
    expect(lines.join()).toBe(batch.numbers[0].join());
  }
});

it('names a bad cell of a later batch by its row in the file', async () => {
  const { places } = await problemOf(inBatches(csv(`p,q\n${'1,2\n'.repeat(50_000)}x,2\n`), { numbers: ['p'] }, 100));
  expect(places).toMatchObject([{ row: 50_001, line: 50_002 }]);
});
