// The result of diff, verify or check has the shape of a report, so every writer and view of reports serves it too.
import { column } from './columns.js';
import { type Cell, type Column, FORMAT_VERSION, type Report, type ReportTable, type Row } from './report.js';

export interface Review<Status extends string = string> extends Report {
  title: string;
  status: Status;
}

export const isReview = (report: Report): report is Review => typeof (report as Partial<Review>).title === 'string';

type Parts<Status extends string> = Pick<Review<Status>, 'title' | 'status' | 'verdict' | 'findings' | 'tables'>;

export function review<Status extends string>(analysis: string, parts: Parts<Status>): Review<Status> {
  const { title, status, verdict, findings, tables } = parts;
  return { fairset: FORMAT_VERSION, analysis, title, status, verdict, inputs: [], options: {}, findings, tables };
}

export const textColumn = (title: string, help: string): Column => column(title, 'name', help);

/** A table's or a row's own entry: a name from a file may be "constructor". */
export const own = <Value>(record: Record<string, Value>, name: string): Value | undefined =>
  Object.hasOwn(record, name) ? record[name] : undefined;

/** A key as text, so that the group 1 is the group "1". */
export const keyText = (cell: Cell | undefined): string =>
  typeof cell === 'object' ? JSON.stringify(cell) : String(cell ?? null);

/** Such as "Coverage (mondrian, women)". */
export function figureName(table: ReportTable, row: Row, name: string): string {
  const keys = table.keys.map((key) => {
    const text = keyText(row[key]);
    return typeof row[key] === 'string' ? text : `${table.columns[key].title} ${text}`;
  });
  return table.columns[name].title + (keys.length > 0 ? ` (${keys.join(', ')})` : '');
}
