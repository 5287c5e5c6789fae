// Arrow's file and stream formats. Feather is the file format, by default with LZ4.
import { runInNewContext } from 'node:vm';
import { CompressionType, setCompressionCodec } from '@uwdata/flechette/src/index.js';
import { decodeIPC } from '@uwdata/flechette/src/decode/decode-ipc.js';
import { createTable } from '@uwdata/flechette/src/decode/table-from-ipc.js';
import { decompress } from 'lz4js';
import type { Bytes } from '../bytes.js';
import type { Cells, ColumnSource } from './columnar.js';
import { zstdDecoder } from './zstd.js';

/** The library trusts a frame's block sizes, and would spend a minute on a damaged one. */
function decompressLz4(frame: Uint8Array, size: number): Uint8Array {
  const view = new DataView(frame.buffer, frame.byteOffset, frame.length);
  const checksum = frame[4] & 0x10 ? 4 : 0;
  let at = frame[4] & 0x08 ? 15 : 7;
  for (let block; (block = view.getUint32(at, true)) !== 0;) at += 4 + (block & 0x7fffffff) + checksum;
  return decompress(frame, size);
}

/** The layout takes milliseconds to read, unless a damaged length sends the library round billions of entries. */
function readMessages(file: Buffer) {
  const timeout = 3000 + Math.ceil(file.length / 100_000);
  return runInNewContext('read()', { read: () => decodeIPC(file) }, { timeout }) as ReturnType<typeof decodeIPC>;
}

export async function openArrow(source: Bytes): Promise<ColumnSource> {
  const encode = (bytes: Uint8Array) => bytes;
  setCompressionCodec(CompressionType.LZ4_FRAME, { encode, decode: decompressLz4 });
  const file = source.slice(0, source.size);
  const messages = readMessages(file);
  if (messages.records.some(({ compression }) => compression?.codec === CompressionType.ZSTD)) {
    setCompressionCodec(CompressionType.ZSTD, { encode, decode: await zstdDecoder() });
  }
  // In a file, unlike a stream, dictionaries may follow the rows that use them, as polars' do. The library misses that.
  if (file.toString('latin1', 0, 5) === 'ARROW') delete messages.dictsBeforeRecord;
  // As BigInts, because the library refuses a 64-bit identifier that a number cannot hold.
  const table = createTable(messages, { useDate: true, useBigInt: true });

  function* batches(fields: number[], rowEnd: number) {
    const columns = fields.map((field) => table.children[field].data);
    for (let index = 0; index < columns[0].length; index++) {
      yield columns.map((batches) => batches[index].slice(0, Math.min(batches[index].length, rowEnd)) as Cells);
    }
  }

  return { columns: table.names, rows: table.numRows, batches };
}
