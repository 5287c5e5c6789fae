// NumPy's .npy and .npz. A one-dimensional array is a column, and a matrix is a column of lists.
import { parse } from 'npyjs';
import { warning } from '../../core/finding.js';
import { InputError } from '../../core/problem.js';
import { plural, quoted } from '../../core/words.js';
import type { Bytes } from '../bytes.js';
import { textOf } from '../cells.js';
import { commonest } from '../header.js';
import { checkSize } from '../limits.js';
import { columnKey } from '../names.js';
import type { ColumnType, ReadSettings } from '../table.js';
import type { Cells, ColumnSource } from './columnar.js';
import { dateText, timeText } from './values.js';

interface Header {
  type: string;
  rows: number;
  /** An axis of length 1 beside the rows is a spare one. */
  columns: number;
  byColumn: boolean;
  /** Where the values start. */
  offset: number;
  /** Why the array cannot be read. */
  flaw?: InputError;
}

/** A file in an archive. */
export interface Entry {
  path: string;
  /** At least the first `length` bytes, and by default all, in a buffer of their own. */
  unpack(length?: number): Promise<Buffer<ArrayBuffer>>;
}

const HEADER_BYTES = 4096;
const STREAMED_BYTES = 2 ** 23;
const CLASS_ARRAYS = ['classes', 'classnames', 'labelnames', 'targetnames'];
const NOT_A_TIME = -(2n ** 63n);
/** For each unit of time, its ticks and how many of their digits follow the second's point. */
const TIME_UNITS: Record<string, [bigint, number]> = {
  h: [3600n, 0],
  m: [60n, 0],
  s: [1n, 0],
  ms: [1n, 3],
  us: [1n, 6],
  ns: [1n, 9],
};

const unitOf = (type: string) => /^.M8\[(\w+)/.exec(type)?.[1];

/** The library reads a header only together with the values, which is too late to refuse them. */
function readHeader(start: Buffer, subject: string): Header {
  const offset = start[6] === 1 ? 10 + start.readUInt16LE(8) : 12 + start.readUInt32LE(8);
  const text = start.toString('latin1', 0, offset);
  const type = /'descr':\s*'([^']+)'/.exec(text)?.[1] ?? 'record';
  const shape = (/'shape':\s*\(([^)]*)\)/.exec(text)?.[1].match(/\d+/g) ?? []).map(Number);
  const [columns = 1, ...more] = shape.slice(1).filter((length) => length !== 1);
  const header = { type, rows: shape[0] ?? 0, columns, offset, byColumn: /'fortran_order':\s*True/.test(text) };
  if (type.includes('O')) {
    const remedy = 'Save numbers with .astype(float) and text with .astype(str).';
    const message = `${subject} holds pickled objects, which can run code when read. ${remedy}`;
    return { ...header, flaw: new InputError('pickled-array', message) };
  }
  if (!/^[<>|]([iu][1248]|f[248]|b1|[US]\d+|M8\[([YMDhms]|[mun]s)\])$/.test(type) || more.length > 0) {
    const found = `${subject} is an array of type ${type} and shape (${shape.join(', ')})`;
    const remedy = 'Save plain numbers or text, with one row for each case.';
    return { ...header, flaw: new InputError('unknown-array', `${found}. ${remedy}`) };
  }
  return header;
}

/** Text is decoded here because the library passes every character of an array as an argument, and overflows. */
function textCells(file: Buffer, { type, offset }: Header, length: number): string[] {
  const width = Number(type.slice(2));
  const characters = new (type[1] === 'U' ? Uint32Array : Uint8Array)(
    file.buffer as ArrayBuffer,
    offset,
    length * width,
  );
  return Array.from({ length }, (_, row) => {
    let text = '';
    for (let at = row * width; at < (row + 1) * width && characters[at] !== 0; at++) {
      text += String.fromCodePoint(characters[at]);
    }
    return type[1] === 'U' ? text : Buffer.from(text, 'latin1').toString();
  });
}

function timeCells(file: Buffer, offset: number, unit: string): string[] {
  return Array.from(new BigInt64Array(file.buffer, offset), (ticks) => {
    if (ticks === NOT_A_TIME) return '';
    if (unit in TIME_UNITS) return timeText(ticks * TIME_UNITS[unit][0], TIME_UNITS[unit][1], false);
    if (unit === 'D') return dateText(Number(ticks));
    const first = Date.UTC(1970, Number(ticks) * (unit === 'Y' ? 12 : 1));
    return dateText(first / 86_400_000).slice(0, unit === 'Y' ? -6 : -3);
  });
}

