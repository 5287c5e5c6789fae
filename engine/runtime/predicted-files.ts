// Predicted rows as the bytes of a file, a batch at a time.
import { extname } from 'node:path';
import type { ParquetWriter } from 'hyparquet-writer';
import type { PredictedBatch, PredictedColumn } from '../analyses/shared/predicted.js';
import { InputError } from '../core/problem.js';
import { toCsv } from '../report/csv.js';
import { ticksOf } from '../tables/formats/values.js';
import { writtenName } from '../tables/header.js';
import type { PredictionStream } from './predict.js';

const [COMMA, NEWLINE, QUOTE] = [44, 10, 34];

/** A column's levels as CSV fields, end to end. Level k runs from `starts[k]` to just before `starts[k + 1] - 1`. */
function csvFields(column: PredictedColumn) {
  // A set is written as a JSON list, which holds any name and which `audit --sets` reads back.
  const cells: (string | number)[] | Float64Array =
    column.holds === 'sets' ? column.levels.map((set) => JSON.stringify(set)) : column.levels;
  const bytes = Buffer.from(
    column.holds === 'numbers' ? `${cells.join('\n')}\n` : toCsv([...cells].map((cell) => [cell])),
  );
  const starts = new Int32Array(cells.length + 1);
  let level = 0;
  for (let at = 0, quoted = false; at < bytes.length; at++) {
    if (bytes[at] === QUOTE) quoted = !quoted;
    else if (bytes[at] === NEWLINE && !quoted) starts[++level] = at + 1;
  }
  return { bytes, starts, codes: column.codes ?? Int32Array.from(cells.keys()) };
}

/** Each distinct cell is escaped once, and its bytes are copied to the rows that have it. */
function csvLines({ rows, columns }: PredictedBatch): Buffer {
  const fields = [...columns.values()].map(csvFields);
  let length = 0;
  for (const { starts, codes } of fields)
    for (let row = 0; row < rows; row++) length += starts[codes[row] + 1] - starts[codes[row]];
  const lines = Buffer.allocUnsafe(length);
  let to = 0;
  for (let row = 0; row < rows; row++) {
    for (let k = 0; k < fields.length; k++) {
      const { bytes, starts, codes } = fields[k];
      for (let from = starts[codes[row]], end = starts[codes[row] + 1] - 1; from < end; from++)
        lines[to++] = bytes[from];
      lines[to++] = COMMA;
    }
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
  for await (const { sets } of batches) {
    yield setMask(
      Array.from(sets!.codes, (code) => sets!.distinct[code]),
      [...classes.keys()],
    );
  }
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
  if (column.holds === 'numbers') return { schema: [{ ...required, type: 'DOUBLE' }], data: column.levels };
  const cellsOf = (levels: unknown[]) => Array.from(column.codes, (code) => levels[code]);
  if (column.holds === 'counts') return { schema: [{ ...required, type: 'INT32' }], data: cellsOf(column.levels) };
  if (column.holds === 'sets') {
    const schema: SchemaElement[] = [
      { ...required, converted_type: 'LIST', num_children: 1 },
      { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
      { name: 'element', repetition_type: 'REQUIRED', ...TEXT },
    ];
    return { schema, data: cellsOf(column.levels) };
  }
  const [element, valueOf] = parquetType(column);
  const data = cellsOf(column.levels.map((text) => (text === '' ? null : valueOf(text))));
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
