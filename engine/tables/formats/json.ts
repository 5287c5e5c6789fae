// JSON in the shapes that data frames save, and JSON Lines.
import { InputError } from '../../core/problem.js';
import type { Bytes } from '../bytes.js';
import { addFault, errorAt, noFaults } from '../faults.js';
import { checkLimit } from '../limits.js';
import type { ReadSettings } from '../table.js';
import { decode, textBlocks, textPieces } from '../text/stream.js';
import type { ColumnSource } from './columnar.js';

type Row = Record<string, unknown>;

/** Node's longest string is a little longer. */
const LONGEST_JSON = 500 * 2 ** 20;
const PYTHON_NUMBER = /"(?:[^"\\]|\\.)*"|(NaN|-?Infinity)/g;

const isRow = (value: unknown): value is Row => typeof value === 'object' && value !== null && !Array.isArray(value);

/** Python writes NaN and Infinity bare, which JSON does not allow. */
function parseJson(text: string): unknown {
  const quote = (token: string, bare?: string) => (bare ? (bare === 'NaN' ? 'null' : `"${bare}"`) : token);
  return JSON.parse(/NaN|Infinity/.test(text) ? text.replace(PYTHON_NUMBER, quote) : text);
}

/** Gathers rows, a run at a time, into columns. A key that a row lacks is a blank cell. */
class RowGatherer {
  readonly #fields = new Map<string, number>();
  readonly #runs: { rows: number; columns: ArrayLike<unknown>[] }[] = [];
  #rows = 0;

  constructor(private readonly file: string) {}

  add(rows: Row[]): void {
    checkLimit('rows', (this.#rows += rows.length), this.file);
    const columns: unknown[][] = [];
    rows.forEach((row, index) => {
      for (const key in row) {
        const field = this.#fields.get(key) ?? this.#fields.set(key, this.#fields.size).size - 1;
        (columns[field] ??= [])[index] = row[key];
      }
    });
    checkLimit('columns', this.#fields.size, this.file);
    const compact = (cells: unknown[]) => {
      cells.length = rows.length;
      return cells.findIndex((cell) => typeof cell !== 'number') < 0 ? new Float64Array(cells as number[]) : cells;
    };
    this.#runs.push({ rows: rows.length, columns: columns.map(compact) });
  }

  finish(): ColumnSource {
    return {
      columns: [...this.#fields.keys()],
      rows: this.#rows,
      batches: (fields) =>
        this.#runs.map(({ rows, columns }) => fields.map((field) => columns[field] ?? new Array(rows))),
    };
  }
}

async function openLines(source: Bytes, settings: ReadSettings): Promise<ColumnSource> {
  const gatherer = new RowGatherer(source.name);
  const faults = noFaults();
  const lines: number[] = [];
  let line = 0;
  for await (const { bytes, fraction } of textBlocks(source, { delimiter: '', newline: '\n' })) {
    const rows: Row[] = [];
    for (const text of decode(bytes).split('\n').slice(0, -1)) {
      line++;
      if (text.trim() === '') continue;
      const row = parseOrNothing(text);
      if (isRow(row)) {
        rows.push(row);
        lines.push(line);
      } else addFault(faults, line, undefined, 'this is not a JSON object');
    }
    gatherer.add(rows);
    settings.progress({ stage: `Reading ${source.name}`, fraction });
  }
  if (faults.count > 0) {
    const places = faults.first.map(({ row, text }) => ({ file: source.name, line: row, text }));
    throw errorAt('broken-row', places, faults.count, 'Put one whole object on each line.');
  }
  return { ...gatherer.finish(), locate: (row) => ({ line: lines[row] }) };
}

function parseOrNothing(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** The rows of a list of objects, of pandas' other orients, or of an object of columns. */
function rowsOf(value: unknown): unknown[] | undefined {
  if (!isRow(value)) return Array.isArray(value) ? value : undefined;
  const { columns, data } = value;
  if (Array.isArray(columns) && Array.isArray(data)) {
    const fits = (cells: unknown): cells is unknown[] => Array.isArray(cells) && cells.length === columns.length;
    return data.map((cells) => fits(cells) && Object.fromEntries(columns.map((name, k) => [String(name), cells[k]])));
  }
  const entries = Object.entries(value);
  const lists = entries.filter(([, inner]) => Array.isArray(inner));
  if (lists.length === 1 && isRow((lists[0][1] as unknown[])[0])) return lists[0][1] as unknown[];
  if (entries.length === 0 || !entries.every(([, inner]) => typeof inner === 'object' && inner !== null))
    return undefined;
  const inners = entries.map(([, inner]) => inner as Row);
  const keys = Object.keys(inners[0]);
  const numbered = (names: string[]) => names.every((name) => /^\d+$/.test(name));
  if (!numbered(keys) && (numbered(Object.keys(value)) || entries.length > keys.length)) return inners;
  if (inners.some((inner) => Object.keys(inner).length !== keys.length)) return undefined;
  return keys.map((key) => Object.fromEntries(entries.map(([name], field) => [name, inners[field][key]])));
}

async function openDocument(source: Bytes): Promise<ColumnSource> {
  const { name } = source;
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const { bytes } of textPieces(source)) {
    if ((size += bytes.length) > LONGEST_JSON) {
      throw new InputError(
        'limit-json',
        `${name} is over 500 MB, the limit for JSON. Save it as JSON Lines or Parquet.`,
      );
    }
    pieces.push(bytes);
  }
  const parsed = parseJson(decode(Buffer.concat(pieces)));
  if (isRow(parsed) && 'fairset' in parsed && 'tables' in parsed) {
    throw new InputError(
      'unknown-format',
      `${name} is a saved report, not data. Read it with fairset export, or name the file that it was made from.`,
    );
  }
  const rows = rowsOf(parsed);
  if (!rows?.every(isRow)) {
    const remedy =
      'Save a list with one object for each row, or an object with one list for each column, all of one length.';
    throw new InputError('unknown-format', `${name} is JSON, but not a table. ${remedy}`);
  }
  const gatherer = new RowGatherer(name);
  gatherer.add(rows);
  return gatherer.finish();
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
  const lines = namedLines ? !first.startsWith('[') : second !== undefined && isRow(parseOrNothing(first));
  return lines ? openLines(source, settings) : openDocument(source);
}
