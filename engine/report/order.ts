// Notebooks and tools such as jq sort the keys of objects, so a report lists the order of its tables and of their
// columns. Whatever takes a report or a table from outside puts it back in that order here.
import { mapValues } from '../core/collect.js';
import { RELEASED_ORDER } from './released-order.js';
import { own, type Report, type ReportTable } from './report.js';

/** Names that are not listed come last, with "c2" before "c10". */
function arranged<Value>(record: Record<string, Value>, order: string[]): Record<string, Value> {
  const unlisted = Object.keys(record).filter((name) => !order.includes(name));
  const names = [...order, ...unlisted.sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))];
  return Object.fromEntries(names.filter((name) => Object.hasOwn(record, name)).map((name) => [name, record[name]]));
}

/** The table, listing its columns as they stand now. */
const withColumnOrder = (table: ReportTable): ReportTable => ({ ...table, order: Object.keys(table.columns) });

/** The fields of a new report that hold its tables and their order. */
export const withOrder = (tables: Report['tables']): Pick<Report, 'order' | 'tables'> => ({
  order: Object.keys(tables),
  tables: mapValues(tables, withColumnOrder),
});

function releasedTables(analysis: string): Map<string, string[]> {
  const lines = (own(RELEASED_ORDER, analysis) ?? []).map((line) => line.split(': '));
  return new Map(lines.map(([name, columns]) => [name, columns.split(' ').map((word) => word.replace('_', ' '))]));
}

/** No release has written `columns` before `title`, or `analysis` before `fairset`. */
const wasSorted = (value: object) => Object.keys(value).every((key, i, keys) => i === 0 || keys[i - 1] < key);

function columnsInOrder(table: ReportTable, released: () => string[] | undefined): ReportTable {
  if (!table.order && !wasSorted(table)) return table;
  const listed = table.order ?? released() ?? [];
  const order = [...table.keys.filter((key) => !listed.includes(key)), ...listed];
  return { ...table, columns: arranged(table.columns, order) };
}

/** A table that was stored apart from its report. One of release 0.1.0 is known by its columns. */
export function tableInOrder(table: ReportTable): ReportTable {
  const names = Object.keys(table.columns);
  return columnsInOrder(table, () =>
    Object.keys(RELEASED_ORDER)
      .flatMap((analysis) => [...releasedTables(analysis).values()])
      .filter((columns) => names.every((name) => columns.includes(name)))
      .sort((a, b) => a.length - b.length)
      .at(0),
  );
}

export function inOrder(report: Report): Report {
  if (!report.order && !wasSorted(report)) return report;
  const released = releasedTables(report.analysis);
  // A comparison's summary lists the tables of its figures, by their titles.
  const titles = report.analysis === 'diff' ? (own(report.tables, 'summary')?.rows.map((row) => row.figure) ?? []) : [];
  const figures = titles.flatMap((title) => Object.keys(report.tables).filter((n) => report.tables[n].title === title));
  const tables = mapValues(arranged(report.tables, report.order ?? [...released.keys(), ...figures]), (table, name) =>
    columnsInOrder(table, () => released.get(name) ?? released.get('*')),
  );
  return { ...report, tables };
}
