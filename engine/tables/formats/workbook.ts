// Spreadsheets: xlsx and OpenDocument.
import { type CellObject, read } from '@e965/xlsx';
import { warning } from '../../core/finding.js';
import { listOf, quoted } from '../../core/words.js';
import { textOf } from '../cells.js';
import { findHeader, HEADER_SEARCH, titleFindings } from '../header.js';
import { emptyTable } from '../keep.js';
import type { ColumnSource } from './columnar.js';

/** An error such as #DIV/0! stays text, so that it is refused and not taken for its code. */
function valueOf(cell: CellObject | undefined): unknown {
  if (cell?.t === 'e') return cell.v === 0x2a ? '#N/A' : '#ERROR';
  // A sheet keeps a time as a fraction of a day, which can fall just short of the second.
  return cell?.v instanceof Date ? new Date(Math.round(cell.v.getTime() / 10) * 10) : cell?.v;
}

function filledRows(data: (CellObject | undefined)[][] = []) {
  const rows: { row: number; cells: unknown[] }[] = [];
  data.forEach((cells, index) => {
    const values = Array.from(cells, valueOf);
    if (values.some((value) => textOf(value) !== '')) rows.push({ row: index + 1, cells: values });
  });
  return rows;
}

export function openWorkbook(name: string, file: Uint8Array): ColumnSource {
  const book = read(file, { dense: true, cellDates: true, cellText: false, cellHTML: false, cellFormula: false });
  const sheets = book.SheetNames.map((title) => ({ title, rows: filledRows(book.Sheets[title]?.['!data']) }));
  const [sheet, ...others] = sheets.filter(({ rows }) => rows.length > 1).sort((a, b) => b.rows.length - a.rows.length);
  if (!sheet) throw emptyTable(name);

  // A table need not start in column A, and may have empty columns between its own.
  const filled = new Set<number>();
  for (const { cells } of sheet.rows) cells.forEach((cell, field) => cell !== undefined && filled.add(field));
  const used = [...filled].sort((a, b) => a - b);
  const top = sheet.rows.slice(0, HEADER_SEARCH).map(({ cells }) => used.map((field) => textOf(cells[field])));
  const titles = findHeader(top);
  const body = sheet.rows.slice(titles + 1);

  const findings = titleFindings(name, titles);
  if (others.length > 0) {
    const found = `Read ${quoted(sheet.title)}, the longest sheet of ${name}, and not ${listOf(others.map(({ title }) => quoted(title)))}`;
    findings.push(warning('other-sheets', `${found}. To use another, save it as a file of its own.`));
  }
  return {
    columns: top[titles],
    rows: body.length,
    findings,
    batches: (fields) => [fields.map((field) => body.map(({ cells }) => cells[used[field]]))],
    locate: (row) => ({ row: body[row].row }),
  };
}
