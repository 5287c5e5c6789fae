// Lines up the cells of two reports by table, keys and column, whatever order they stand in.
import { type Cell, type Column, own, type Report, type ReportTable, type Row } from './report.js';
import { keyText } from './review.js';

/** A side is undefined where its report has no such cell. */
export interface Pair {
  /** The newer report's row, if it has one, and the older's. */
  row: Row;
  earlierRow: Row;
  before: Cell | undefined;
  after: Cell | undefined;
}

export interface PairedColumn {
  name: string;
  /** As the newer report describes it, and as the older does. */
  column: Column;
  earlier: Column;
  /** The older report has no such column. */
  isNew: boolean;
  pairs: Pair[];
}

export interface PairedTable {
  name: string;
  /** The keys and the columns of both sides. */
  table: ReportTable;
  columns: PairedColumn[];
}

const union = (first: Iterable<string>, second: Iterable<string>) => [...new Set([...first, ...second])];

function rowsByKey(keys: string[], rows: Row[] = []): Map<string, Row> {
  const seen = new Map<string, number>();
  return new Map(
    rows.map((row) => {
      const key = JSON.stringify(keys.map((name) => keyText(own(row, name))));
      seen.set(key, (seen.get(key) ?? 0) + 1);
      return [`${key}${seen.get(key)}`, row];
    }),
  );
}

function pairTable(name: string, before: ReportTable | undefined, after: ReportTable | undefined): PairedTable {
  const newest = (after ?? before) as ReportTable;
  const keys = union(newest.keys, before?.keys ?? []);
  const table = { ...newest, keys, columns: { ...newest.columns, ...before?.columns, ...newest.columns } };
  const [old, fresh] = [rowsByKey(keys, before?.rows), rowsByKey(keys, after?.rows)];
  const rows = union(fresh.keys(), old.keys()).map((key) => [old.get(key), fresh.get(key)]);
  const columns = Object.entries(table.columns)
    .filter(([field]) => !keys.includes(field))
    .map(([field, column]) => ({
      name: field,
      column,
      earlier: (before && own(before.columns, field)) ?? column,
      isNew: !(before && own(before.columns, field)),
      pairs: rows
        .map(([a, b]) => ({
          row: (b ?? a) as Row,
          earlierRow: (a ?? b) as Row,
          before: a && own(a, field),
          after: b && own(b, field),
        }))
        .filter((pair) => pair.before !== undefined || pair.after !== undefined),
    }));
  return { name, table, columns };
}

export const pairTables = (before: Report, after: Report): PairedTable[] =>
  union(Object.keys(after.tables), Object.keys(before.tables)).map((name) =>
    pairTable(name, own(before.tables, name), own(after.tables, name)),
  );

/** Eight digits are stored, and the last may differ between processors. */
const TOLERANCE = 2e-7;

/** Whether two stored values are the same but for rounding. */
export function alike(a: unknown, b: unknown): boolean {
  if (typeof a === 'number' && typeof b === 'number' && Number.isFinite(a - b)) {
    return Math.abs(a - b) <= TOLERANCE * Math.max(Math.abs(a), Math.abs(b), 1e-5);
  }
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return a === b;
  const [first, second] = [a, b] as Record<string, unknown>[];
  const names = Object.keys(first);
  return names.length === Object.keys(second).length && names.every((name) => alike(first[name], own(second, name)));
}
