// The reader for every format whose library hands over whole columns of values.
import type { Categorical, Matrix } from '../../core/columns.js';
import type { Finding } from '../../core/finding.js';
import type { InputError, Place } from '../../core/problem.js';
import { damaged } from '../bytes.js';
import { findDecimalMark } from '../cells.js';
import { type Chunk, listLength, putList, putNumbers } from '../chunks.js';
import { noFaults } from '../faults.js';
import { columnNames } from '../header.js';
import { namesIn } from '../keep.js';
import { LevelCoder } from '../levels.js';
import { checkLimit, checkSize } from '../limits.js';
import { findFields, valueAt } from '../nested.js';
import { emptyTable, type Locate, type ReadChunk, type Reader, SAMPLE_ROWS } from '../reader.js';
import type { ColumnRequest, ColumnType, ReadSettings } from '../table.js';
import { shortFloat32 } from './values.js';

/** A column's cells: one value a row, a matrix that holds one list a row, or codes for its distinct values. */
export type Cells = ArrayLike<unknown> | Matrix | Categorical;

export interface ColumnSource {
  columns: string[];
  rows: number;
  /** The cells of the columns at these positions, in runs of rows. Rows from `rowEnd` on may be left out. */
  batches(fields: number[], rowEnd: number): Iterable<Cells[]> | AsyncIterable<Cells[]>;
  /** Where a row is in the file, if it is not simply that row. */
  locate?(row: number): Pick<Place, 'row' | 'line'>;
  types?: (ColumnType | undefined)[];
  /** By position, why a column cannot be read. It stops only those who ask for it. */
  unreadable?: Map<number, InputError>;
  findings?: Finding[];
  classes?: string[];
}

interface NamedSource extends ColumnSource, Pick<Reader, 'name' | 'sha256'> {
  /** What messages call the format. */
  format: string;
}

const SAMPLED_CELLS = 100_000;

export const isMatrix = (cells: Cells): cells is Matrix => 'columns' in cells;
export const isCoded = (cells: Cells): cells is Categorical => 'codes' in cells;
export const lengthOf = (cells: Cells) =>
  isMatrix(cells) ? cells.rows : (isCoded(cells) ? cells.codes : cells).length;

function cellAt(cells: Cells, row: number): unknown {
  if (isMatrix(cells)) return cells.values.subarray(row * cells.columns, (row + 1) * cells.columns);
  return isCoded(cells) ? cells.levels[cells.codes[row]] : cells[row];
}

const firstCells = (cells: Cells, rows: number) =>
  Array.from({ length: Math.min(rows, lengthOf(cells)) }, (_, row) => cellAt(cells, row));
const asValues = (cells: Cells) => (isMatrix(cells) || isCoded(cells) ? firstCells(cells, Infinity) : cells);

/** 64-bit integers as 32-bit ones, if they fit. Reading them as BigInts would make an object of each. */
function narrowed(cells: ArrayLike<unknown>): ArrayLike<unknown> {
  if (!(cells instanceof BigInt64Array)) return cells;
  const halves = new Int32Array(cells.buffer, cells.byteOffset, 2 * cells.length);
  const low = new Int32Array(cells.length);
  for (let row = 0; row < low.length; row++)
    if ((low[row] = halves[2 * row]) >> 31 !== halves[2 * row + 1]) return cells;
  return low;
}

function toText(column: Cells, file: string): Categorical {
  const coder = new LevelCoder();
  const codes = new Int32Array(lengthOf(column));
  if (isCoded(column)) coder.codeAll(column.codes, column.levels, codes);
  else coder.codeEach(narrowed(asValues(column)), codes);
  for (const level of coder.levels) checkLimit('cell', level.length, file);
  return { codes, levels: coder.levels };
}

const shortened = (cell: unknown) => (typeof cell === 'number' ? shortFloat32(cell) : cell);

