// Predicted rows as the bytes of a file, a batch at a time.
import { extname } from 'node:path';
import type { ParquetWriter } from 'hyparquet-writer';
import {
  cellsOf,
  type FlatSets,
  membersOf,
  type PredictedBatch,
  type PredictedColumn,
} from '../analyses/shared/predicted.js';
import { InputError } from '../core/problem.js';
import { toCsv } from '../report/csv.js';
import { range } from '../stats/arrays.js';
import { ticksOf } from '../tables/formats/values.js';
import { writtenName } from '../tables/header.js';
import type { PredictionStream } from './predict.js';

const [COMMA, NEWLINE, QUOTE, OPEN, CLOSE] = Buffer.from(',\n"[]');

/** Pieces of text end to end, each followed by one spare byte. Piece k starts at `starts[k]`. */
interface Pieces {
  bytes: Uint8Array;
  starts: Int32Array;
}

/** The records of one column of CSV. */
function piecesOf(csv: string, count: number): Pieces {
  const bytes = Buffer.from(csv);
  const starts = new Int32Array(count + 1);
  for (let at = 0, piece = 0, quoted = false; at < bytes.length; at++) {
    if (bytes[at] === QUOTE) quoted = !quoted;
    else if (bytes[at] === NEWLINE && !quoted) starts[++piece] = at + 1;
  }
  return { bytes, starts };
}

const fieldsOf = (cells: (string | number)[]) => piecesOf(toCsv(cells.map((cell) => [cell])), cells.length);

/** Copies a piece and then `after`, and gives the place that follows them. */
function put({ bytes, starts }: Pieces, piece: number, after: number, into: Uint8Array, to: number): number {
  for (let from = starts[piece], end = starts[piece + 1] - 1; from < end; from++) into[to++] = bytes[from];
  into[to] = after;
  return to + 1;
}

function lengthOf({ starts }: Pieces, pieces: Int32Array | Uint16Array): number {
  let length = 0;
  for (let k = 0; k < pieces.length; k++) length += starts[pieces[k] + 1] - starts[pieces[k]];
  return length;
}

/** A set is written as a JSON list, which holds any name and which `audit --sets` reads back. */
function setFields({ classes, starts, labels }: FlatSets): Pieces {
  const names = piecesOf(
    classes.map((name) => `${JSON.stringify(name).replaceAll('"', '""')}\n`).join(''),
    classes.length,
  );
  const fields = {
    bytes: new Uint8Array(lengthOf(names, labels) + 4 * starts.length),
    starts: new Int32Array(starts.length),
  };
  const { bytes } = fields;
  for (let row = 0, to = 0; row + 1 < starts.length; row++) {
    const [first, end] = [starts[row], starts[row + 1]];
    if (first < end) bytes[to++] = QUOTE;
    bytes[to++] = OPEN;
    for (let at = first; at < end; at++) to = put(names, labels[at], at + 1 < end ? COMMA : CLOSE, bytes, to);
    bytes[to++] = first < end ? QUOTE : CLOSE;
    fields.starts[row + 1] = ++to;
  }
  return fields;
}

/** Each distinct cell is escaped once, and its bytes are copied to the rows that have it. */
function csvLines({ rows, columns }: PredictedBatch): Uint8Array {
  const own = range(rows);
  const fields = [...columns.values()].map((column) => {
    if (column.holds === 'sets') return { pieces: setFields(column), codes: own };
    if (column.holds === 'numbers') return { pieces: piecesOf(`${column.values.join('\n')}\n`, rows), codes: own };
    return { pieces: fieldsOf(column.levels), codes: column.codes };
  });
  const lines = Buffer.allocUnsafe(fields.reduce((total, { pieces, codes }) => total + lengthOf(pieces, codes), 0));
  for (let row = 0, to = 0; row < rows; row++) {
    for (let k = 0; k < fields.length; k++) to = put(fields[k].pieces, fields[k].codes[row], COMMA, lines, to);
    lines[to - 1] = NEWLINE;
  }
  return lines;
}

export async function* asCsv({ batches }: PredictionStream) {
  let started = false;
  for await (const batch of batches) {
    if (!started) yield toCsv([[...batch.columns.keys()].map(writtenName)]);
    started = true;
    yield csvLines(batch);
  }
}

