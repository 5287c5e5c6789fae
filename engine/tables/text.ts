// A text file's bytes as blocks of whole records.
import { isAscii, isUtf8 } from 'node:buffer';
import { type Bytes, damaged } from './bytes.js';
import { checkLimit, limitOf } from './limits.js';

/** Small enough that its text is an ordinary object to the garbage collector, which large ones keep busy. */
const BLOCK_BYTES = 112 * 2 ** 10;
const READ_BYTES = 4 * BLOCK_BYTES;

/** Bytes in UTF-8 or a Western code page, and the share of the file that has been read with them. */
export interface TextBlock {
  bytes: Buffer;
  fraction: number;
}

async function* unpacked(source: Bytes): AsyncGenerator<TextBlock> {
  function* pieces(size: number) {
    for (let start = 0; start < source.size; start += READ_BYTES) {
      const bytes = source.slice(start, start + READ_BYTES);
      for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
    }
  }
  let read = 0;
  if (source.slice(0, 2).toString('hex') !== '1f8b') {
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
export async function* textPieces(source: Bytes): AsyncGenerator<TextBlock> {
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

const FILLED = /[^\s,;|"]/;

/** Whether it holds nothing but spaces, line breaks, delimiters and quotes. */
const isBlank = (bytes: Buffer): boolean =>
  !FILLED.test(bytes.toString('latin1', 0, 64)) && !FILLED.test(bytes.toString('latin1'));

/** The length of the whole records at the start of these bytes. */
export type RecordsEnd = (bytes: Buffer) => number;

export const linesEnd: RecordsEnd = (bytes) => Math.max(bytes.lastIndexOf('\n'), bytes.lastIndexOf('\r', -2)) + 1;

/** Each block ends where a record does, but for the last. A record that is too long is cut, and is then the last. */
export async function* textBlocks(source: Bytes, recordsEnd: RecordsEnd): AsyncGenerator<TextBlock> {
  let held: Buffer[] = [];
  let [size, searched, blank] = [0, 0, 0];
  for await (const { bytes, fraction } of textPieces(source)) {
    held.push(bytes);
    // A long record is searched again only when it has doubled.
    if ((size += bytes.length) < 2 * searched && size <= limitOf('row')) continue;
    const joined = Buffer.concat(held);
    const end = recordsEnd(joined);
    held = [joined.subarray(end)];
    size -= end;
    searched = end > 0 ? 0 : size;
    if (end > 0) yield { bytes: joined.subarray(0, end), fraction };
    if (size > limitOf('row')) break;
    if (end > 0 && isBlank(joined)) checkLimit('blank', (blank += end), source.name);
  }
  if (size > 0) yield { bytes: Buffer.concat(held), fraction: 1 };
}

export function countBreaks(text: string, newline = '\n'): number {
  const code = newline.charCodeAt(0);
  let breaks = 0;
  for (let at = 0; at < text.length; at++) if (text.charCodeAt(at) === code) breaks++;
  return breaks;
}

/** The line of each row, from the line on which its block starts. `offsets` is left out where each row is one line. */
export const lineFinder = (first: number, offsets?: Int32Array) => (row: number) => first + (offsets?.[row] ?? row);

/** The offsets of rows' lines, unless they are 0, 1, 2 and so on. */
export const unevenLines = (offsets: Int32Array) => (offsets.at(-1) === offsets.length - 1 ? undefined : offsets);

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

export const HEAD_BYTES = 2 ** 18;

/** The first lines that are not blank: enough of them to tell what kind of text it is. */
export async function readHead(source: Bytes): Promise<Buffer> {
  const blocks: Buffer[] = [];
  let [size, lines] = [0, 0];
  for await (const { bytes } of textBlocks(source, linesEnd)) {
    // A last line with no break may be no more than the quote that closes a cell.
    if (isBlank(bytes) && linesEnd(bytes) > 0) continue;
    blocks.push(bytes);
    size += bytes.length;
    lines += bytes.toString('latin1').split(/[\r\n]+/, 13).length - 1;
    if ((size >= HEAD_BYTES && lines >= 12) || size > limitOf('row')) break;
  }
  return Buffer.concat(blocks);
}
