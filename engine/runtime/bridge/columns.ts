// Columns as the Python client leaves them: each is a file of raw numbers, which is read with no parsing or copying.
import { closeSync, openSync, readSync } from 'node:fs';
import { roomFor } from '../../core/jobs.js';
import type { Source } from '../../core/request.js';
import type { Cells } from '../../tables/formats/columnar.js';

const STEP = 2 ** 30;
const ARRAYS = { float32: Float32Array, float64: Float64Array, int32: Int32Array, int64: BigInt64Array };

interface HandedColumn {
  name: string;
  /** What the caller named its table. */
  table?: string;
  file: string;
  type: keyof typeof ARRAYS;
  shape: [rows: number, columns?: number];
  /** With these, the numbers are their positions. */
  levels?: (string | null)[];
}

export const isHanded = (operand: unknown): operand is HandedColumn[] => Array.isArray(operand);

/** Node reads at most 2 GB at once. */
function readInto(buffer: ArrayBufferLike, path: string): void {
  const file = openSync(path, 'r');
  for (let at = 0; at < buffer.byteLength; at += STEP) {
    readSync(file, new Uint8Array(buffer, at, Math.min(STEP, buffer.byteLength - at)));
  }
  closeSync(file);
}

export const bytesOf = ({ type, shape: [rows, columns = 1] }: HandedColumn): number =>
  rows * columns * ARRAYS[type].BYTES_PER_ELEMENT;

function readColumn(column: HandedColumn): Cells {
  const { file, type, levels } = column;
  const [rows, columns] = column.shape;
  const room = roomFor(bytesOf(column));
  readInto(room, file);
  const values = new ARRAYS[type](room as ArrayBuffer);
  if (columns !== undefined) return { values: values as Float64Array, rows, columns };
  return levels ? { codes: values as Int32Array, levels: levels.map((level) => level ?? '') } : values;
}

export function sourceOf(data: HandedColumn[]): Source {
  const columns = new Map(data.map((column) => [column.name, readColumn(column)]));
  return { name: data[0]?.table ?? 'the data', columns, copies: new Map(data.map(({ name, file }) => [name, file])) };
}
