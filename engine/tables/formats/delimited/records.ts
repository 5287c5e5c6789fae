// Delimited text to rows of cells. uDSV does the parsing, but it takes every row to have the header's width,
// so this file finds where records end and checks that they do.
import { initParser, type SchemaColumn } from 'udsv';
import { parseNumber } from '../../cells.js';
import type { DecimalMark } from '../../table.js';
import type { RecordsEnd } from '../../text.js';

export interface Records {
  /** The position of each record's line break. Text after the last is an unfinished record. */
  ends: number[];
  /** The first record in which text follows a closing quote, which uDSV would drop. */
  strayQuote?: number;
  /** The records that have line breaks within quotes, and how many. */
  spanning: Map<number, number>;
}

const SPACE = 32;
const QUOTE = 34;
const LINE_FEED = 10;
const RETURN = 13;

/** Whether only spaces lie between `from` and the edge of its cell, going in the direction of `step`. */
function isEdge(text: string, from: number, step: number, delimiter: number): boolean {
  for (let at = from; at >= 0; at += step) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    if (code !== SPACE) return code === delimiter || code === LINE_FEED || code === RETURN;
  }
  return true;
}

export function findRecords(text: string, delimiter: string, newline = '\n'): Records {
  const records: Records = { ends: [], spanning: new Map() };
  const between = delimiter.charCodeAt(0);
  let end = text.indexOf(newline);
  for (let quote = -1; end >= 0;) {
    quote = text.indexOf('"', quote + 1);
    for (; end >= 0 && (quote < 0 || end < quote); end = text.indexOf(newline, end + 1)) records.ends.push(end);
    // A quote inside a cell, as in 5'11", is an ordinary character.
    if (end < 0 || !isEdge(text, quote - 1, -1, between)) continue;
    quote = text.indexOf('"', quote + 1);
    while (quote >= 0 && text.charCodeAt(quote + 1) === QUOTE) quote = text.indexOf('"', quote + 2);
    if (quote < 0) break;
    if (!isEdge(text, quote + 1, 1, between)) records.strayQuote ??= records.ends.length;
    if (quote < end) continue;
    let breaks = records.spanning.get(records.ends.length) ?? 0;
    for (; end >= 0 && end < quote; end = text.indexOf(newline, end + 1)) breaks++;
    records.spanning.set(records.ends.length, breaks);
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
export function recordLines({ ends, spanning }: Records): Int32Array {
  const lines = new Int32Array(ends.length + 1);
  spanning.forEach((breaks, record) => (lines[record + 1] = breaks));
  for (let record = 0; record < ends.length; record++) lines[record + 1] += lines[record] + 1;
  return lines;
}

/** Finds any character that an empty row does not have. */
export const filledTest = (delimiter: string) => new RegExp(`[^\\s${delimiter}]`);

function hasCells(text: string, delimiter: string, fewest: number): boolean {
  let cells = 1;
  for (let at = -1; cells < fewest && (at = text.indexOf(delimiter, at + 1)) >= 0;) cells++;
  return cells === fewest;
}

/**
 * Whether the lines within a record's quotes are rows in their own right, because one stray quote opened a cell and
 * another closed it. They have as many cells as its first line, and numbers in the same places.
 */
export function swallowsRows(record: string, delimiter: string, width: number, mark: DecimalMark): boolean {
  // Most notes are let off here, before any cell is cut out.
  const firstEnd = record.indexOf('\n');
  if (width < 2 || !hasCells(record.slice(0, firstEnd), delimiter, width)) return false;
  if (!hasCells(record.slice(firstEnd), delimiter, width)) return false;
  const [first, ...others] = record.split('\n').flatMap((line) => (line === '' ? [] : [line.split(delimiter)]));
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

/**
 * Hands on the cells of each record but empty lines, parsed in one go. False if one has another width: the rows that
 * were handed on may then be wrong, such as two short lines as one.
 */
export function parseEvenRecords(
  text: string,
  ends: number[],
  delimiter: string,
  width: number,
  take: (cells: string[], record: number) => void,
): boolean {
  if (width === 1) return false;
  const quoted = text.includes('"');
  const nextFilled = (from: number) => {
    while (from < ends.length && ends[from] === startOf(ends, from)) from++;
    return from;
  };
  let [record, isEven] = [nextFilled(0), true];
  parse(text, delimiter, width, (cells) => {
    const last = cells[width - 1];
    isEven = record < ends.length && cells.length === width;
    if (isEven && (last.includes(delimiter) || (quoted && last === '')))
      isEven = splitRecord(recordAt(text, ends, record), delimiter).length === width;
    if (isEven) take(cells, record);
    record = nextFilled(record + 1);
    return isEven;
  });
  return isEven && record === ends.length;
}
