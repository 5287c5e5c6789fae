import { gunzipSync } from 'node:zlib';
import {
  type Compressors,
  type DecodedArray,
  type FileMetaData,
  parquetMetadataAsync,
  type ParquetParsers,
  parquetRead,
  parquetSchema,
  type SchemaElement,
} from 'hyparquet';
import type { Categorical } from '../../core/columns.js';
import type { Bytes } from '../bytes.js';
import { LevelCoder } from '../levels.js';
import type { ColumnType, ReadSettings } from '../table.js';
import { inOrder } from '../threads.js';
import { zstd } from './codecs.js';
import { type ColumnSource, isCoded, lengthOf } from './columnar.js';
import * as values from './values.js';

/** A thread takes about as long to start and warm up as this much takes to decode. */
const BYTES_PER_THREAD = 6 * 2 ** 20;
/** The columns of a row group are shared out in up to this many jobs, since many files are one group. */
const JOBS_PER_GROUP = 16;
/** A batch stays in the processor's cache while it is joined to the rest. */
const BATCH_CELLS = 2 ** 17;
const LEAST_ROWS = 512;
const DIGITS = { MILLIS: 3, MICROS: 6, NANOS: 9 };

/** For times within lists and structs, and Spark's 96-bit ones, whose zone the library does not pass on. */
const parsers: Partial<ParquetParsers> = {
  timestampFromMilliseconds: (ticks) => values.timeText(ticks, 3, true),
  timestampFromMicroseconds: (ticks) => values.timeText(ticks, 6, true),
  timestampFromNanoseconds: (ticks) => values.timeText(ticks, 9, true),
  dateFromDays: values.dateText,
  stringFromBytes: (bytes) => bytes && values.bytesText(bytes),
};

function intervalText(bytes: Uint8Array): string {
  const [months, days, milliseconds] = new Uint32Array(Uint8Array.from(bytes).buffer);
  return `P${months}M${days}DT${milliseconds / 1000}S`;
}

/** What a column holds, and `convert` where the library would round its values or refuse them. */
function describe(element: SchemaElement): { type?: ColumnType; convert?: values.Convert } {
  const { type, converted_type: older = '', logical_type: logical, scale = 0, precision = 0 } = element;
  const unit = logical && 'unit' in logical ? logical.unit : (older.split('_')[1] as keyof typeof DIGITS);
  const digits = DIGITS[unit];
  const kind = logical?.type ?? older.split('_')[0];
  if (element.repetition_type === 'REPEATED') return {};
  if (type === 'INT96') return { type: { kind: 'time', digits: 6, zoned: true } };
  if (kind === 'TIMESTAMP') {
    const zoned = logical?.type !== 'TIMESTAMP' || logical.isAdjustedToUTC;
    return { type: { kind: 'time', digits, zoned }, convert: (ticks: bigint) => values.timeText(ticks, digits, zoned) };
  }
  if (kind === 'TIME') return { convert: (ticks: bigint) => values.clockText(ticks, digits) };
  if (kind === 'DATE') return { type: { kind: 'date' }, convert: values.dateText };
  if (kind === 'DECIMAL' && precision > 15) {
    const convert = (value: bigint | Uint8Array) =>
      values.decimalText(typeof value === 'bigint' ? value : values.integerOf(value), scale);
    return { convert };
  }
  if (kind === 'INTERVAL') return { convert: intervalText };
  if (kind === 'BSON' || (kind === '' && type === 'FIXED_LEN_BYTE_ARRAY')) return { convert: values.bytesText };
  if (kind === 'DECIMAL' || kind === 'FLOAT16' || type === 'DOUBLE') return { type: { kind: 'float64' } };
  if (type === 'FLOAT' || type === 'BOOLEAN') return { type: { kind: type === 'FLOAT' ? 'float32' : 'boolean' } };
  const signed = type === 'INT32' || (type === 'INT64' && older !== 'UINT_64');
  return signed ? { type: { kind: 'integer' } } : {};
}

/** The library's own codecs are loaded only for the files that need them. */
async function compressorsFor({ row_groups }: FileMetaData): Promise<Compressors> {
  const used = new Set(row_groups.flatMap(({ columns }) => columns.map((chunk) => chunk.meta_data?.codec)));
  const others = [...used].some((codec) => !['UNCOMPRESSED', 'GZIP', 'ZSTD'].includes(codec!));
  return {
    ...(others && (await import('hyparquet-compressors')).compressors),
    ...(used.has('ZSTD') && { ZSTD: await zstd() }),
    // Node's own gzip is quicker than the library's, and stops on damaged data.
    GZIP: (packed, size) => new Uint8Array(gunzipSync(packed, { maxOutputLength: size || 1 })),
  };
}

type Page = Exclude<DecodedArray, unknown[]> | unknown[] | Categorical;