export async function columnarReader(source: NamedSource, settings: ReadSettings): Promise<Reader> {
  const { name, findings = [], classes, unreadable } = source;
  if (source.rows === 0 || source.columns.length === 0) throw emptyTable(name);
  checkLimit('rows', source.rows, name);
  checkLimit('columns', source.columns.length, name);

  /** By the position of each of the file's own columns. */
  async function* batches(wanted: number[], rowEnd: number) {
    let rows = 0;
    try {
      for await (const batch of source.batches(wanted, rowEnd)) {
        const length = lengthOf(batch[0]);
        if (batch.some((cells) => lengthOf(cells) !== length)) throw new Error('its columns differ in length');
        if (length > 0) yield { length, columns: new Map(wanted.map((position, k) => [position, batch[k]])) };
        if ((rows += length) >= rowEnd) return;
      }
      throw new Error('some of its rows are missing');
    } catch (error) {
      throw damaged(name, source.format, error);
    }
  }

  const positions = [...source.columns.keys()];
  const readable = positions.filter((position) => !unreadable?.has(position));
  if (readable.length === 0) throw unreadable!.get(0)!;
  const types = positions.map((k): ColumnType | undefined =>
    unreadable?.has(k) ? { kind: 'unreadable' } : source.types?.[k],
  );
  const sampleRows = Math.min(source.rows, SAMPLE_ROWS, Math.ceil(SAMPLED_CELLS / positions.length));
  const firstRows: unknown[][] = [];
  for await (const { length, columns } of batches(readable, sampleRows)) {
    for (const [position, cells] of columns) if (cells instanceof Float32Array) types[position] = { kind: 'float32' };
    for (let row = 0; row < length && firstRows.length < sampleRows; row++) {
      const cells = positions.map((position) => cellAt(columns.get(position) ?? [], row));
      firstRows.push(cells.map((cell, position) => (types[position]?.kind === 'float32' ? shortened(cell) : cell)));
    }
  }
  const { fields, columns, parents, sample } = findFields(columnNames(source.columns), firstRows);
  const mark = findDecimalMark(sample.flat(), '.');

  function toChunk(batch: Map<number, Cells>, rows: number, request: ColumnRequest<number>, width?: number): Chunk {
    const faults = noFaults();
    const cellsOf = (column: number, verbatim = false): Cells => {
      const { source, steps, nested } = fields[column];
      const cells = batch.get(source)!;
      if (steps.length === 0 || (verbatim && !nested)) return cells;
      return Array.from(asValues(cells), (cell) => valueAt(cell, steps));
    };
    const newMatrix = (columns: number, single: boolean): Matrix => {
      checkSize(name, settings.streaming ? rows : source.rows, columns);
      return { values: new (single ? Float32Array : Float64Array)(rows * columns), rows, columns };
    };
    const fill = (into: Matrix['values'], wanted: readonly number[], cells: Cells[]) => {
      const names = wanted.map((column) => columns[column]);
      putNumbers(cells.map(asValues).map(narrowed), into, { names, mark, faults });
    };

    function fromList(column: number): Matrix {
      const given = cellsOf(column);
      if (isMatrix(given)) return given;
      const cells = asValues(given);
      const matrix = newMatrix(width ?? listLength(firstCells(cells, 20)), cells[0] instanceof Float32Array);
      for (let row = 0; row < rows; row++) putList(matrix, row, cells[row], columns[column], faults);
      return matrix;
    }

    function fromColumns(wanted: readonly number[]): Matrix {
      const cells = wanted.map((column) => cellsOf(column));
      const matrix = newMatrix(
        wanted.length,
        cells.every((column) => column instanceof Float32Array),
      );
      fill(matrix.values, wanted, cells);
      return matrix;
    }

    const text = (request.text ?? []).map((column) => {
      const { codes, levels } = toText(cellsOf(column, request.verbatim), name);
      if (types[fields[column].source]?.kind !== 'float32') return { codes, levels };
      return { codes, levels: levels.map((level) => level && String(shortFloat32(Number(level)))) };
    });
    const numbers = (request.numbers ?? []).map((column) => {
      const values = new Float64Array(rows);
      fill(values, [column], [cellsOf(column)]);
      return values;
    });
    const matrix = request.list === undefined ? request.matrix && fromColumns(request.matrix) : fromList(request.list);
    return { rows, text, numbers, matrix, faults };
  }

  const locator =
    (first: number): Locate =>
    (row) => ({ file: name, row: first + row + 1, ...source.locate?.(first + row) });

  async function* chunks(request: ColumnRequest<number>): AsyncGenerator<ReadChunk> {
    const wanted = [...new Set(namesIn(request).map((column) => fields[column].source))];
    const expectedRows = source.rows;
    if (wanted.length === 0) {
      yield { rows: source.rows, text: [], numbers: [], faults: noFaults(), expectedRows, locate: locator(0) };
      return;
    }
    for (const position of wanted) if (unreadable?.has(position)) throw unreadable.get(position)!;
    if (!settings.streaming) checkSize(name, source.rows, request.matrix?.length ?? 0);
    let [rows, width]: [number, number | undefined] = [0, undefined];
    for await (const { length, columns } of batches(wanted, source.rows)) {
      const chunk = toChunk(columns, length, request, width);
      width = chunk.matrix?.columns;
      yield { ...chunk, expectedRows, locate: locator(rows) };
      settings.progress({ stage: `Reading ${name}`, fraction: (rows += length) / source.rows });
    }
  }

  const typed = fields.flatMap((field) =>
    !field.nested && types[field.source] ? [[field.name, types[field.source]!] as const] : [],
  );
  return {
    name,
    columns,
    parents,
    types: new Map(typed),
    sample,
    decimalMark: mark,
    findings,
    classes,
    chunks,
    sha256: source.sha256,
  };
}
