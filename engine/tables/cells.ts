// What one cell means, whatever format it came from.
import type { DecimalMark } from './table.js';

const MISSING = /^(|na|n\/a|#n\/a|<na>|-?nan|nat|null|none|\?)$/i;
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const INFINITE = /^[+-]?inf(inity)?$/i;
const GROUPED = {
  '.': /^[+-]?[1-9]\d{0,2}([,\s']\d{3})+(\.\d+)?$/,
  ',': /^[+-]?[1-9]\d{0,2}([.\s']\d{3})+(,\d+)?$/,
};
const COMMA = 44;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const POWERS_OF_TEN = Float64Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

/** Whether the trimmed text is one of the ways in which programs write that a number is missing. */
export const isMissing = (text: string): boolean => MISSING.test(text);

/** An East Asian keyboard types １２．５ for 12.5. */
export const narrowDigits = (text: string): string => text.replace(/[０-９．－％]/g, (wide) => wide.normalize('NFKC'));

/** The number in a cell: NaN if the cell is blank, and undefined if it holds something else. */
export function parseNumber(text: string, mark: DecimalMark): number | undefined {
  const { length } = text;
  if (length === 0 || length > 15) return parseWrittenNumber(text, mark);
  const point = mark === '.' ? POINT : COMMA;
  let digits = 0;
  let decimals = -1;
  let sign = 1;
  for (let at = 0; at < length; at++) {
    const code = text.charCodeAt(at);
    if ((code - ZERO) >>> 0 <= 9) digits = digits * 10 + (code - ZERO);
    else if (code === point && decimals < 0 && length > 1) decimals = length - 1 - at;
    else if (code === MINUS && at === 0 && length > 2) sign = -1;
    else return parseWrittenNumber(text, mark);
  }
  // Both operands are exact, so the quotient is rounded as Number() rounds (Clinger, PLDI 1990).
  return (sign * digits) / POWERS_OF_TEN[Math.max(0, decimals)];
}

/** Long numbers, signs, exponents, percentages, thousands marks, and words. */
function parseWrittenNumber(cell: string, mark: DecimalMark): number | undefined {
  // Number() alone would take a blank for 0, and "0x1f" for 31, so a whole number must pass the checks below.
  const direct = mark === '.' ? Number(cell) : NaN;
  if (direct % 1) return direct;
  const text = narrowDigits(cell.trim().replace('−', '-'));
  if (isMissing(text)) return NaN;
  if (INFINITE.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  const percent = text.endsWith('%');
  let plain = percent ? text.slice(0, -1).trimEnd() : text;
  if (GROUPED[mark].test(plain)) plain = plain.replace(mark === '.' ? /[,\s']/g : /[.\s']/g, '');
  plain = plain.replace(mark, '.');
  if (!DECIMAL.test(plain)) return undefined;
  return percent ? Number((Number(plain) / 100).toPrecision(15)) : Number(plain);
}

/** The mark that these cells use. "1,234" and "1.234" could be either, so they leave it to `otherwise`. */
export function findDecimalMark(cells: readonly string[], otherwise: DecimalMark): DecimalMark {
  const uses = (mark: DecimalMark, other: DecimalMark) =>
    cells.filter((cell) => cell.includes(mark) && parseNumber(cell, mark) && !GROUPED[other].test(cell)).length;
  const commas = uses(',', '.');
  if (commas === 0 && otherwise === '.') return '.';
  const points = uses('.', ',');
  return commas === points ? otherwise : commas > points ? ',' : '.';
}

/** The entries of "[0.1, 0.9]" or "[0.1 0.9]", or undefined if the text is no list. */
export function listEntries(text: string): string[] | undefined {
  const inside = /^\s*\[([^[\]]*)\]\s*$/.exec(text)?.[1].trim();
  if (inside === undefined) return undefined;
  const entries = inside === '' ? [] : inside.split(inside.includes(',') ? ',' : /\s+/).map((entry) => entry.trim());
  return /["']/.test(inside) ? entries.map((entry) => entry.replace(/^(["'])(.*)\1$/, '$2')) : entries;
}

export const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || ArrayBuffer.isView(value);

/** JSON.stringify, but for typed arrays, maps and 64-bit integers too. */
function jsonOf(value: unknown): string {
  if (typeof value === 'bigint') return String(value);
  if (typeof value !== 'object' || value === null || value instanceof Date) return JSON.stringify(value) ?? 'null';
  if (isList(value)) return `[${Array.from(value, jsonOf).join()}]`;
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  return `{${entries.map(([key, inner]) => `${JSON.stringify(String(key))}:${jsonOf(inner)}`).join()}}`;
}

/** Any value as the text of a cell. Times are ISO, and lists and objects are JSON. */
export function textOf(value: unknown): string {
  if (typeof value === 'string') return value.trim();
  if (typeof value === 'number') return Number.isNaN(value) ? '' : String(value);
  if (typeof value === 'bigint' || typeof value === 'boolean') return String(value);
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? '' : value.toISOString();
  return typeof value === 'object' && value !== null ? jsonOf(value) : '';
}

/** Like `parseNumber`, for any value. */
export function numberOf(value: unknown, mark: DecimalMark): number | undefined {
  if (typeof value === 'string') return parseNumber(value, mark);
  if (typeof value === 'number') return value;
  if (typeof value === 'bigint') return Number(value);
  return value === null || value === undefined ? NaN : undefined;
}
