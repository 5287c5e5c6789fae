// The typed values of Parquet, Arrow and NumPy as text that loses nothing, and reads as the same cell of a CSV would.
import { isUtf8 } from 'node:buffer';

const DAY = 86_400_000;

const isoOf = (milliseconds: number) => (Math.abs(milliseconds) <= 8.64e15 ? new Date(milliseconds).toISOString() : '');

export const dateText = (days: number): string => isoOf(days * DAY).slice(0, -14);

/** `ticks` since 1970, with `digits` of them after the second's point. A time that has no zone is given none. */
export function timeText(ticks: bigint, digits: number, zoned: boolean): string {
  const perSecond = 10n ** BigInt(digits);
  const within = ((ticks % perSecond) + perSecond) % perSecond;
  const second = isoOf(1000 * Number((ticks - within) / perSecond)).slice(0, -4);
  const fraction = String(within).padStart(digits, '0').padEnd(3, '0');
  return second && `${second}${fraction.replace(/(?<=\d{3})(000)+$/, '')}${zoned ? 'Z' : ''}`;
}

/** The inverse of `timeText`. */
export function ticksOf(text: string, digits: number): bigint {
  const [second, fraction] = text.replace('Z', '').split('.');
  const within = fraction.padEnd(digits, '0').slice(0, digits);
  return BigInt(Date.parse(`${second}Z`) / 1000) * 10n ** BigInt(digits) + BigInt(within);
}

export const clockText = (ticks: bigint | number, digits: number): string =>
  timeText(BigInt(ticks), digits, false).slice(11);

export function decimalText(unscaled: bigint | number, scale: number): string {
  if (scale <= 0) return String(BigInt(unscaled) * 10n ** BigInt(-scale));
  const digits = String(unscaled)
    .replace('-', '')
    .padStart(scale + 1, '0');
  return `${unscaled < 0 ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`.replace(/\.?0*$/, '');
}

/** A signed integer of any length, most significant byte first. */
export const integerOf = (bytes: Uint8Array): bigint =>
  BigInt.asIntN(8 * bytes.length, BigInt(`0x0${Buffer.from(bytes).toString('hex')}`));

/** The shortest number that is the same 32-bit float: 0.1, and not 0.10000000149011612. */
export function shortFloat32(value: number): number {
  for (let digits = 6; digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return Number(value.toPrecision(9));
}

/** Bytes are text, and those that are not UTF-8 are Base64. */
export function bytesText(bytes: Uint8Array): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const text = buffer.toString();
  return text.includes('\ufffd') && !isUtf8(buffer) ? buffer.toString('base64') : text;
}

const WEEKDAYS = ['SUN', 'MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT'];

function periodNamer(unit: string, anchor = 'SUN'): ((ordinal: number) => string) | undefined {
  const year = (ordinal: number, parts: number) => 1970 + Math.floor(ordinal / parts);
  const part = (ordinal: number, parts: number) => ordinal - parts * Math.floor(ordinal / parts) + 1;
  const clock = (milliseconds: number, length: number) => isoOf(milliseconds).slice(0, length).replace('T', ' ');
  const weekEnd = (ordinal: number) => 7 * ordinal - 4 + WEEKDAYS.indexOf(anchor);
  if (unit === 'Y' || unit === 'A') return (n) => `${year(n, 1)}`;
  if (unit === 'Q') return (n) => `${year(n, 4)}Q${part(n, 4)}`;
  if (unit === 'M') return (n) => `${year(n, 12)}-${String(part(n, 12)).padStart(2, '0')}`;
  if (unit === 'W') return (n) => `${dateText(weekEnd(n) - 6)}/${dateText(weekEnd(n))}`;
  if (unit === 'D') return dateText;
  if (unit === 'h' || unit === 'H') return (n) => clock(3_600_000 * n, 16);
  if (unit === 'min' || unit === 'T') return (n) => clock(60_000 * n, 16);
  return unit === 's' || unit === 'S' ? (n) => clock(1000 * n, 19) : undefined;
}

/** Turns a value as a library gives it into the cell that it stands for. It is not called for a null. */
export type Convert = (value: never) => unknown;

/** pandas saves a period as a count since 1970, and its unit in the file's metadata. By column, as pandas prints them. */
export function pandasPeriods(metadata = '{}'): Map<string, Convert> {
  const { columns = [] } = JSON.parse(metadata) as { columns?: { field_name: string; numpy_type?: string }[] };
  return new Map(
    columns.flatMap(({ field_name, numpy_type }) => {
      const [, unit, anchor] = /^period\[\d*(\w+)(?:-(\w+))?\]$/.exec(numpy_type ?? '') ?? [];
      const name = periodNamer(unit, anchor);
      return name ? [[field_name, (ordinal: bigint) => name(Number(ordinal))] as const] : [];
    }),
  );
}

export const converted = (values: ArrayLike<unknown>, convert?: Convert): ArrayLike<unknown> =>
  convert
    ? Array.from(values, (value) => (value === null || value === undefined ? null : convert(value as never)))
    : values;
