// A text file's bytes as blocks of whole records.
import { isAscii, isUtf8 } from 'node:buffer';
import { type Bytes, damaged } from '../bytes.js';
import { limitOf } from '../limits.js';
import { findRecords } from './records.js';

/** Small enough that its text is an ordinary object to the garbage collector, which large ones keep busy. */
const BLOCK_BYTES = 112 * 2 ** 10;

/** Room for a row of the most classes, or of many of the longest cells. */
export const LONGEST_RECORD = 16 * limitOf('cell');

/** Bytes in UTF-8 or a Western code page, and the share of the file that has been read with them. */
export interface Block {
  bytes: Buffer;
  fraction: number;
}

export const isGzip = (start: Uint8Array): boolean => start[0] === 0x1f && start[1] === 0x8b;

async function* unpacked(source: Bytes): AsyncGenerator<Block> {
  function* pieces(size: number) {
    for (let start = 0; start < source.size; start += size) yield source.slice(start, start + size);
  }
  let read = 0;
  if (!isGzip(source.slice(0, 2))) {
    for (const bytes of pieces(BLOCK_BYTES)) yield { bytes, fraction: (read += bytes.length) / source.size };
    return;
  }
  const [{ createGunzip }, { pipeline }] = await Promise.all([import('node:zlib'), import('node:stream')]);
  const gunzip = createGunzip({ chunkSize: BLOCK_BYTES });
  try {
    for await (const bytes of pipeline(pieces(BLOCK_BYTES), gunzip, () => {}) as AsyncIterable<Buffer>) {
      yield { bytes, fraction: gunzip.bytesWritten / source.size };
    }
  } catch (error) {
    throw damaged(source.name, 'gzip', error);
  }
}

const UTF16 = new Map([
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
]);

/** The file's text in pieces, unzipped and without a byte-order mark. */
export async function* textPieces(source: Bytes): AsyncGenerator<Block> {
  let utf16: TextDecoder | undefined;
  let first = true;
  for await (const piece of unpacked(source)) {
    let { bytes } = piece;
    if (first) {
      const encoding = UTF16.get(bytes.toString('hex', 0, 2));
      if (encoding) utf16 = new TextDecoder(encoding);
      if (bytes.toString('hex', 0, 3) === 'efbbbf') bytes = bytes.subarray(3);
      first = false;
    }
    yield { ...piece, bytes: utf16 ? Buffer.from(utf16.decode(bytes, { stream: true })) : bytes };
  }
}

export interface Separators {
  delimiter: string;
  newline: '\n' | '\r';
}

/** The length of the whole records at the start of `bytes`. With no delimiter, quotes mean nothing. */
export function wholeRecords(bytes: Buffer, { delimiter, newline }: Separators): number {
  if (delimiter === '' || !bytes.includes('"')) return bytes.lastIndexOf(newline) + 1;
  return (findRecords(bytes.toString('latin1'), delimiter, newline).ends.at(-1) ?? -1) + 1;
}

/** Each block ends where a record does, but for the last, and one that is too long to be a record. */
export async function* textBlocks(source: Bytes, separators: Separators): AsyncGenerator<Block> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const { bytes, fraction } of textPieces(source)) {
    const joined = Buffer.concat([rest, bytes]);
    const end = wholeRecords(joined, separators) || (joined.length > LONGEST_RECORD ? joined.length : 0);
    rest = joined.subarray(end);
    if (end > 0) yield { bytes: joined.subarray(0, end), fraction };
  }
  if (rest.length > 0) yield { bytes: rest, fraction: 1 };
}

/** A block as text in which every line ends in "\n". What is not UTF-8 is taken to be from Excel on Windows. */
export function decode(block: Uint8Array): string {
  const bytes = Buffer.from(block.buffer, block.byteOffset, block.length);
  let text;
  if (isAscii(bytes)) text = bytes.toString('latin1');
  else if (isUtf8(bytes)) text = bytes.toString();
  // Without `stream`, some releases of Node decode this as Latin-1.
  else text = new TextDecoder('windows-1252').decode(bytes, { stream: true });
  if (text.includes('\r')) text = text.replace(/\r\n?/g, '\n');
  return text.endsWith('\n') ? text : `${text}\n`;
}