/** A byte for each row and class. `places` gives each class's column. */
export function setMask(members: number[][], places: number[]): Uint8Array {
  const mask = new Uint8Array(members.length * places.length);
  members.forEach((set, row) => {
    for (const label of set) mask[row * places.length + places[label]] = 1;
  });
  return mask;
}

async function* asNpy({ classes, batches, countRows }: PredictionStream) {
  if (!classes)
    throw new InputError('unknown-format', 'Only sets can be saved as .npy. Save intervals as .csv or .parquet.');
  const { dump } = await import('npyjs');
  yield new Uint8Array(dump(new Uint8Array(), [await countRows(), classes.length], { dtype: 'b1' }));
  for await (const { sets } of batches) yield setMask(membersOf(sets!), [...classes.keys()]);
}

type SchemaElement = ParquetWriter['schema'][number];
type Element = Omit<SchemaElement, 'name'>;
const TEXT: Element = { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } };

/** How Parquet holds a column that was passed through, and the value that each of its texts came from. */
function parquetType({ type }: PredictedColumn & { holds: 'text' }): [Element, (text: string) => unknown] {
  switch (type?.kind) {
    case 'integer':
      return [{ type: 'INT64' }, BigInt];
    case 'float32':
      return [{ type: 'FLOAT' }, Number];
    case 'float64':
      return [{ type: 'DOUBLE' }, Number];
    case 'boolean':
      return [{ type: 'BOOLEAN' }, (text) => text === 'true'];
    case 'date':
      return [{ type: 'INT32', converted_type: 'DATE' }, (text) => Date.parse(text) / 86_400_000];
    case 'time': {
      const digits = Math.max(3, type.digits);
      const unit = digits === 3 ? 'MILLIS' : digits === 6 ? 'MICROS' : 'NANOS';
      const logical_type = { type: 'TIMESTAMP', isAdjustedToUTC: type.zoned, unit } as const;
      return [{ type: 'INT64', logical_type }, (text) => ticksOf(text, digits)];
    }
    default:
      return [TEXT, String];
  }
}

function parquetColumn(
  name: string,
  column: PredictedColumn,
): { schema: SchemaElement[]; data: unknown[] | Float64Array } {
  const required = { name, repetition_type: 'REQUIRED' } as const;
  if (column.holds === 'numbers') return { schema: [{ ...required, type: 'DOUBLE' }], data: column.values };
  if (column.holds === 'counts') return { schema: [{ ...required, type: 'INT32' }], data: cellsOf(column) };
  if (column.holds === 'sets') {
    const schema: SchemaElement[] = [
      { ...required, converted_type: 'LIST', num_children: 1 },
      { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
      { name: 'element', repetition_type: 'REQUIRED', ...TEXT },
    ];
    return { schema, data: cellsOf(column) };
  }
  const [element, valueOf] = parquetType(column);
  const values = column.levels.map((text) => (text === '' ? null : valueOf(text)));
  const data = Array.from(column.codes, (code) => values[code]);
  return { schema: [{ name, repetition_type: 'OPTIONAL', ...element }], data };
}

async function* asParquet({ batches }: PredictionStream) {
  const library = await import('hyparquet-writer');
  const writer = new library.ByteWriter();
  function written(): Uint8Array {
    const bytes = writer.getBytes().slice();
    writer.index = 0;
    return bytes;
  }
  let file: ParquetWriter | undefined;
  for await (const { rows, columns } of batches) {
    const columnData = [...columns].map(([name, column]) => ({
      name,
      offsetIndex: false,
      ...parquetColumn(name, column),
    }));
    const schema = [{ name: 'root', num_children: columns.size }, ...columnData.flatMap((column) => column.schema)];
    file ??= new library.ParquetWriter({ writer, schema, statistics: false });
    await file.write({ columnData, rowGroupSize: rows });
    yield written();
  }
  await file!.finish();
  yield written();
}

const FORMATS = new Map<string, (stream: PredictionStream) => AsyncIterable<string | Uint8Array>>([
  ['.csv', asCsv],
  ['.parquet', asParquet],
  ['.npy', asNpy],
]);

export function formatFor(path: string) {
  const format = FORMATS.get(extname(path).toLowerCase());
  if (format) return format;
  throw new InputError(
    'unknown-format',
    `Cannot tell what to save as ${path}. End its name in .csv, .parquet or .npy.`,
  );
}
