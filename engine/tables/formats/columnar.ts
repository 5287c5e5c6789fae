// The reader for every format whose library hands over whole columns of values.
import type { Categorical, Matrix } from '../../core/columns.js';
import type { Finding } from '../../core/finding.js';
import type { Place } from '../../core/problem.js';
import { damaged } from '../bytes.js';
import { findDecimalMark, isList, textOf } from '../cells.js';
import { type Chunk, ChunkJoiner, listLength, putList, putNumbers } from '../chunks.js';
import { noFaults } from '../faults.js';
import { columnNames } from '../header.js';
import { emptyTable, namesIn, type Reader, SAMPLE_ROWS } from '../keep.js';
import { LevelCoder, recode } from '../levels.js';
import { checkLimit, checkSize } from '../limits.js';
import type { ColumnRequest, DecimalMark, ReadSettings } from '../table.js';

/** A column's cells: one value a row, a matrix that holds one list a row, or codes in order of first appearance. */
export type Cells = ArrayLike<unknown> | Matrix | Categorical;

export interface ColumnSource {
  columns: string[];
  rows: number;
  /** The cells of the columns at these positions, in runs of rows. Rows from `rowEnd` on may be left out. */
  batches(fields: number[], rowEnd: number): Iterable<Cells[]> | AsyncIterable<Cells[]>;
  /** Where a row is in the file, if it is not simply that row. */
  locate?(row: number): Pick<Place, 'row' | 'line'>;
  findings?: Finding[];
  classes?: string[];
}

interface NamedSource extends ColumnSource, Pick<Reader, 'name' | 'sha256'> {
  /** What messages call the format. */
  format: string;
}

const SAMPLED_ENTRIES = 64;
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
  if (isCoded(column)) {
    const { codes, levels } = toText(column.levels, file);
    return { codes: recode(column.codes, codes), levels };
  }
  const cells = narrowed(asValues(column));
  const coder = new LevelCoder();
  const codes = new Int32Array(cells.length);
  for (let row = 0; row < cells.length; row++) codes[row] = coder.code(cells[row]);
  for (const level of coder.levels) checkLimit('cell', level.length, file);
  return { codes, levels: coder.levels };
}

interface Conversion {
  source: NamedSource;
  mark: DecimalMark;
  request: ColumnRequest;
  /** The width of the matrix, once the first batch has shown it. */
  width?: number;
}

function toChunk(batch: Map<string, Cells>, rows: number, conversion: Conversion): Chunk {
  const { source, mark, request } = conversion;
  const faults = noFaults();
  const valuesOf = (column: string) => narrowed(asValues(batch.get(column)!));
  const newMatrix = (columns: number, single: boolean): Matrix => {
    checkSize(source.name, source.rows, columns);
    return { values: new (single ? Float32Array : Float64Array)(rows * columns), rows, columns };
  };

  function fromList(column: string): Matrix {
    const given = batch.get(column)!;
    if (isMatrix(given)) return given;
    const cells = asValues(given);
    const matrix = newMatrix(
      (conversion.width ??= listLength(firstCells(cells, 20))),
      cells[0] instanceof Float32Array,
    );
    for (let row = 0; row < rows; row++) putList(matrix, row, cells[row], column, faults);
    return matrix;
  }

  function fromColumns(columns: readonly string[]): Matrix {
    const single = columns.every((column) => batch.get(column) instanceof Float32Array);
    const matrix = newMatrix(columns.length, single);
    putNumbers(columns.map(valuesOf), matrix.values, { names: columns, mark, faults });
    return matrix;
  }

  const text = (request.text ?? []).map((column) => toText(batch.get(column)!, source.name));
  const numbers = (request.numbers ?? []).map((column) => {
    const values = new Float64Array(rows);
    putNumbers([valuesOf(column)], values, { names: [column], mark, faults });
    return values;
  });
  const matrix = request.list === undefined ? request.matrix && fromColumns(request.matrix) : fromList(request.list);
  return { rows, text, numbers, matrix, faults };
}

export async function columnarReader(source: NamedSource, settings: ReadSettings): Promise<Reader> {
  const { name, findings = [], classes } = source;
  const columns = columnNames(source.columns);
  const fields = new Map(columns.map((column, field) => [column, field]));
  if (source.rows === 0 || columns.length === 0) throw emptyTable(name);
  checkLimit('rows', source.rows, name);
  checkLimit('columns', columns.length, name);

  async function* batches(wanted: number[], rowEnd: number) {
    let rows = 0;
    try {
      for await (const batch of source.batches(wanted, rowEnd)) {
        const length = lengthOf(batch[0]);
        if (batch.some((cells) => lengthOf(cells) !== length)) throw new Error('its columns differ in length');
        if (length > 0) yield batch;
        if ((rows += length) >= rowEnd) return;
      }
      throw new Error('some of its rows are missing');
    } catch (error) {
      throw damaged(name, source.format, error);
    }
  }

  const sampleRows = Math.min(source.rows, SAMPLE_ROWS, Math.ceil(SAMPLED_CELLS / columns.length));
  const sample: string[][] = [];
  const sampleText = (cell: unknown) =>
    textOf(isList(cell) ? Array.prototype.slice.call(cell, 0, SAMPLED_ENTRIES) : cell);
  for await (const batch of batches([...columns.keys()], sampleRows)) {
    const first = batch.map((cells) => firstCells(cells, sampleRows - sample.length));
    sample.push(...first[0].map((_, row) => first.map((cells) => sampleText(cells[row]))));
  }
  const mark = findDecimalMark(sample.flat(), '.');

  async function read(request: ColumnRequest): Promise<Chunk> {
    const names = namesIn(request);
    if (names.length === 0) return { rows: source.rows, text: [], numbers: [], faults: noFaults() };
    checkSize(name, source.rows, request.matrix?.length ?? 0);
    const joiner = new ChunkJoiner(name, request);
    const conversion = { source, mark, request };
    const wanted = names.map((column) => fields.get(column)!);
    for await (const batch of batches(wanted, source.rows)) {
      const named = new Map(names.map((column, index) => [column, batch[index]]));
      joiner.add(toChunk(named, lengthOf(batch[0]), conversion), source.rows);
      settings.progress({ stage: `Reading ${name}`, fraction: joiner.rows / source.rows });
    }
    return joiner.finish();
  }

  const place = (row: number, column: string | undefined, text: string) =>
    Promise.resolve({ file: name, row: row + 1, ...source.locate?.(row), column, text });
  return { name, columns, sample, decimalMark: mark, findings, classes, read, place, sha256: source.sha256 };
}
