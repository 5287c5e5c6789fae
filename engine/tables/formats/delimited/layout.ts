// What the start of a delimited file says about the rest.
import { InputError } from '../../../core/problem.js';
import type { Bytes } from '../../bytes.js';
import { findDecimalMark } from '../../cells.js';
import { columnNames, commonest, filledCells, findHeader, HEADER_SEARCH } from '../../header.js';
import { checkLimit, limitOf, overLimitAt } from '../../limits.js';
import { emptyTable, SAMPLE_ROWS } from '../../reader.js';
import type { DecimalMark } from '../../table.js';
import { countBreaks, decode, HEAD_BYTES, textBlocks } from '../../text.js';
import { filledTest, findRecords, recordAt, recordsEnd, splitRecord } from './records.js';

export interface Layout {
  delimiter: string;
  newline: '\n' | '\r';
  columns: string[];
  decimalMark: DecimalMark;
  /** The records up to and including the header. */
  headerRecords: number;
  titles: number;
  /** The first rows. There are none if the file is empty or broken, which reading it will tell. */
  sample: string[][];
}

const DELIMITERS = ['\t', ';', ',', '|'];

/** The first rows that are not empty, each with its record's number. */
function firstRows(text: string, delimiter: string, most: number) {
  const { ends } = findRecords(text, delimiter);
  const filled = filledTest(delimiter);
  const rows: { record: number; cells: string[] }[] = [];
  for (let record = 0; record < ends.length && rows.length < most; record++) {
    const line = recordAt(text, ends, record);
    const cells = filled.test(line) ? splitRecord(line, delimiter).map((cell) => cell.trim()) : [];
    if (filledCells(cells) > 0) rows.push({ record, cells });
  }
  return rows;
}

/** The delimiter that cuts the most rows into the same number of cells. */
function findDelimiter(text: string): string {
  const scores = DELIMITERS.map((delimiter) => {
    if (!text.includes(delimiter)) return 0;
    const rows = firstRows(text, delimiter, HEADER_SEARCH);
    const comments = rows.findIndex(({ cells }) => !cells[0].startsWith('#'));
    const widths = rows.slice(Math.max(0, comments)).map(({ cells }) => cells.length);
    const { value, times } = commonest(widths);
    if (value < 2) return 0;
    // A header one name short is R's, and says more than rows that agree only among themselves.
    const agreeing = times + (widths[0] > 1 && widths[0] === value - 1 ? 1 : 0);
    // Under the wrong delimiter, quoted cells do not end where they should.
    return findRecords(text, delimiter).strayQuote === undefined ? agreeing : agreeing / 2;
  });
  return Math.max(...scores) > 0 ? DELIMITERS[scores.indexOf(Math.max(...scores))] : ',';
}

/** Enough of the first rows to hold the header and a sample. */
async function topRows(source: Bytes, delimiter: string, newline: string) {
  const rows: ReturnType<typeof firstRows> = [];
  const filled = filledTest(delimiter);
  let [records, lines, size] = [0, 0, 0];
  for await (const { bytes } of textBlocks(source, recordsEnd(delimiter, newline))) {
    if (bytes.length > limitOf('row')) throw overLimitAt('row', source.name, lines + 1);
    const text = decode(bytes);
    const breaks = countBreaks(text);
    const found = filled.test(text) ? firstRows(text, delimiter, HEADER_SEARCH + SAMPLE_ROWS - rows.length) : [];
    rows.push(...found.map(({ record, cells }) => ({ record: records + record, cells })));
    if (rows.length === HEADER_SEARCH + SAMPLE_ROWS || ((size += bytes.length) >= HEAD_BYTES && rows.length >= 12))
      break;
    records += text.includes('"') ? findRecords(text, delimiter).ends.length : breaks;
    lines += breaks;
  }
  return rows;
}

export async function findLayout(source: Bytes, head: Buffer): Promise<Layout> {
  const { name } = source;
  if (head.subarray(0, 1024).filter((byte) => byte < 9).length > 1) {
    const formats = 'CSV, TSV, JSON, JSON Lines, Parquet, Arrow, xlsx, .npy or .npz';
    throw new InputError('unknown-format', `${name} is not a table that Fairset reads. Save it as ${formats}.`);
  }
  const delimiter = findDelimiter(decode(head.subarray(0, head.length > limitOf('row') ? HEAD_BYTES : undefined)));
  // Excel on a Mac ends rows with a carriage return, and still breaks a cell's lines with a line feed.
  const endsInReturns = head.includes('\r') && findRecords(head.toString('latin1'), delimiter).ends.length === 0;
  const newline = endsInReturns ? '\r' : '\n';
  const rows = await topRows(source, delimiter, newline);
  // With no row at all, there may still be a quote that is never closed.
  if (rows.length === 0 && !head.includes('"')) throw emptyTable(name);
  if (rows.length === 0)
    return { delimiter, newline, columns: [''], decimalMark: '.', headerRecords: 0, titles: 0, sample: [] };

  const titles = findHeader(rows.slice(0, HEADER_SEARCH).map(({ cells }) => cells));
  const header = rows[titles].cells;
  checkLimit('columns', header.length, name);
  const body = rows.slice(titles + 1, titles + 1 + SAMPLE_ROWS).map(({ cells }) => cells);
  // R's write.table gives its row names no heading at all.
  const rowNames =
    body.every((cells) => cells.length === header.length + 1) &&
    body.some((cells) => cells.at(-1) !== '') &&
    new Set(body.map((cells) => cells[0])).size === body.length &&
    body.length > 1;
  while (!rowNames && header.at(-1) === '' && body.every((cells) => !cells[header.length - 1])) header.pop();
  const columns = columnNames(rowNames ? ['', ...header] : header);
  const sample = body.map((cells) => columns.map((_, index) => cells[index] ?? ''));
  const decimalMark = findDecimalMark(sample.flat(), delimiter === ';' ? ',' : '.');
  return { delimiter, newline, columns, decimalMark, headerRecords: rows[titles].record + 1, titles, sample };
}
