import { gunzipSync } from 'node:zlib';
import { type Compressors, type DecodedArray, parquetMetadataAsync, parquetRead, parquetSchema } from 'hyparquet';
import { compressors as bundled } from 'hyparquet-compressors';
import type { Bytes } from '../bytes.js';
import type { ColumnSource } from './columnar.js';
import { zstdDecoder } from './zstd.js';

// Node's own gzip is quicker than the library's, and stops on damaged data.
const usual: Compressors = { ...bundled, GZIP: (packed) => new Uint8Array(gunzipSync(packed)) };

/** Pages of several columns, cut wherever any of them ends, so that each batch is whole rows. */
function* alignPages(columns: DecodedArray[][]): Generator<DecodedArray[]> {
  const cut = (page: DecodedArray, start: number, end: number) =>
    Array.isArray(page) ? page.slice(start, end) : page.subarray(start, end);
  const used = columns.map(() => 0);
  while (columns.every((pages) => pages.length > 0)) {
    const rows = columns.reduce((least, [page], k) => Math.min(least, page.length - used[k]), Infinity);
    yield columns.map((pages, k) => {
      const part = cut(pages[0], used[k], (used[k] += rows));
      if (used[k] === pages[0].length) used[k] -= pages.shift()!.length;
      return part;
    });
  }
}

export async function openParquet(source: Bytes): Promise<ColumnSource> {
  const file = {
    byteLength: source.size,
    slice: (start: number, end = source.size) => source.slice(start, end).buffer,
  };
  const metadata = await parquetMetadataAsync(file);
  const usesZstd = metadata.row_groups.some((group) =>
    group.columns.some((chunk) => chunk.meta_data?.codec === 'ZSTD'),
  );
  const compressors = usesZstd ? { ...usual, ZSTD: await zstdDecoder() } : usual;
  const columns = parquetSchema(metadata).children.map(({ element }) => element.name);

  async function* batches(fields: number[], rowEnd: number) {
    let start = 0;
    for (const group of metadata.row_groups) {
      const pages = new Map(fields.map((field) => [columns[field], [] as DecodedArray[]]));
      await parquetRead({
        ...{ file, metadata, compressors, columns: [...pages.keys()] },
        rowStart: start,
        rowEnd: Math.min((start += Number(group.num_rows)), rowEnd),
        onChunk: ({ columnName, columnData }) => pages.get(columnName)?.push(columnData),
      });
      yield* alignPages(fields.map((field) => [...pages.get(columns[field])!]));
    }
  }

  const rows = metadata.row_groups.reduce((total, group) => total + Number(group.num_rows), 0);
  return { columns, rows, batches };
}
