// Delimited text to rows of cells. uDSV does the parsing, but it takes every row to have the header's width,
// so this file finds where records end and checks that they do.
import { initParser, type SchemaColumn } from 'udsv';
import { parseNumber } from '../../cells.js';
import type { DecimalMark } from '../../table.js';
import { countBreaks, type RecordsEnd } from '../../text.js';

export interface Records {
  /** The position of each record's line break. Text after the last is an unfinished record. */
  ends: number[];
  /** The first record in which text follows a closing quote, which uDSV would drop. */
  strayQuote?: number;
  /** The records that have a line break within quotes. */
  spanning: Set<number>;
}

const SPACE = 32;
const QUOTE = 34;

export function findRecords(text: string, delimiter: string, newline = '\n'): Records {
  const records: Records = { ends: [], spanning: new Set() };
  const isEdge = (from: number, step: number) => {
    let at = from;
    while (text.charCodeAt(at) === SPACE) at += step;
    return at < 0 || text[at] === delimiter || text[at] === '\n' || text[at] === '\r';
  };
  let end = text.indexOf(newline);
  for (let quote = -1; end >= 0;) {
    quote = text.indexOf('"', quote + 1);
    for (; end >= 0 && (quote < 0 || end < quote); end = text.indexOf(newline, end + 1)) records.ends.push(end);
    // A quote inside a cell, as in 5'11", is an ordinary character.
    if (end < 0 || !isEdge(quote - 1, -1)) continue;
    quote = text.indexOf('"', quote + 1);
    while (quote >= 0 && text.charCodeAt(quote + 1) === QUOTE) quote = text.indexOf('"', quote + 2);
    if (quote < 0) break;
    if (!isEdge(quote + 1, 1)) records.strayQuote ??= records.ends.length;
    if (quote < end) continue;
    records.spanning.add(records.ends.length);
    end = text.indexOf(newline, quote);
  }
  return records;
}

export const recordsEnd =
  (delimiter: string, newline: string): RecordsEnd =>
  (bytes) =>
    bytes.includes('"')
      ? (findRecords(bytes.toString('latin1'), delimiter, newline).ends.at(-1) ?? -1) + 1
      : bytes.lastIndexOf(newline) + 1;

export const startOf = (ends: number[], record: number): number => (record === 0 ? 0 : ends[record - 1] + 1);

export const recordAt = (text: string, ends: number[], record: number): string =>
  text.slice(startOf(ends, record), ends[record]);

/** The line on which each record starts, from 0, and then that of whatever follows them. */
export function recordLines(text: string, { ends, spanning }: Records): Int32Array {
  const lines = new Int32Array(ends.length + 1);
  for (let record = 0; record < ends.length; record++) lines[record + 1] = 1;
  for (const record of spanning) lines[record + 1] += countBreaks(recordAt(text, ends, record));
  for (let record = 0; record < ends.length; record++) lines[record + 1] += lines[record];
  return lines;
}

/** Finds any character that an empty row does not have. */
export const filledTest = (delimiter: string) => new RegExp(`[^\\s${delimiter}]`);

/**
 * Whether the lines within a record's quotes are rows in their own right, because one stray quote opened a cell and
 * another closed it. They have as many cells as its first line, and numbers in the same places.
 */
export function swallowsRows(record: string, delimiter: string, width: number, mark: DecimalMark): boolean {
  const [first, ...others] = record.split('\n').flatMap((line) => (line === '' ? [] : [line.split(delimiter)]));
  if (width < 2 || first.length < width) return false;
  const isNumber = (cell: string) => parseNumber(cell, mark)! >= -Infinity;
  // A note may hold the delimiter, so cells are also matched from the end of the line.
  const alike = (cells: string[]) =>
    cells.length >= width &&
    [0, -width].some((from) => {
      const numbers = [...Array(width).keys()].filter((k) => isNumber(first.at(from + k)!));
      return numbers.length > 0 && numbers.every((k) => isNumber(cells.at(from + k)!));
    });
  const most = (test: (cells: string[]) => boolean, share: number) =>
    others.filter(test).length > share * others.length;
  return most(alike, 0.5) || (others.length >= 10 && most((cells) => cells.length === width, 0.9));
}

function parse(text: string, delimiter: string, width: number, each: (cells: string[]) => boolean): void {
  const quote = text.includes('"') ? '"' : '';
  const cols = new Array<SchemaColumn>(width);
  const schema = { skip: 0, col: delimiter, row: '\n', encl: quote, esc: quote, trim: quote !== '', cols };
  const parser = initParser(schema);
  parser.chunk(text, parser.stringArrs, each);
}

/** The cells of one record, however many it has. */
export function splitRecord(record: string, delimiter: string): string[] {
  // Padding makes it wide enough for any count; what the last cell has left of the padding gives the true one.
  const width = record.split(delimiter).length + 1;
  let cells: string[] = [];
  parse(`${record}${`${delimiter}.`.repeat(width)}\n`, delimiter, width, (row) => {
    const spare = row[width - 1].split(delimiter).length;
    cells = row.slice(0, spare - 1);
    return false;
  });
  return cells;
}

/** Parses all the records in one go. False, perhaps after some calls of `each`, if one has another width. */
export function parseEvenRecords(
  text: string,
  ends: number[],
  delimiter: string,
  width: number,
  each: (cells: string[], record: number) => void,
): boolean {
  if (width === 1) return false;
  const quoted = text.includes('"');
  let record = 0;
  let even = true;
  const skipEmptyLines = () => {
    while (record < ends.length && ends[record] === startOf(ends, record)) record++;
  };
  parse(text, delimiter, width, (cells) => {
    skipEmptyLines();
    const last = cells[width - 1];
    const doubtful = last.includes(delimiter) || (quoted && last === '');
    even = cells.length === width && record < ends.length;
    if (even && doubtful) even = splitRecord(recordAt(text, ends, record), delimiter).length === width;
    if (even) each(cells, record);
    record++;
    return even;
  });
  skipEmptyLines();
  return even && record === ends.length;
}
