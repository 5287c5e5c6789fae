// A file's content decides its format, whatever the file is called. Each format's library loads on demand.
import { basename, dirname, relative } from 'node:path';
import { InputError } from '../core/problem.js';
import type { Source } from '../core/request.js';
import { type Bytes, damaged, fileBytes, memoryBytes } from './bytes.js';
import type { ColumnSource } from './formats/columnar.js';
import { openDelimited } from './formats/delimited/reader.js';
import { hashInput, hashParts, type Part, partsOf, rootOf } from './parts.js';
import { type Reader, tableOf } from './reader.js';
import type { ReadSettings, Table } from './table.js';
import { readHead } from './text.js';
import { threadHasher } from './threads.js';

interface Format {
  name: string;
  /** How its files start, in hexadecimal. */
  magic: RegExp;
  open(source: Bytes, settings: ReadSettings): Promise<ColumnSource>;
}

const BINARY_FORMATS: Format[] = [
  {
    name: 'a NumPy array',
    magic: /^934e554d5059/,
    open: async (source, settings) => (await import('./formats/numpy.js')).openNpy(source, settings),
  },
  {
    name: 'Parquet',
    magic: /^50415231/,
    open: async (source, settings) => (await import('./formats/parquet.js')).openParquet(source, settings),
  },
  {
    name: 'Arrow',
    magic: /^(4152524f5731|ffffffff)/,
    open: async (source, settings) => (await import('./formats/arrow.js')).openArrow(source, settings),
  },
  {
    name: 'a workbook or .npz',
    magic: /^504b0304/,
    open: async (source) => (await import('./formats/zip.js')).openZip(source),
  },
];

/** NumPy, Arrow and zip. */
const ON_ONE_THREAD = /^(934e|4152|ffff|504b)/;
const PICKLE = /^800[2-5]/;
const OLD_OR_LOCKED_WORKBOOK = /^d0cf11e0/;
/** Spark calls its parts .json, and one of them may be a single line. */
const JSON_LINES_NAME = /(\.jsonl|\.ndjson|(^|\/)part-\d+-[^/]*\.json)(\.gz)?$/i;
const JSON_START = /^\s*(\{\s*["}]|\[\s*[[{\]])/;

async function bytesReader(source: Bytes, settings: ReadSettings): Promise<Reader> {
  const { name } = source;
  async function readAs(format: string, open: () => Promise<ColumnSource>) {
    settings.progress({ stage: `Reading ${name}` });
    const { columnarReader } = await import('./formats/columnar.js');
    const columns = await open().catch((error) => Promise.reject(damaged(name, format, error)));
    return columnarReader({ ...columns, name, format, sha256: source.sha256 }, settings);
  }

  const start = source.slice(0, 8).toString('hex');
  const format = BINARY_FORMATS.find(({ magic }) => magic.test(start));
  if (format) return readAs(format.name, () => format.open(source, settings));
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
  const head = await readHead(source);
  const namedLines = JSON_LINES_NAME.test(name);
  if (namedLines || JSON_START.test(head.toString('latin1', 0, 1024))) {
    return readAs('JSON', async () => (await import('./formats/json.js')).openJson(source, head, namedLines, settings));
  }
  return openDelimited(source, head, settings);
}

/** Readers of files that one other thread hashes. */
function fileOpener(paths: string[], settings: ReadSettings) {
  const hasher = threadHasher(paths, settings);
  // A stream's hash is seldom asked for, so it is not worked out along the way.
  const hashApart = settings.streaming ? hashInput : hasher?.sha256;
  return {
    bytesOf: (path: string, name?: string) => fileBytes(path, name, hashApart && (() => hashApart(path))),
    open: async (bytes: Bytes): Promise<Reader> => {
      // Text and Parquet keep every thread busy, so they are hashed afterwards, beside the analysis.
      if (ON_ONE_THREAD.test(bytes.slice(0, 8).toString('hex'))) await hasher?.start();
      const reader = await bytesReader(bytes, settings);
      async function* chunks(request: Parameters<Reader['chunks']>[0]) {
        yield* reader.chunks(request);
        if (bytes.path === paths.at(-1)) await hasher?.start();
      }
      return { ...reader, chunks };
    },
  };
}

async function partsReader(path: string, parts: Part[], settings: ReadSettings): Promise<Reader> {
  const root = rootOf(path);
  const { bytesOf, open } = fileOpener(
    parts.map((part) => part.path),
    settings,
  );
  const contents = parts.map((part) => bytesOf(part.path, `${basename(root)}/${part.name}`));
  const files = [];
  for (const [index, bytes] of contents.entries()) {
    try {
      files.push({ path: parts[index].name, reader: await open(bytes) });
    } catch (error) {
      // Spark writes a part for each of its tasks, whether or not that had any rows.
      if (!(error instanceof InputError && error.problem.code === 'empty-file')) throw error;
    }
  }
  const { stackReaders } = await import('./formats/stack.js');
  const sha256 = () => hashParts(parts, (index) => contents[index].sha256());
  return stackReaders(relative(dirname(root), path), files, sha256);
}

export async function openReader(source: Source, settings: ReadSettings): Promise<Reader> {
  if ('columns' in source) return (await import('./formats/memory.js')).memoryReader(source, settings);
  if (!('path' in source)) {
    return bytesReader(memoryBytes(source.name, 'text' in source ? Buffer.from(source.text) : source.bytes), settings);
  }
  const parts = await partsOf(source.path);
  if (parts) return partsReader(source.path, parts, settings);
  const { bytesOf, open } = fileOpener([source.path], settings);
  return open(bytesOf(source.path));
}

export const openTable = async (source: Source, settings: ReadSettings): Promise<Table> =>
  tableOf(await openReader(source, settings));
