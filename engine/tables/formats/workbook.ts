// Spreadsheets: xlsx and OpenDocument.
import { type CellObject, read, utils, type WorkSheet } from '@e965/xlsx';
import { warning } from '../../core/finding.js';
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import { textOf } from '../cells.js';
import { findHeader, HEADER_SEARCH, titleFindings } from '../header.js';
import { emptyTable } from '../reader.js';
import type { ColumnSource } from './columnar.js';

/** An error such as #DIV/0! stays text, so that it is refused and not taken for its code. */
function valueOf(cell: CellObject | undefined): unknown {
  if (cell?.t === 'z') return undefined;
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

/** Only the first cell of a merged range holds its value. Titles and the header are left as they are. */
function fillMerges({ '!merges': merges = [] }: WorkSheet, body: ReturnType<typeof filledRows>): void {
  const rows = new Map(body.map(({ row, cells }) => [row - 1, cells]));
  const last = body.at(-1)?.row ?? 0;
  for (const { s: start, e: end } of merges) {
    const value = rows.get(start.r)?.[start.c];
    for (let row = start.r; row <= Math.min(end.r, last) && value !== undefined; row++) {
      const cells = rows.get(row) ?? [];
      for (let field = start.c; field <= end.c; field++) cells[field] = value;
    }
  }
}

/** The first formula of a column that a program wrote and no spreadsheet has worked out. Some leave a 0 in each. */
function pendingFormula(sheet: WorkSheet, field: number, recalculates: boolean): string | undefined {
  const cells = Array.from(sheet['!data'] ?? [], (row: CellObject[] | undefined) => row?.[field]);
  const zeros = recalculates && cells.every((cell) => cell?.f === undefined || cell.v === 0);
  const row = cells.findIndex((cell) => cell?.f !== undefined && (zeros || cell.t === 'z' || cell.v === undefined));
  return row < 0 ? undefined : utils.encode_cell({ r: row, c: field });
}

/** A sheet's times have no zone, and a column of midnights holds dates. */
function withTimesAsText(cells: unknown[]): unknown[] {
  const end = cells.every((cell) => !(cell instanceof Date) || cell.getTime() % 86_400_000 === 0) ? -14 : -1;
  return cells.map((cell) => (cell instanceof Date ? textOf(cell).slice(0, end) : cell));
}

export function openWorkbook(name: string, file: Uint8Array): ColumnSource {
  const book = read(file, { dense: true, cellDates: true, cellText: false, cellHTML: false, sheetStubs: true });
  const sheets = book.SheetNames.map((title, index) => ({
    title,
    hidden: Math.sign(book.Workbook?.Sheets?.[index]?.Hidden ?? 0),
    rows: filledRows(book.Sheets[title]?.['!data']),
  }));
  const [sheet, ...others] = sheets
    .filter(({ rows }) => rows.length > 1)
    .sort((a, b) => a.hidden - b.hidden || b.rows.length - a.rows.length);
  if (!sheet) throw emptyTable(name);

  // A table need not start in column A, and may have empty columns between its own.
  const filled = new Set<number>();
  for (const { cells } of sheet.rows) cells.forEach((cell, field) => cell !== undefined && filled.add(field));
  const used = [...filled].sort((a, b) => a - b);
  const top = sheet.rows.slice(0, HEADER_SEARCH).map(({ cells }) => used.map((field) => textOf(cells[field])));
  const titles = findHeader(top);
  const body = sheet.rows.slice(titles + 1);
  fillMerges(book.Sheets[sheet.title], body);

  const findings = titleFindings(name, titles);
  const { CalcPr } = (book.Workbook ?? {}) as { CalcPr?: { fullCalcOnLoad?: string } };
  const recalculates = ['1', 'true'].includes(String(CalcPr?.fullCalcOnLoad));
  used.forEach((field, position) => {
    const cell = pendingFormula(book.Sheets[sheet.title], field, recalculates);
    if (cell === undefined) return;
    const found = `${name}, cell ${cell}, in the column ${quoted(top[titles][position])}, is a formula that has never been worked out`;
    throw new InputError('formula-without-value', `${found}. Open the file in a spreadsheet program, and save it.`);
  });
  if (others.length > 0) {
    const found = `Read ${quoted(sheet.title)}, the longest ${others.some(({ hidden }) => hidden > sheet.hidden) ? 'visible ' : ''}sheet of ${name}, and not ${listOf(others.map(({ title }) => quoted(title)))}`;
    findings.push(warning('other-sheets', `${found}. To use another, save it as a file of its own.`));
  }
  return {
    columns: top[titles],
    rows: body.length,
    findings,
    batches: (fields) => [fields.map((field) => withTimesAsText(body.map(({ cells }) => cells[used[field]])))],
    locate: (row) => ({ row: body[row].row }),
  };
}
