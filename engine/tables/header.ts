// Finding the header among the first rows of a text file or a sheet.
import { type Finding, info } from '../core/finding.js';
import { plural } from '../core/words.js';
import { parseNumber } from './cells.js';

/** How many rows may stand above the header. */
export const HEADER_SEARCH = 60;

export const filledCells = (row: readonly string[]): number => row.filter((cell) => cell.trim() !== '').length;

const hasNumber = (row: readonly string[]) =>
  row.some((cell) => parseNumber(cell.replace(',', '.'), '.')! >= -Infinity);

/** The commonest of these counts, and the larger of two that tie. */
export function commonest(counts: number[]): { value: number; times: number } {
  const tallies = [...new Set(counts)].map((value) => ({ value, times: counts.filter((n) => n === value).length }));
  return tallies.sort((a, b) => b.times - a.times || b.value - a.value)[0] ?? { value: 0, times: 0 };
}

/** The header's index among `rows`, none of which is empty. The rows above it are titles or comments. */
export function findHeader(rows: readonly (readonly string[])[]): number {
  const filled = rows.map(filledCells);
  const width = commonest(filled.filter((_, index) => !rows[index][0].startsWith('#'))).value;
  const isTitle = (row: readonly string[], index: number) => {
    if (index === rows.length - 1) return false;
    if (row[0].startsWith('#') && filled[index] !== width) return true;
    const unnamedIndex = row[0].trim() === '' ? 1 : 0;
    if (filled[index] + unnamedIndex >= width) return false;
    const nextIsHeader = filled[index + 1] > filled[index] && !hasNumber(rows[index + 1]);
    return 2 * filled[index] <= width || (nextIsHeader && rows.slice(index + 2).some(hasNumber));
  };
  return rows.findIndex((row, index) => !isTitle(row, index));
}

export const columnNames = (header: readonly string[]): string[] =>
  header.map((name, index) => name.trim() || `(column ${index + 1})`);

/** A column's name as its file had it: blank, if `columnNames` made it up. */
export const writtenName = (name: string): string => name.replace(/^\(column \d+\)$/, '');

export const titleFindings = (name: string, titles: number): Finding[] =>
  titles === 0 ? [] : [info('title-rows', `Skipped ${plural(titles, 'row')} above the header of ${name}.`)];
