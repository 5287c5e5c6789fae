// A file's content decides its format, whatever the file is called. Each format's library loads on demand.
import { InputError } from '../core/problem.js';
import type { Source } from '../core/request.js';
import { type Bytes, damaged, fileBytes, memoryBytes } from './bytes.js';
import type { ColumnSource } from './formats/columnar.js';
import { threadHasher } from './hash-thread.js';
import { keepColumns, type Reader } from './keep.js';
import type { ReadSettings, Table } from './table.js';
import { delimitedReader } from './text/delimited.js';
import { findLayout, readHead } from './text/layout.js';

interface Format {
  name: string;
  /** How its files start, in hexadecimal. */
  magic: RegExp;
  open(source: Bytes): Promise<ColumnSource>;
}

const BINARY_FORMATS: Format[] = [
  {
    name: 'a NumPy array',
    magic: /^934e554d5059/,
    open: async (source) => (await import('./formats/numpy.js')).openNpy(source),
  },
  {
    name: 'Parquet',
    magic: /^50415231/,
    open: async (source) => (await import('./formats/parquet.js')).openParquet(source),
  },
  {
    name: 'Arrow',
    magic: /^(4152524f5731|ffffffff)/,
    open: async (source) => (await import('./formats/arrow.js')).openArrow(source),
  },
  {
    name: 'a workbook or .npz',
    magic: /^504b0304/,
    open: async (source) => (await import('./formats/zip.js')).openZip(source),
  },
];

const PICKLE = /^800[2-5]/;
const OLD_OR_LOCKED_WORKBOOK = /^d0cf11e0/;
const JSON_LINES_NAME = /\.(jsonl|ndjson)(\.gz)?$/i;
const JSON_START = /^\s*(\{\s*["}]|\[\s*[[{\]])/;

async function fileReader(source: Bytes, settings: ReadSettings): Promise<Reader> {
  const { name, path } = source;
  const hasher = path === undefined ? undefined : threadHasher(path, settings);
  if (path && hasher) source = fileBytes(path, hasher.sha256);

  async function readAs(format: string, open: () => Promise<ColumnSource>) {
    // These formats are read on one thread, which leaves the others idle.
    await hasher?.start();
    settings.progress({ stage: `Reading ${name}` });
    const { columnarReader } = await import('./formats/columnar.js');
    const columns = await open().catch((error) => Promise.reject(damaged(name, format, error)));
    return columnarReader({ ...columns, name, format, sha256: source.sha256 }, settings);
  }

  const start = source.slice(0, 8).toString('hex');
  const format = BINARY_FORMATS.find(({ magic }) => magic.test(start));
  if (format) return readAs(format.name, () => format.open(source));
  if (PICKLE.test(start)) {
    throw new InputError(
      'pickled-array',
      `${name} is a pickle, which can run code when read. Save it as Parquet or .npy.`,
    );
  }
  if (OLD_OR_LOCKED_WORKBOOK.test(start)) {
    throw new InputError(
      'unknown-format',
      `${name} is an .xls workbook or has a password. Save it as plain .xlsx or CSV.`,
    );
  }
  const beginning = await readHead(source);
  if (JSON_START.test(beginning.head.toString('latin1', 0, 1024)) || JSON_LINES_NAME.test(name)) {
    return readAs('JSON', async () =>
      (await import('./formats/json.js')).openJson(source, beginning.head, JSON_LINES_NAME.test(name), settings),
    );
  }
  const reader = delimitedReader(source, findLayout(name, beginning), settings);
  // Text is parsed on every thread, so it is hashed afterwards, beside the analysis.
  return { ...reader, read: (request) => reader.read(request).finally(() => hasher?.start()) };
}

export async function openTable(source: Source, settings: ReadSettings): Promise<Table> {
  if ('columns' in source) {
    return keepColumns(await (await import('./formats/memory.js')).memoryReader(source, settings));
  }
  if ('path' in source) return keepColumns(await fileReader(fileBytes(source.path), settings));
  const content = 'text' in source ? Buffer.from(source.text) : source.bytes;
  return keepColumns(await fileReader(memoryBytes(source.name, content), settings));
}
