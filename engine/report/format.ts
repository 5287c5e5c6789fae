// Cells as text, for the terminal, Markdown and the views.
import type { Gap } from '../core/estimate.js';
import { count, plural } from '../core/words.js';
import { type Cell, type Column, estimateOf, type ReportInput } from './report.js';

const SUFFIX: Partial<Record<Column['unit'], string>> = { rate: '%', points: ' pts' };

function digits(value: number, unit: Column['unit']): string {
  if (!Number.isFinite(value)) return value > 0 ? '∞' : '−∞';
  if (unit === 'name') return String(value);
  if (unit === 'count' || (unit === 'number' && Math.abs(value) >= 1000)) return count(value);
  if (unit === 'number') return String(Number(value.toPrecision(3)));
  const text = unit === 'labels' ? value.toFixed(2) : (100 * value).toFixed(1);
  return Number(text) === 0 ? text.replace('-', '') : text;
}

export const formatNumber = (value: number, unit: Column['unit']): string => digits(value, unit) + (SUFFIX[unit] ?? '');

/** The pieces of a cell, for front ends that style them apart. */
export function cellParts(
  cell: Cell | undefined,
  { unit }: Pick<Column, 'unit'>,
): { value: string; interval?: string; floor?: string } {
  const estimate = estimateOf(cell);
  if (estimate) {
    return {
      value: formatNumber(estimate.value, unit),
      interval: `${digits(estimate.low, unit)} to ${digits(estimate.high, unit)}`,
      ...(estimate.floor !== undefined && { floor: digits(estimate.floor, unit) }),
    };
  }
  if (typeof cell === 'boolean') return { value: cell ? 'yes' : 'no' };
  if (typeof cell === 'number') return { value: formatNumber(cell, unit) };
  if (typeof cell !== 'string') return { value: '–' };
  return { value: unit !== 'name' && /^-?Infinity$/.test(cell) ? formatNumber(Number(cell), unit) : cell };
}

/** Such as "1.97 (1.90 to 2.04; floor 0.09)". */
export function formatCell(cell: Cell | undefined, column: Pick<Column, 'unit'>): string {
  const { value, interval, floor } = cellParts(cell, column);
  return interval ? `${value} (${interval}${floor ? `; floor ${floor}` : ''})` : value;
}

/** A gap in a sentence: "1.97 (95% interval 1.90 to 2.04; chance gives up to 0.09)". */
export function describeGap({ value, low, high, floor }: Gap, unit: Column['unit']): string {
  const interval = `${digits(low, unit)} to ${digits(high, unit)}`;
  return `${formatNumber(value, unit)} (95% interval ${interval}; chance gives up to ${digits(floor, unit)})`;
}

/** A measured rate in a sentence: "89.5% (88.1 to 90.8)". */
export const formatRate = (cell: Cell | undefined): string => formatCell(cell, { unit: 'rate' });

/** A report among the inputs has no rows. */
export const describeInput = ({ path, rows, sha256 }: ReportInput): string =>
  `${path ?? 'Unsaved data'}: ${rows > 0 ? `${plural(rows, 'row')}, ` : ''}SHA-256 ${sha256.slice(0, 12)}`;

/** An option's value as a reader would type it. */
export const optionText = (value: unknown): string =>
  [value]
    .flat()
    .map((item) => (typeof item === 'string' ? item : JSON.stringify(item)))
    .join(', ') || 'none';
