import type { Categorical, Matrix } from '../core/columns.js';
import { listOf, quoted } from '../core/words.js';
import { changedWhileRead } from './bytes.js';
import type { Chunk } from './chunks.js';
import { type Faults, refuseFaults } from './faults.js';
import type { ColumnRequest, Columns, Table } from './table.js';

/** What a table is made from. It reads what it is asked for, each time. */
interface Uncached extends Omit<Table, 'read' | 'identify'> {
  read(request: ColumnRequest): Promise<Chunk>;
  sha256: () => Promise<string>;
}

export const namesIn = <Column>({ text = [], numbers = [], matrix = [], list }: ColumnRequest<Column>): Column[] => [
  ...new Set([...text, ...numbers, ...(list === undefined ? matrix : [list])]),
];

export const columnList = ({ columns }: Pick<Table, 'columns'>): string => listOf(columns.map(quoted), 30);

export const refuseNonNumbers = (table: Pick<Table, 'place'>, faults: Faults) =>
  refuseFaults(table, faults, 'not-a-number', 'Correct the file, or choose another column.');

/** A table that reads each column once. Of matrices, which are large, it keeps the last two. */
export function keepColumns(reader: Uncached): Table {
  const texts = new Map<string, Categorical>();
  const numbers = new Map<string, Float64Array>();
  const matrices = new Map<string, Matrix>();
  let rows: number | undefined;
  let sha256: string | undefined;
  let turn: Promise<unknown> = Promise.resolve();

  async function readNew(request: ColumnRequest): Promise<Columns> {
    const matrixKey = JSON.stringify(request.list ?? request.matrix ?? null);
    const wanted = {
      ...(!matrices.has(matrixKey) && request),
      text: [...new Set(request.text)].filter((name) => !texts.has(name)),
      numbers: [...new Set(request.numbers)].filter((name) => !numbers.has(name)),
    };
    if (rows === undefined || namesIn(wanted).length > 0) {
      const read = await reader.read(wanted);
      await refuseNonNumbers(reader, read.faults);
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
