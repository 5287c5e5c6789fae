// What the start of a delimited file says about the rest.
import { InputError } from '../../core/problem.js';
import type { Bytes } from '../bytes.js';
import { findDecimalMark } from '../cells.js';
import { columnNames, commonest, filledCells, findHeader, HEADER_SEARCH } from '../header.js';
import { emptyTable, SAMPLE_ROWS } from '../keep.js';
import { checkLimit, overLimit } from '../limits.js';
import type { DecimalMark } from '../table.js';
import { findRecords, recordAt, splitRecord } from './records.js';
import { decode, LONGEST_RECORD, type Separators, textPieces, wholeRecords } from './stream.js';

export interface Layout extends Separators {
  columns: string[];
  decimalMark: DecimalMark;
  /** The records up to and including the header. */
  headerRecords: number;
  titles: number;
  sample: string[][];
}

const HEAD_BYTES = 2 ** 18;
const DELIMITERS = ['\t', ';', ',', '|'];

/** Enough of the file's start to hold its header and some rows. */
export async function readHead(source: Bytes): Promise<{ head: Buffer; whole: boolean }> {
  let head: Buffer = Buffer.alloc(0);
  for await (const { bytes } of textPieces(source)) {
    head = Buffer.concat([head, bytes]);
    const lines = head.length < HEAD_BYTES ? 0 : head.toString('latin1').split(/[\r\n]+/, 12).length;
    if (lines === 12 || head.length > LONGEST_RECORD) return { head, whole: false };
  }
  return { head, whole: true };
}

/** The first rows that are not empty, each with its record's number. */
function firstRows(text: string, delimiter: string, most: number) {
  const { ends } = findRecords(text, delimiter);
  const rows: { record: number; cells: string[] }[] = [];
  for (let record = 0; record < ends.length && rows.length < most; record++) {
    const cells = splitRecord(recordAt(text, ends, record), delimiter).map((cell) => cell.trim());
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

export function findLayout(name: string, { head, whole }: { head: Buffer; whole: boolean }): Layout {
  if (head.subarray(0, 1024).filter((byte) => byte < 9).length > 1) {
    const formats = 'CSV, TSV, JSON, JSON Lines, Parquet, Arrow, xlsx, .npy or .npz';
    throw new InputError('unknown-format', `${name} is not a table that Fairset reads. Save it as ${formats}.`);
  }
  const newline = head.includes('\n') || !head.includes('\r') ? '\n' : '\r';
  const lines = whole ? head : head.subarray(0, wholeRecords(head, { delimiter: '', newline }));
  const text = decode(lines);
  const delimiter = findDelimiter(text);
  const rows = firstRows(text, delimiter, HEADER_SEARCH + SAMPLE_ROWS);
  if (rows.length === 0) throw whole ? emptyTable(name) : overLimit('cell', name);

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
