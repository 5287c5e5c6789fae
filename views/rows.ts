// Narrower tables from a report's tables, for charts and selectors.
import { collectBy } from '../engine/core/collect.js';
import { formatCell } from '../engine/report/format.js';
import { type Cell, estimateOf, type ReportTable, type Row } from '../engine/report/report.js';

/** A cell as the name of a category. */
export const nameOf = (cell: Cell | undefined): string => (typeof cell === 'object' ? '–' : String(cell ?? '–'));

/** A cell's figure, or NaN if it has none. */
export function valueOf(cell: Cell | undefined): number {
  return estimateOf(cell)?.value ?? (typeof cell === 'number' || typeof cell === 'string' ? Number(cell) : NaN);
}

/** The cells that say which row this is. Its method counts even in a table that has been narrowed to one. */
export const keysOf = ({ keys }: ReportTable, row: Row): Row =>
  Object.fromEntries(['method', ...keys].filter((key) => key in row).map((key) => [key, row[key]]));

/** A column's names, in order of first appearance. */
export const distinct = (table: ReportTable, column: string): string[] => [
  ...new Set(table.rows.map((row) => nameOf(row[column]))),
];

/** Whether any row has a cell in this column. */
export const has = (table: ReportTable | undefined, column: string): boolean =>
  table?.rows.some((row) => row[column] !== null) ?? false;

/** The rows that have these cells (compared as text, as a selector gives them), or that pass a test. */
export function where(table: ReportTable, wanted: Row | ((row: Row) => boolean)): ReportTable {
  const keep =
    typeof wanted === 'function'
      ? wanted
      : (row: Row) => Object.keys(wanted).every((key) => nameOf(row[key]) === nameOf(wanted[key]));
  return { ...table, rows: table.rows.filter(keep) };
}

/** The keys and these columns, even those marked `detail`. */
export function only(table: ReportTable, ...columns: (string | undefined)[]): ReportTable {
  const kept = [...table.keys, ...columns].filter((name) => name !== undefined);
  return {
    ...table,
    columns: Object.fromEntries(kept.map((name) => [name, { ...table.columns[name], detail: false }])),
  };
}

/** The sets of two or more methods whose rows all read the same in this table, each in the table's order. */
export function alikeMethods({ keys, columns, rows }: ReportTable): string[][] {
  const others = Object.entries(columns).filter(([name]) => name !== 'method');
  if (!keys.includes('method') || others.length < keys.length) return [];
  const byMethod = collectBy(rows, ({ method }) => method as string);
  const readingOf = (row: Row) => others.map(([name, column]) => formatCell(row[name], column));
  const alike = collectBy(byMethod.keys(), (method) => JSON.stringify(byMethod.get(method)!.map(readingOf)));
  return [...alike.values()].filter(({ length }) => length > 1);
}
