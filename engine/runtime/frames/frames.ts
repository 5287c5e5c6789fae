// Danfo.js data frames. The library takes over half a second to load, so only asking for a frame loads it.
import type * as Danfo from 'danfojs-node';
import { isMissing, parseNumber } from '../../tables/cells.js';
import { ownColumns, type Table } from '../../tables/table.js';

export type DataFrame = Danfo.DataFrame;
type Value = string | number | boolean | null;

export const loadDanfo = async () => ((await import('danfojs-node')) as unknown as { default: typeof Danfo }).default;

/** By its shape, so that this loads nothing and a frame of the user's own copy of the library counts too. */
export const isFrame = (value: unknown): value is DataFrame | Danfo.Series =>
  typeof value === 'object' && value !== null && '$isSeries' in value && 'values' in value;

export function frameColumns(frame: DataFrame | Danfo.Series, most?: number): Map<string, unknown[]> {
  const rows = frame.values.slice(0, most) as unknown[][];
  const cells = (k: number) => (frame.$isSeries ? rows : rows.map((row) => row[k]));
  return new Map(frame.columns.map((name, k) => [String(name), cells(k)]));
}

/** Each column is all numbers or all text. Left to guess, the library would take the text "01" for a number. */
export async function frameOf(columns: Map<string, Value[]>): Promise<DataFrame> {
  const cells = [...columns.values()];
  const dtypes = cells.map((values) => {
    if (values.some((value) => typeof value === 'string')) return 'string';
    if (values.some((value) => typeof value === 'boolean')) return 'boolean';
    return values.every(Number.isInteger) ? 'int32' : 'float32';
  });
  const rows = (cells[0] ?? []).map((_, row) => cells.map((values) => values[row]));
  return new (await loadDanfo()).DataFrame(rows, { columns: [...columns.keys()], dtypes });
}

/** A code such as a postcode, or an identifier too long for a number. */
const isCode = (text: string) => /^(0\d+|\d{16,})$/.test(text);

/** Through Fairset's own reader, so that every format and dialect that an analysis reads is read the same way. */
export async function readFrame(table: Table): Promise<DataFrame> {
  const names = ownColumns(table);
  const { text } = await table.read({ text: names });
  const columns = text.map(({ codes, levels }, k): [string, Value[]] => {
    const numbers = levels.map((level) => (isCode(level) ? undefined : parseNumber(level, table.decimalMark)));
    const numeric = !numbers.includes(undefined) && !levels.every(isMissing);
    const values = numeric ? (numbers as number[]) : levels.map((level) => level || null);
    return [names[k], Array.from(codes, (code) => values[code])];
  });
  return frameOf(new Map(columns));
}
