import type { Categorical, Matrix } from '../core/columns.js';
import { InputError } from '../core/problem.js';
import { listOf, quoted } from '../core/words.js';
import { changedWhileRead } from './bytes.js';
import type { Chunk } from './chunks.js';
import { refuseFaults } from './faults.js';
import { checkLimit } from './limits.js';
import type { ColumnRequest, Columns, Table } from './table.js';

export const SAMPLE_ROWS = 300;

/** What a format supplies. It reads what it is asked for, each time. */
export interface Reader extends Omit<Table, 'read' | 'identify'> {
  read(request: ColumnRequest): Promise<Chunk>;
  sha256: () => Promise<string>;
}

export const namesIn = ({ text = [], numbers = [], matrix = [], list }: ColumnRequest): string[] => [
  ...new Set([...text, ...numbers, ...(list === undefined ? matrix : [list])]),
];

export const columnList = ({ columns }: Pick<Table, 'columns'>): string => listOf(columns.map(quoted), 30);

export const emptyTable = (name: string) =>
  new InputError('empty-file', `${name} has no rows. It needs a header, and under it a row for each case.`);

function checkNames(reader: Reader, names: string[]): void {
  const times = new Map<string, number>();
  for (const name of reader.columns) times.set(name, (times.get(name) ?? 0) + 1);
  for (const name of names) {
    if (!times.has(name)) {
      const message = `${reader.name} has no column ${quoted(name)}. Its columns are ${columnList(reader)}.`;
      throw new InputError('unknown-column', message);
    }
    if (times.get(name) !== 1) {
      throw new InputError(
        'duplicate-column',
        `${reader.name} has several columns called ${quoted(name)}. Rename one.`,
      );
    }
  }
}

/** A table that reads each column once. Of matrices, which are large, it keeps the last two. */
export function keepColumns(reader: Reader): Table {
  if (reader.sample.length === 0) throw emptyTable(reader.name);
  const texts = new Map<string, Categorical>();
  const numbers = new Map<string, Float64Array>();
  const matrices = new Map<string, Matrix>();
  let rows: number | undefined;
  let sha256: string | undefined;
  let turn: Promise<unknown> = Promise.resolve();

  async function readNew(request: ColumnRequest): Promise<Columns> {
    checkLimit('classes', request.matrix?.length ?? 0, reader.name);
    const matrixKey = JSON.stringify(request.list ?? request.matrix ?? null);
    const wanted = {
      ...(!matrices.has(matrixKey) && request),
      text: [...new Set(request.text)].filter((name) => !texts.has(name)),
      numbers: [...new Set(request.numbers)].filter((name) => !numbers.has(name)),
    };
    if (rows === undefined || namesIn(wanted).length > 0) {
      checkNames(reader, namesIn(wanted));
      const read = await reader.read(wanted);
      await refuseFaults(reader, read.faults, 'not-a-number', 'Correct the file, or choose another column.');
      if (read.rows !== (rows ??= read.rows)) throw changedWhileRead(reader.name);
      wanted.text.forEach((name, index) => texts.set(name, read.text[index]));
      wanted.numbers.forEach((name, index) => numbers.set(name, read.numbers[index]));
      if (read.matrix) matrices.set(matrixKey, read.matrix);
      if (matrices.size > 2) matrices.delete([...matrices.keys()][0]);
    }
    return {
      rows,
      text: (request.text ?? []).map((name) => texts.get(name)!),
      numbers: (request.numbers ?? []).map((name) => numbers.get(name)!),
      matrix: matrices.get(matrixKey),
    };
  }

  function read(request: ColumnRequest): Promise<Columns> {
    const result = turn.then(() => readNew(request));
    turn = result.catch(() => {});
    return result;
  }

  async function identify() {
    const { rows } = await read({});
    return { sha256: (sha256 ??= await reader.sha256()), rows };
  }

  return { ...reader, read, identify };
}