function typeOf({ type, columns }: Header): ColumnType | undefined {
  const unit = unitOf(type) ?? '';
  if (columns !== 1) return undefined;
  if (unit in TIME_UNITS) return { kind: 'time', digits: TIME_UNITS[unit][1], zoned: false };
  if (/^.(i.|u[124])$/.test(type)) return { kind: 'integer' };
  return unit === 'D'
    ? { kind: 'date' }
    : type[1] === 'b'
      ? { kind: 'boolean' }
      : type[1] === 'f'
        ? { kind: 'float64' }
        : undefined;
}

/** `file` must fill its own ArrayBuffer, which the result then shares. */
function readArray(file: Buffer, header: Header): Cells {
  const { type, rows, columns, offset, byColumn } = header;
  if (type[0] === '>' && type[1] !== 'S') {
    const swap = ({ 2: 'swap16', 8: 'swap64' } as const)[type[1] === 'U' ? '' : type[2]] ?? 'swap32';
    file.subarray(offset)[swap]();
    file.write('<', file.indexOf(type));
  }
  const unit = unitOf(type);
  const cells = /^.[US]/.test(type)
    ? textCells(file, header, rows * columns)
    : unit
      ? timeCells(file, offset, unit)
      : (parse(file.buffer as ArrayBuffer).data as unknown as ArrayLike<unknown>);
  if (cells.length !== rows * columns) throw new Error(`it has ${cells.length} values for ${rows} × ${columns}`);
  if (columns === 1) return cells;
  if (Array.isArray(cells)) {
    const at = (row: number, k: number): unknown => cells[byColumn ? k * rows + row : row * columns + k];
    return Array.from({ length: rows }, (_, row) => Array.from({ length: columns }, (_, k) => at(row, k)));
  }
  const isFloat = cells instanceof Float32Array || cells instanceof Float64Array;
  const values = isFloat ? cells : Float64Array.from(cells, Number);
  if (!byColumn) return { values, rows, columns };
  const byRow = values.slice();
  for (let row = 0; row < rows; row++)
    for (let k = 0; k < columns; k++) byRow[row * columns + k] = values[k * rows + row];
  return { values: byRow, rows, columns };
}

export function openNpy(source: Bytes, settings: ReadSettings): ColumnSource {
  const header = readHeader(source.slice(0, HEADER_BYTES), source.name);
  const { rows, columns, offset } = header;
  if (header.flaw) throw header.flaw;
  const streams = settings.streaming && !header.byColumn;
  checkSize(source.name, rows, streams ? 0 : columns);
  const whole = streams ? undefined : readArray(source.whole(), header);

  function* slices() {
    const rowBytes = (source.size - offset) / rows;
    const step = Math.ceil(STREAMED_BYTES / rowBytes);
    for (let first = 0; first < rows; first += step) {
      const length = Math.min(step, rows - first);
      // The bytes before these rows give way to the header.
      const file = source.slice(first * rowBytes, offset + (first + length) * rowBytes);
      file.set(source.slice(0, offset));
      yield [readArray(file, { ...header, rows: length })];
    }
  }
  return { columns: ['values'], types: [typeOf(header)], rows, batches: () => (whole ? [[whole]] : slices()) };
}

export async function openNpz(archive: string, entries: Entry[]): Promise<ColumnSource> {
  const arrays = [];
  for (const entry of entries) {
    const name = entry.path.replace(/\.npy$/, '');
    const subject = `The array ${quoted(name)} in ${archive}`;
    arrays.push({ name, subject, entry, ...readHeader(await entry.unpack(HEADER_BYTES), subject) });
  }
  const classes = arrays.find(({ name, columns }) => CLASS_ARRAYS.includes(columnKey(name)) && columns === 1);
  if (classes?.flaw) throw classes.flaw;
  const columns = arrays.filter((array) => array !== classes && array.rows > 0);
  const rows = commonest(columns.map((array) => array.rows)).value;

  const unreadable = new Map<number, InputError>();
  const cells: Cells[] = [];
  columns.forEach(({ subject, flaw, ...array }, position) => {
    const uneven = `${subject} has ${plural(array.rows, 'row')}, and the table has ${plural(rows, 'row')}`;
    const remedy = 'Save arrays with one row for each case.';
    if (flaw) unreadable.set(position, flaw);
    else if (array.rows !== rows) unreadable.set(position, new InputError('uneven-columns', `${uneven}. ${remedy}`));
    else checkSize(subject, rows, array.columns);
  });
  for (const [position, array] of columns.entries()) {
    if (!unreadable.has(position)) cells[position] = readArray(await array.entry.unpack(), array);
  }
  return {
    columns: columns.map(({ name }) => name),
    types: columns.map(typeOf),
    rows,
    unreadable,
    findings: [...unreadable.values()].map(({ message }) =>
      warning('unread-column', message.replace('. ', ', so it was left out. ')),
    ),
    classes: classes && Array.from(readArray(await classes.entry.unpack(), classes) as ArrayLike<unknown>, textOf),
    batches: (fields) => [fields.map((field) => cells[field])],
  };
}
