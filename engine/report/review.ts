// The result of diff, verify or check has the shape of a report, so every writer and view of reports serves it too.
import { column } from './columns.js';
import type { Cell, Column, Report, ReportTable, Result, Row } from './report.js';
import { settle } from './settle.js';

export const REVIEWS = ['diff', 'check', 'verify'] as const;

export interface Review<Status extends string = string> extends Report {
  title: string;
  status: Status;
}

/** A `title` that someone added to an analysis's report does not make it one. */
export const isReview = (report: Report): report is Review =>
  REVIEWS.some((name) => name === report.analysis) && typeof (report as Partial<Review>).title === 'string';

export function review<Status extends string>(
  kind: (typeof REVIEWS)[number],
  { title, status, ...result }: Omit<Result, 'options'> & Pick<Review<Status>, 'title' | 'status'>,
): Review<Status> {
  const { fairset, release, analysis, ...rest } = settle(kind, [], { ...result, options: {} });
  return { fairset, release, analysis, title, status, ...rest };
}

export const textColumn = (title: string, help: string): Column => column(title, 'name', help);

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
