// NumPy's .npy and .npz. A one-dimensional array is a column, and a matrix is a column of lists.
import { parse } from 'npyjs';
import { InputError } from '../../core/problem.js';
import type { Bytes } from '../bytes.js';
import { textOf } from '../cells.js';
import { columnKey } from '../names.js';
import { checkSize } from '../limits.js';
import type { Cells, ColumnSource } from './columnar.js';

interface Header {
  type: string;
  shape: number[];
  /** Where the values start. */
  offset: number;
}

const HEADER_BYTES = 4096;
const CLASS_ARRAYS = ['classes', 'classnames', 'labelnames', 'targetnames'];

/** The library reads a header only together with the values, which is too late to refuse them. */
function readHeader(start: Buffer, subject: string): Header {
  const offset = start[6] === 1 ? 10 + start.readUInt16LE(8) : 12 + start.readUInt32LE(8);
  const text = start.toString('latin1', 0, offset);
  const type = /'descr':\s*'([^']+)'/.exec(text)?.[1] ?? 'record';
  const shape = (/'shape':\s*\(([^)]*)\)/.exec(text)?.[1].match(/\d+/g) ?? []).map(Number);
  if (type.includes('O')) {
    const remedy = 'Save numbers with .astype(float) and text with .astype(str).';
    throw new InputError('pickled-array', `${subject} holds pickled objects, which can run code when read. ${remedy}`);
  }
  if (!/^[<>|]([iu][1248]|f[248]|b1|[US]\d+)$/.test(type) || shape.length > 2) {
    const found = `${subject} is an array of type ${type} and shape (${shape.join(', ')})`;
    throw new InputError('unknown-array', `${found}. Save plain numbers or text, with one row for each case.`);
  }
  checkSize(subject, shape[0] ?? 0, shape[1] ?? 0);
  return { type, shape, offset };
}

/** Text is decoded here because the library passes every character of an array as an argument, and overflows. */
function textCells(file: Buffer, { type, shape, offset }: Header): string[] {
  const width = Number(type.slice(2));
  const characters = new (type[1] === 'U' ? Uint32Array : Uint8Array)(
    file.buffer as ArrayBuffer,
    offset,
    shape[0] * width,
  );
  return Array.from({ length: shape[0] }, (_, row) => {
    let text = '';
    for (let at = row * width; at < (row + 1) * width && characters[at] !== 0; at++) {
      text += String.fromCodePoint(characters[at]);
    }
    return type[1] === 'U' ? text : Buffer.from(text, 'latin1').toString();
  });
}

/** `file` must fill its own ArrayBuffer, which the result then shares. */
function readArray(file: Buffer<ArrayBuffer>, header: Header): Cells {
  const { type, shape, offset } = header;
  if (type[0] === '>') {
    const swap = ({ 2: 'swap16', 8: 'swap64' } as const)[type[1] === 'U' ? '' : type.slice(2)] ?? 'swap32';
    file.subarray(offset)[swap]();
    file.write('<', file.indexOf(type));
  }
  if (/[US]/.test(type) && shape.length === 1) return textCells(file, header);
  const { data, fortranOrder } = parse(file.buffer);
  const cells = data as unknown as ArrayLike<number>;
  const [rows = 1, columns = 1] = shape;
  if (cells.length !== rows * columns) throw new Error(`it has ${cells.length} values for ${rows} × ${columns}`);
  if (columns === 1) return cells;
  const isFloat = cells instanceof Float32Array || cells instanceof Float64Array;
  const values = isFloat ? cells : Float64Array.from(cells, Number);
  if (!fortranOrder) return { values, rows, columns };
  const byRow = values.slice();
  for (let row = 0; row < rows; row++)
    for (let k = 0; k < columns; k++) byRow[row * columns + k] = values[k * rows + row];
  return { values: byRow, rows, columns };
}

export function openNpy(source: Bytes): ColumnSource {
  const header = readHeader(source.slice(0, HEADER_BYTES), source.name);
  const cells = readArray(source.slice(0, source.size), header);
  return {
    columns: ['values'],
    rows: header.shape[0] ?? 0,
    batches: () => [[cells]],
  };
}

export function openNpz(archive: string, files: Map<string, Buffer<ArrayBuffer>>): ColumnSource {
  const arrays = [...files].map(([path, file]) => {
    const name = path.replace(/\.npy$/, '');
    const header = readHeader(file, `The array "${name}" in ${archive}`);
    return { name, rows: header.shape[0] ?? 0, cells: readArray(file, header) };
  });
  const classes = arrays.find(({ name, cells }) => CLASS_ARRAYS.includes(columnKey(name)) && 'length' in cells);
  const rows = Math.max(0, ...arrays.filter((array) => array !== classes).map((array) => array.rows));
  const columns = arrays.filter((array) => array !== classes && array.rows > 0);
  const short = columns.find((array) => array.rows !== rows);
  if (short) {
    const found = `The array "${short.name}" in ${archive} has ${short.rows} rows, and another has ${rows}`;
    throw new InputError('uneven-columns', `${found}. Save arrays with one row for each case.`);
  }
  return {
    columns: columns.map(({ name }) => name),
    rows,
    classes: classes && Array.from(classes.cells as ArrayLike<unknown>, textOf),
    batches: (fields) => [fields.map((field) => columns[field].cells)],
  };
}
