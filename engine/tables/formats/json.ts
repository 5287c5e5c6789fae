// JSON in the shapes that data frames save, and JSON Lines.
import { InputError, type Place } from '../../core/problem.js';
import type { Bytes } from '../bytes.js';
import { brokenRows, MOST_BROKEN } from '../faults.js';
import { checkLimit, type Limit, limitOf, overLimit, overLimitAt } from '../limits.js';
import { isStruct, isTooDeep } from '../nested.js';
import type { ReadSettings } from '../table.js';
import { countBreaks, decode, lineFinder, linesEnd, textBlocks, textPieces, unevenLines } from '../text.js';
import { inOrder, textSharing } from '../threads.js';
import type { ColumnSource } from './columnar.js';

type Row = Record<string, unknown>;

/** Rows as columns. A key that a row lacks is a blank cell. */
interface Run {
  rows: number;
  columns: Map<string, ArrayLike<unknown>>;
}

const NEEDS_QUOTES = /NaN|Infinity|[:,[]\s*-?\d{16,}(\.0+)?\s*[,}\]]/;
const TOKEN = /"[^"\\]*(?:\\[^]?[^"\\]*)*"?|NaN|-?Infinity|(?<![\d.eE+-])-?\d{16,}(?:\.0+)?(?![\d.eE])/g;

/** Python writes NaN and Infinity bare, which JSON does not allow. Long integers, which would be rounded, become text. */
function parseJson(text: string): unknown {
  const quote = (token: string) => (token[0] === '"' ? token : token === 'NaN' ? 'null' : `"${token.split('.')[0]}"`);
  return JSON.parse(NEEDS_QUOTES.test(text) ? text.replace(TOKEN, quote) : text);
}

function parseOrNothing(text: string, parse = parseJson): unknown {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

function toRun(rows: Row[]): Run {
  const columns = new Map<string, unknown[]>();
  rows.forEach((row, index) => {
    for (const key in row) (columns.get(key) ?? columns.set(key, []).get(key)!)[index] = row[key];
  });
  const compact = (cells: unknown[]) => {
    cells.length = rows.length;
    return cells.findIndex((cell) => typeof cell !== 'number') < 0 ? new Float64Array(cells as number[]) : cells;
  };
  return { rows: rows.length, columns: new Map([...columns].map(([key, cells]) => [key, compact(cells)])) };
}

function sourceOf(columns: string[], rows: number, runs: () => Iterable<Run> | AsyncIterable<Run>): ColumnSource {
  async function* batches(fields: number[]) {
    for await (const run of runs()) yield fields.map((field) => run.columns.get(columns[field]) ?? new Array(run.rows));
  }
  return { columns, rows, batches };
}

const FILLED_LINE = /\S.*/g;

/** Counting lines is many times quicker than parsing them, so a file that looks too large is counted first. */
async function checkLineCount(source: Bytes): Promise<void> {
  let rows = 0;
  for await (const { bytes } of textBlocks(source, linesEnd)) {
    const text = bytes.toString('latin1');
    while (FILLED_LINE.test(text)) rows++;
    checkLimit('rows', rows, source.name);
  }
}

/** One block of lines, which count from 0. Any thread can parse it. */
export function parseLines(bytes: Uint8Array) {
  if (bytes.length > limitOf('row')) return { over: { limit: 'row' as Limit, line: 0 } };
  const text = decode(bytes);
  const rows: Row[] = [];
  const [offsets, broken]: number[][] = [[], []];
  // Few blocks hold anything that needs quotes, and one search of a block is quicker than one of each line.
  const parse = NEEDS_QUOTES.test(text) ? parseJson : JSON.parse;
  const lines = /\S/.test(text) ? text.split('\n') : [];
  for (let line = 0; line < lines.length && broken.length < MOST_BROKEN; line++) {
    if (lines[line].trim() === '') continue;
    const row = parseOrNothing(lines[line], parse);
    if (isTooDeep(row)) return { over: { limit: 'depth' as Limit, line } };
    if (isStruct(row)) offsets[rows.push(row) - 1] = line;
    else broken.push(line);
  }
  const breaks = lines.length > 0 ? lines.length - 1 : countBreaks(text);
  return { run: toRun(rows), offsets: unevenLines(new Int32Array(offsets)), broken, breaks };
}

async function* lineRuns(source: Bytes, settings: ReadSettings) {
  async function* blocks() {
    for await (const { bytes, fraction } of textBlocks(source, linesEnd)) yield { input: bytes, fraction };
  }
  const broken: Place[] = [];
  let firstLine = 1;
  for await (const [{ fraction }, parsed] of inOrder(
    blocks(),
    parseLines,
    textSharing({ lines: true }, source),
    settings,
  )) {
    if (parsed.over) throw overLimitAt(parsed.over.limit, source.name, firstLine + parsed.over.line);
    for (const line of parsed.broken.slice(0, MOST_BROKEN - broken.length))
      broken.push({ file: source.name, line: firstLine + line, text: 'this is not a JSON object' });
    if (broken.length === MOST_BROKEN) break;
    if (parsed.run.rows > 0) yield { run: parsed.run, fraction, lineOf: lineFinder(firstLine, parsed.offsets) };
    firstLine += parsed.breaks;
  }
  if (broken.length > 0) throw brokenRows(broken.slice(0, 20), broken.length, 'Put one whole object on each line.');
}

/** Any line may bring a new column, so all are read on opening. A stream then reads them again, and keeps none. */
async function openLines(source: Bytes, settings: ReadSettings): Promise<ColumnSource> {
  const columns = new Set<string>();
  const kept: Run[] = [];
  const lines: { first: number; lineOf: (row: number) => number }[] = [];
  let rows = 0;
  for await (const { run, fraction, lineOf } of lineRuns(source, settings)) {
    if (rows === 0 && run.rows / fraction > 0.8 * limitOf('rows')) await checkLineCount(source);
    lines.push({ first: rows, lineOf });
    for (const key of run.columns.keys()) columns.add(key);
    checkLimit('rows', (rows += run.rows), source.name);
    checkLimit('columns', columns.size, source.name);
    if (!settings.streaming) kept.push(run);
    settings.progress({ stage: `Reading ${source.name}`, fraction });
  }
  async function* again() {
    for await (const { run } of lineRuns(source, settings)) yield run;
  }
  function locate(row: number) {
    const { first, lineOf } = lines.findLast((block) => block.first <= row)!;
    return { line: lineOf(row - first) };
  }
  return { ...sourceOf([...columns], rows, settings.streaming ? again : () => kept), locate };
}

/** The rows of a list of objects, of pandas' other orients, or of an object of columns. */
function rowsOf(value: unknown): unknown[] | undefined {
  if (!isStruct(value)) return Array.isArray(value) ? value : undefined;
  const { columns, data } = value;
  if (Array.isArray(columns) && Array.isArray(data)) {
    const fits = (cells: unknown): cells is unknown[] => Array.isArray(cells) && cells.length === columns.length;
    return data.map((cells) => fits(cells) && Object.fromEntries(columns.map((name, k) => [String(name), cells[k]])));
  }
  const entries = Object.entries(value);
  const lists = entries.filter(([, inner]) => Array.isArray(inner));
  if (lists.length === 1 && isStruct((lists[0][1] as unknown[])[0])) return lists[0][1] as unknown[];
  if (entries.length === 0 || !entries.every(([, inner]) => typeof inner === 'object' && inner !== null))
    return undefined;
  const inners = entries.map(([, inner]) => inner as Row);
  const keys = Object.keys(inners[0]);
  const numbered = (names: string[]) => names.every((name) => /^\d+$/.test(name));
  if (!numbered(keys) && (numbered(Object.keys(value)) || entries.length > keys.length)) return inners;
  if (inners.some((inner) => Object.keys(inner).length !== keys.length)) return undefined;
  return keys.map((key) => Object.fromEntries(entries.map(([name], field) => [name, inners[field][key]])));
}

async function checkLength(source: Bytes): Promise<void> {
  let size = 0;
  for await (const { bytes } of textPieces(source)) checkLimit('json', (size += bytes.length), source.name);
}

async function openDocument(source: Bytes): Promise<ColumnSource> {
  const { name } = source;
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const { bytes, fraction } of textPieces(source)) {
    // Measuring is several times quicker than keeping.
    if (pieces.length === 8 && size / fraction > limitOf('json')) await checkLength(source);
    checkLimit('json', (size += bytes.length), name);
    pieces.push(bytes);
  }
  const parsed = parseJson(decode(Buffer.concat(pieces)));
  if (isTooDeep(parsed)) throw overLimit('depth', name);
  if (isStruct(parsed) && 'fairset' in parsed && 'tables' in parsed) {
    throw new InputError(
      'unknown-format',
      `${name} is a saved report, not data. Read it with fairset export, or name the file that it was made from.`,
    );
  }
  const rows = rowsOf(parsed);
  if (!rows?.every(isStruct)) {
    const remedy =
      'Save a list with one object for each row, or an object with one list for each column, all of one length.';
    throw new InputError('unknown-format', `${name} is JSON, but not a table. ${remedy}`);
  }
  const run = toRun(rows);
  return sourceOf([...run.columns.keys()], run.rows, () => [run]);
}

/** Lines, if the first of several is a whole object, or if the file is `namedLines` and does not open a list. */
export function openJson(
  source: Bytes,
  head: Buffer,
  namedLines: boolean,
  settings: ReadSettings,
): Promise<ColumnSource> {
  const [first, second] = head
    .toString()
    .trim()
    .split(/[\r\n]+/, 2);
  const lines = namedLines ? !first.startsWith('[') : second !== undefined && isStruct(parseOrNothing(first));
  return lines ? openLines(source, settings) : openDocument(source);
}
