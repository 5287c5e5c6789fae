// Where the messages of an Arrow file or stream are, and how much they hold, without unpacking any. The library takes
// a whole file at once. See "Serialization and IPC" in Arrow's columnar format, and its Message, File and Schema.fbs.
import type { Bytes } from '../bytes.js';

export interface Message {
  start: number;
  end: number;
  rows: number;
  unpackedBytes: number;
  codec?: number;
  /** For a batch of a dictionary, and not of rows. */
  dictionary?: { id: number; isDelta: boolean };
}

/** A FlatBuffers table, whose fields are numbered in the order of their declaration. */
class Flat {
  constructor(
    readonly bytes: Buffer,
    readonly start = bytes.readUInt32LE(0),
  ) {}

  /** Where a field is, or 0 if it is left out. */
  at(field: number): number {
    const layout = this.start - this.bytes.readInt32LE(this.start);
    const offset = 4 + 2 * field < this.bytes.readUInt16LE(layout) && this.bytes.readUInt16LE(layout + 4 + 2 * field);
    return offset ? this.start + offset : 0;
  }

  byte = (field: number) => this.at(field) && this.bytes[this.at(field)];
  long = (field: number) => this.at(field) && Number(this.bytes.readBigInt64LE(this.at(field)));
  tableAt = (at: number) => new Flat(this.bytes, at + this.bytes.readUInt32LE(at));
  table = (field: number) => this.tableAt(this.at(field));

  /** Where each entry of a vector is. */
  entries(field: number, size: number): number[] {
    if (!this.at(field)) return [];
    const { start } = this.table(field);
    const length = this.bytes.readUInt32LE(start);
    if (start + length * size > this.bytes.length) throw new Error('a list runs past its end');
    return Array.from({ length }, (_, k) => start + 4 + k * size);
  }
}

const [SCHEMA, DICTIONARY_BATCH] = [1, 2];
const [INT, FIXED_SIZE_BINARY] = [2, 15];
const CONTINUATION = -1;

function readMessage(source: Bytes, start: number) {
  const prefix = source.slice(start, start + 8);
  const at = prefix.length === 8 && prefix.readInt32LE(0) === CONTINUATION ? 4 : 0;
  const length = prefix.length === 0 ? 0 : prefix.readUInt32LE(at);
  if (length === 0) return undefined;
  const body = start + at + 4 + length;
  const message = new Flat(source.slice(body - length, body));
  const end = body + message.long(3);
  if (end < body || end > source.size) throw new Error('it is cut short');
  return { kind: message.byte(1), header: message.table(2), start, body, end };
}

function describe(source: Bytes, { kind, header, start, body, end }: ReturnType<typeof readMessage> & {}): Message {
  const dictionary = kind === DICTIONARY_BATCH ? { id: header.long(0), isDelta: header.byte(2) > 0 } : undefined;
  const batch = dictionary ? header.table(1) : header;
  const message = { start, end, rows: dictionary ? 0 : batch.long(0), dictionary };
  if (!batch.at(3)) return { ...message, unpackedBytes: end - body };
  // A compressed buffer starts with its length once unpacked.
  const sizes = batch.entries(2, 16).map((entry) => {
    const [offset, length] = [0, 8].map((at) => Number(batch.bytes.readBigInt64LE(entry + at)));
    return length && Math.max(length, Number(source.slice(body + offset, body + offset + 8).readBigInt64LE()));
  });
  return { ...message, codec: batch.table(3).byte(0), unpackedBytes: sizes.reduce((total, size) => total + size, 0) };
}

/** The library has no 128-bit integers, which polars writes. They are read as 16 bytes each. Gives their columns. */
function relabelWideIntegers(schema: Flat): Set<number> {
  const relabel = (field: Flat): boolean => {
    for (const child of field.entries(5, 4)) relabel(field.tableAt(child));
    const width = field.byte(2) === INT ? field.table(3).at(0) : 0;
    if (!width || field.bytes.readInt32LE(width) !== 128) return false;
    field.bytes[field.at(2)] = FIXED_SIZE_BINARY;
    relabelled.add(width);
    return true;
  };
  const relabelled = new Set<number>();
  const wide = schema.entries(1, 4).flatMap((field, index) => (relabel(schema.tableAt(field)) ? [index] : []));
  for (const width of relabelled) schema.bytes.writeInt32LE(16, width);
  return new Set(wide);
}

/** The message that opens a stream. It is a Message table of version 5 whose header is the schema behind it. */
function schemaMessage({ bytes, start }: Flat): Buffer {
  const message = Buffer.from('10000000' + '0a000c000400060008000000' + '0c000000040001000000000000000000', 'hex');
  message.writeUInt32LE(8 + start, 24);
  const prefix = Int32Array.of(CONTINUATION, message.length + bytes.length);
  return Buffer.concat([new Uint8Array(prefix.buffer), message, bytes]);
}

export function readMessages(source: Bytes) {
  const messages: Message[] = [];
  let schema: Flat;
  if (source.slice(0, 6).toString('latin1') === 'ARROW1') {
    const end = source.size - 10;
    const footer = new Flat(source.slice(end - source.slice(end, end + 4).readInt32LE(), end));
    schema = footer.table(1);
    // Dictionaries come first, though in a file they may follow the rows that use them, as polars' do.
    for (const block of [...footer.entries(2, 24), ...footer.entries(3, 24)]) {
      const message = readMessage(source, Number(footer.bytes.readBigInt64LE(block)));
      if (!message) throw new Error('a batch is missing');
      messages.push(describe(source, message));
    }
  } else {
    let message = readMessage(source, 0);
    if (message?.kind !== SCHEMA) throw new Error('it has no schema');
    schema = message.header;
    while ((message = readMessage(source, message.end))) messages.push(describe(source, message));
  }
  const wideIntegers = relabelWideIntegers(schema);
  return { schema: schemaMessage(schema), wideIntegers, messages };
}