/** Text and numbers as typed arrays, which pass between threads without being copied cell by cell. */
function compact(cells: ArrayLike<unknown>): Page {
  if (!Array.isArray(cells)) return cells as DecodedArray;
  const kind = typeof cells.find((cell) => cell !== null);
  if (kind === 'string') {
    const [coder, codes] = [new LevelCoder(), new Int32Array(cells.length)];
    coder.codeEach(cells, codes);
    return { codes, levels: coder.levels };
  }
  if (kind !== 'number') return cells as unknown[];
  const numbers = new Float64Array(cells.length);
  for (let row = 0; row < cells.length; row++) {
    const cell: unknown = cells[row] ?? NaN;
    if (typeof cell !== 'number') return cells as unknown[];
    numbers[row] = cell;
  }
  return numbers;
}

function cut(page: Page, start: number, end: number): Page {
  if (isCoded(page)) return { ...page, codes: page.codes.subarray(start, end) };
  return Array.isArray(page) ? page.slice(start, end) : page.subarray(start, end);
}

/** Pages of several columns, cut wherever any of them ends, so that each batch is whole rows. */
function* alignPages(columns: Page[][]): Generator<Page[]> {
  const used = columns.map(() => 0);
  const most = Math.max(LEAST_ROWS, Math.ceil(BATCH_CELLS / columns.length));
  while (columns.every((pages) => pages.length > 0)) {
    const rows = columns.reduce((least, [page], k) => Math.min(least, lengthOf(page) - used[k]), most);
    yield columns.map((pages, k) => {
      const part = cut(pages[0], used[k], (used[k] += rows));
      if (used[k] === lengthOf(pages[0])) used[k] -= lengthOf(pages.shift()!);
      return part;
    });
  }
}

interface Piece {
  fields: number[];
  rowStart: number;
  rowEnd: number;
}

/** Each thread makes its own. */
export async function parquetDecoder(source: Bytes) {
  const file = {
    byteLength: source.size,
    slice: (start: number, end = source.size) => source.slice(start, end).buffer,
  };
  const metadata = await parquetMetadataAsync(file);
  const periods = values.pandasPeriods(metadata.key_value_metadata?.find(({ key }) => key === 'pandas')?.value);
  const columns = parquetSchema(metadata).children.map(({ element }) => {
    const column = periods.has(element.name) ? { convert: periods.get(element.name) } : describe(element);
    // Without its annotation, the library gives a column as it is stored.
    if (column.convert) element.converted_type = element.logical_type = undefined;
    return { name: element.name, ...column };
  });
  const compressors = await compressorsFor(metadata);

  async function decode({ fields, rowStart, rowEnd }: Piece) {
    const pages = new Map(fields.map((field) => [columns[field].name, [] as DecodedArray[]]));
    await parquetRead({
      ...{ file, metadata, compressors, parsers, rowStart, rowEnd, useOffsetIndex: true, columns: [...pages.keys()] },
      onChunk: ({ columnName, columnData }) => pages.get(columnName)?.push(columnData),
    });
    return fields.map((field) =>
      pages.get(columns[field].name)!.map((page) => {
        const wanted = page.length > rowEnd - rowStart ? page.slice(0, rowEnd - rowStart) : page;
        return compact(values.converted(wanted, columns[field].convert));
      }),
    );
  }
  return { metadata, columns, decode };
}

export async function openParquet(source: Bytes, settings: ReadSettings): Promise<ColumnSource> {
  const { metadata, columns, decode } = await parquetDecoder(source);
  const rows = metadata.row_groups.reduce((total, group) => total + Number(group.num_rows), 0);

  function* jobs(fields: number[], end: number) {
    const step = Math.ceil(fields.length / JOBS_PER_GROUP);
    let rowStart = 0;
    for (const { num_rows } of metadata.row_groups) {
      const rowEnd = Math.min(rowStart + Number(num_rows), end);
      for (let first = 0; first < fields.length && rowStart < rowEnd; first += step) {
        yield { input: { fields: fields.slice(first, first + step), rowStart, rowEnd } };
      }
      rowStart = rowEnd;
    }
  }

  async function* batches(fields: number[], rowEnd: number) {
    const share = (fields.length / columns.length) * (rowEnd / rows);
    const size = metadata.row_groups.reduce((total, group) => total + Number(group.total_byte_size), 0);
    const threads = source.path === undefined ? 1 : (share * size) / BYTES_PER_THREAD;
    const sharing = { task: { parquet: source.path }, threads, queue: 2, backlog: JOBS_PER_GROUP };
    const group: Page[][] = [];
    for await (const [, decoded] of inOrder(jobs(fields, rowEnd), decode, sharing, settings)) {
      if (group.push(...decoded) === fields.length) yield* alignPages(group.splice(0));
    }
  }

  return { columns: columns.map(({ name }) => name), types: columns.map(({ type }) => type), rows, batches };
}
