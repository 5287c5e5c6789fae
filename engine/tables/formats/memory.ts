// Columns that a program already holds.
import { createHash } from 'node:crypto';
import { InputError } from '../../core/problem.js';
import type { MemorySource } from '../../core/request.js';
import { plural, quoted } from '../../core/words.js';
import { textOf } from '../cells.js';
import type { ReadSettings } from '../table.js';
import { threadHasher } from '../threads.js';
import { type Cells, columnarReader, isCoded, isMatrix, lengthOf } from './columnar.js';

const digest = (content: string | Uint8Array) => createHash('sha256').update(content).digest('hex');

const valuesOf = (cells: Cells) => (isMatrix(cells) ? cells.values : isCoded(cells) ? cells.codes : cells);

function digestOf(values: ArrayLike<unknown>): string {
  if (!ArrayBuffer.isView(values)) return digest(JSON.stringify(Array.from(values, textOf)));
  return digest(new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
}

/** The hash of the columns' own hashes. */
function columnHasher({ columns, copies }: MemorySource, settings: ReadSettings): () => Promise<string> {
  const apart = threadHasher([...(copies?.values() ?? [])], settings);
  void apart?.start();
  async function describe([name, cells]: [string, Cells]) {
    const [values, copy] = [valuesOf(cells), copies?.get(name)];
    const sha256 = apart && copy !== undefined ? await apart.sha256(copy) : digestOf(values);
    return [name, values.length, values.constructor.name, isCoded(cells) && cells.levels, sha256];
  }
  return async () => digest(JSON.stringify(await Promise.all([...columns].map(describe))));
}

export function memoryReader(source: MemorySource, settings: ReadSettings) {
  const { name, columns } = source;
  const [names, cells] = [[...columns.keys()], [...columns.values()]];
  const rows = cells.length > 0 ? lengthOf(cells[0]) : 0;
  const odd = cells.findIndex((column) => lengthOf(column) !== rows);
  if (odd >= 0) {
    const has = (field: number) => `${quoted(names[field])} has ${plural(lengthOf(cells[field]), 'row')}`;
    throw new InputError('uneven-columns', `In ${name}, ${has(0)} and ${has(odd)}. Give each column the same rows.`);
  }
  const batches = (fields: number[]) => [fields.map((field) => cells[field])];
  const sha256 = columnHasher(source, settings);
  return columnarReader({ name, format: 'a table', columns: names, rows, batches, sha256 }, settings);
}
