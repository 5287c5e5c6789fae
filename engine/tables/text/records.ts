// Delimited text to rows of cells. uDSV does the parsing, but it takes every row to have the header's width,
// so this file finds where records end and checks that they do.
import { initParser, type SchemaColumn } from 'udsv';

export interface Records {
  /** The position of each record's line break. Text after the last is an unfinished record. */
  ends: number[];
  /** The first record in which text follows a closing quote, which uDSV would drop. */
  strayQuote?: number;
}

const SPACE = 32;
const QUOTE = 34;

export function findRecords(text: string, delimiter: string, newline = '\n'): Records {
  const records: Records = { ends: [] };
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
    if (quote > end) end = text.indexOf(newline, quote);
  }
  return records;
}

export const startOf = (ends: number[], record: number): number => (record === 0 ? 0 : ends[record - 1] + 1);

export const recordAt = (text: string, ends: number[], record: number): string =>
  text.slice(startOf(ends, record), ends[record]);

export const countBreaks = (text: string, newline = '\n'): number => text.split(newline).length - 1;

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
  each: (cells: string[]) => void,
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
    if (even) each(cells);
    record++;
    return even;
  });
  skipEmptyLines();
  return even && record === ends.length;
}
