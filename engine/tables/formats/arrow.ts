// Arrow's file and stream formats. Feather is the file format, by default with LZ4.
import { runInNewContext } from 'node:vm';
import { CompressionType, type DataType, setCompressionCodec, tableFromIPC, Type } from '@uwdata/flechette';
import type { Bytes } from '../bytes.js';
import { checkLimit } from '../limits.js';
import type { ColumnType, ReadSettings } from '../table.js';
import { type Message, readMessages } from './arrow-messages.js';
import { lz4Frames, zstd } from './codecs.js';
import type { ColumnSource } from './columnar.js';
import * as values from './values.js';

const STREAMED_ROWS = 2 ** 16;
const EXACT = { useBigInt: true, useBigIntTimestamp: true, useDecimalInt: true, useMap: true };

function converterOf(type: DataType): values.Convert | undefined {
  const nullable = (convert?: values.Convert) => (value: unknown) => values.converted([value], convert)[0];
  switch (type.typeId) {
    case Type.Timestamp:
      return (ticks: bigint) => values.timeText(ticks, 3 * type.unit, !!type.timezone);
    case Type.Time:
      return (ticks: bigint) => values.clockText(ticks, 3 * type.unit);
    case Type.Date:
      return (milliseconds: number) => values.dateText(milliseconds / 86_400_000);
    case Type.Decimal:
      return (unscaled: bigint) => values.decimalText(unscaled, type.scale);
    case Type.Binary:
    case Type.LargeBinary:
    case Type.BinaryView:
    case Type.FixedSizeBinary:
      return values.bytesText;
    case Type.Dictionary:
      return converterOf(type.dictionary);
    case Type.RunEndEncoded:
      return converterOf(type.children[1].type);
    case Type.List:
    case Type.LargeList:
    case Type.ListView:
    case Type.LargeListView:
    case Type.FixedSizeList: {
      const convert = converterOf(type.children[0].type);
      return convert && ((list: unknown[]) => values.converted(list, convert));
    }
    case Type.Struct: {
      const fields = type.children.map(({ name, type }) => [name, converterOf(type)] as const);
      if (fields.every(([, convert]) => !convert)) return undefined;
      return (struct: Record<string, unknown>) =>
        Object.fromEntries(fields.map(([name, convert]) => [name, nullable(convert)(struct[name])]));
    }
    case Type.Map: {
      const [key, value] = (type.children[0].type as DataType & { typeId: 13 }).children.map((c) =>
        converterOf(c.type),
      );
      if (!key && !value) return undefined;
      return (map: Map<unknown, unknown>) => new Map([...map].map(([k, v]) => [nullable(key)(k), nullable(value)(v)]));
    }
    default:
      return undefined;
  }
}

function typeOf(type: DataType): ColumnType | undefined {
  if (type.typeId === Type.Dictionary) return typeOf(type.dictionary);
  if (type.typeId === Type.Timestamp) return { kind: 'time', digits: 3 * type.unit, zoned: !!type.timezone };
  if (type.typeId === Type.Float) return { kind: type.precision === 1 ? 'float32' : 'float64' };
  if (type.typeId === Type.Int && (type.signed || type.bitWidth < 64)) return { kind: 'integer' };
  return type.typeId === Type.Bool ? { kind: 'boolean' } : type.typeId === Type.Date ? { kind: 'date' } : undefined;
}

/** Runs of at least `rows` rows, each after the dictionaries that hold when it starts. */
function runsOf(messages: Message[], rows: number): Message[][] {
  const runs: Message[][] = [];
  let dictionaries: Message[] = [];
  let room = 0;
  for (const message of messages) {
    if (room <= 0) {
      runs.push([...dictionaries]);
      room = rows;
    }
    runs.at(-1)!.push(message);
    room -= message.rows;
    const { dictionary } = message;
    if (!dictionary) continue;
    dictionaries = [
      ...dictionaries.filter((old) => dictionary.isDelta || old.dictionary!.id !== dictionary.id),
      message,
    ];
  }
  return runs;
}

export async function openArrow(source: Bytes, settings: ReadSettings): Promise<ColumnSource> {
  const { schema, wideIntegers, messages } = readMessages(source);
  const total = (of: Message[], figure: 'rows' | 'unpackedBytes') => of.reduce((sum, each) => sum + each[figure], 0);
  const rows = total(messages, 'rows');
  checkLimit('rows', rows, source.name);
  checkLimit('unpacked', total(messages, 'unpackedBytes'), source.name);
  const encode = (bytes: Uint8Array) => bytes;
  const codecs = new Set(messages.map(({ codec }) => codec));
  if (codecs.has(CompressionType.LZ4_FRAME)) {
    setCompressionCodec(CompressionType.LZ4_FRAME, { encode, decode: await lz4Frames() });
  }
  if (codecs.has(CompressionType.ZSTD)) setCompressionCodec(CompressionType.ZSTD, { encode, decode: await zstd() });

  function decode(run: Message[]) {
    const buffers = [schema, ...run.map(({ start, end }) => source.slice(start, end))];
    // A damaged length can send the library round billions of entries.
    const timeout = 5000 + Math.ceil(total(run, 'unpackedBytes') / 10_000);
    const read = () => tableFromIPC(buffers, EXACT);
    return runInNewContext('read()', { read }, { timeout }) as ReturnType<typeof read>;
  }

  const { fields, metadata } = decode([]).schema;
  const periods = values.pandasPeriods(metadata?.get('pandas'));
  const wideInteger = (bytes: Uint8Array) => values.integerOf(bytes.toReversed());
  const converters = fields.map(({ name, type }, field) =>
    wideIntegers.has(field) ? wideInteger : (periods.get(name) ?? converterOf(type)),
  );
  const runs = runsOf(messages, settings.streaming ? STREAMED_ROWS : Infinity);
  const kept = settings.streaming || rows === 0 ? undefined : decode(runs[0]);

  function* batches(wanted: number[], rowEnd: number) {
    for (const run of runs) {
      const table = kept ?? decode(run);
      const columns = wanted.map((field) => table.children[field].data);
      for (let index = 0; index < columns[0].length; index++) {
        const length = Math.min(columns[0][index].length, rowEnd);
        for (let start = 0; start < length; start += STREAMED_ROWS) {
          const end = Math.min(start + STREAMED_ROWS, length);
          yield wanted.map((field, k) => values.converted(columns[k][index].slice(start, end), converters[field]));
        }
      }
    }
  }

  const types = fields.map(({ name, type }) => (periods.has(name) ? undefined : typeOf(type)));
  return { columns: fields.map(({ name }) => name), types, rows, batches };
}
