// Every format is read as runs of rows, which are then joined.
import type { Matrix } from '../core/columns.js';
import { roomyCopy } from '../core/jobs.js';
import { InputError } from '../core/problem.js';
import { isList, listEntries, numberOf, textOf } from './cells.js';
import { addFault, type Faults, mergeFaults, noFaults } from './faults.js';
import { commonest } from './header.js';
import { LevelCoder } from './levels.js';
import { checkSize } from './limits.js';
import { shown } from './names.js';
import type { ColumnRequest, Columns, DecimalMark } from './table.js';

/** The columns of a run of rows, and its cells that should have been numbers. */
export interface Chunk extends Columns {
  faults: Faults;
}

/** Records a cell that is not a number, and gives what stands in for it. */
export function notANumber(faults: Faults, row: number, column: string, cell: unknown): number {
  addFault(faults, row, column, `${shown(textOf(cell))} is not a number`);
  return NaN;
}

const entriesOf = (cell: unknown) => (isList(cell) ? cell : listEntries(textOf(cell)));

/** How long the lists of a column are, going by its first cells. */
export const listLength = (cells: unknown[]): number =>
  commonest(cells.map((cell) => entriesOf(cell)?.length ?? 0).filter(Boolean)).value || 1;

/** Puts the numbers of a list cell in a row of the matrix. */
export function putList(matrix: Matrix, row: number, cell: unknown, column: string, faults: Faults): void {
  const { values, columns } = matrix;
  const entries = entriesOf(cell);
  if (entries?.length !== columns) {
    return addFault(faults, row, column, `${shown(textOf(cell))} is not a list of ${columns} numbers`);
  }
  for (let k = 0; k < columns; k++) {
    values[row * columns + k] = numberOf(entries[k], '.') ?? notANumber(faults, row, column, entries[k]);
  }
}

/** Rows few enough that the part of the matrix being filled stays in the processor's cache. */
const TILE = 512;

/** Puts the numbers of these columns side by side. */
export function putNumbers(
  columns: ArrayLike<unknown>[],
  into: Matrix['values'],
  { names, mark, faults }: { names: readonly string[]; mark: DecimalMark; faults: Faults },
): void {
  const [rows, width] = [columns[0].length, columns.length];
  for (let start = 0; start < rows; start += TILE) {
    for (let k = 0; k < width; k++) {
      const cells = columns[k];
      for (let row = start, end = Math.min(start + TILE, rows); row < end; row++) {
        const cell = cells[row];
        into[row * width + k] =
          typeof cell === 'number' ? cell : (numberOf(cell, mark) ?? notANumber(faults, row, names[k], cell));
      }
    }
  }
}

type Typed = Int32Array | Float32Array | Float64Array;

/** `array`, or a copy with more room. Memory that is never written to costs nothing. */
function withRoom<Array extends Typed>(array: Array, needed: number, expected: number): Array {
  return needed <= array.length ? array : roomyCopy(array, needed <= expected ? expected : 2 * needed);
}

/** Joins chunks in the order in which they are added. */
export class ChunkJoiner {
  #joined?: Chunk;
  readonly #coders: LevelCoder[];

  constructor(
    private readonly file: string,
    request: ColumnRequest,
  ) {
    this.#coders = (request.text ?? []).map(() => new LevelCoder());
  }

  get rows(): number {
    return this.#joined?.rows ?? 0;
  }

  /** Adds the chunk's rows from `from` up to `to`. */
  add(chunk: Chunk, expectedRows: number, from = 0, to = chunk.rows): void {
    const [start, end] = [this.rows, this.rows + to - from];
    const width = chunk.matrix?.columns ?? 0;
    checkSize(this.file, end, width);
    const numbers = chunk.numbers.map((values) => values.subarray(from, to));
    const values = chunk.matrix?.values.subarray(from * width, to * width);
    const joined = (this.#joined ??= {
      rows: 0,
      text: this.#coders.map(({ levels }) => ({ codes: new Int32Array(), levels })),
      // The first chunk's numbers are taken as they are, so a file of one chunk is never copied.
      numbers,
      matrix: values && { values, rows: 0, columns: width },
      faults: noFaults(),
    });
    const append = <Array extends Typed>(all: Array, more: Typed, width: number) => {
      if (all === more) return all;
      const roomy = withRoom(all, end * width, expectedRows * width);
      roomy.set(more, start * width);
      return roomy;
    };
    chunk.text.forEach(({ codes, levels }, index) => {
      const column = joined.text[index];
      column.codes = withRoom(column.codes, end, expectedRows);
      this.#coders[index].codeAll(codes.subarray(from, to), levels, column.codes.subarray(start));
    });
    joined.numbers = joined.numbers.map((all, index) => append(all, numbers[index], 1));
    if (joined.matrix && values) {
      if (joined.matrix.columns !== width) {
        const found = `${this.file} has lists of ${joined.matrix.columns} numbers, and then of ${width}`;
        throw new InputError('other-classes', `${found}. Every row needs the same classes.`);
      }
      const widen = joined.matrix.values.BYTES_PER_ELEMENT < values.BYTES_PER_ELEMENT;
      joined.matrix.values = append(
        widen ? new Float64Array(joined.matrix.values) : joined.matrix.values,
        values,
        width,
      );
    }
    mergeFaults(joined.faults, chunk.faults, start);
    joined.rows = end;
  }

  finish(): Chunk {
    const { rows, text, numbers, matrix, faults } = this.#joined!;
    return {
      rows,
      text: text.map(({ codes, levels }) => ({ codes: codes.subarray(0, rows), levels })),
      numbers: numbers.map((values) => values.subarray(0, rows)),
      matrix: matrix && { values: matrix.values.subarray(0, rows * matrix.columns), rows, columns: matrix.columns },
      faults,
    };
  }
}
