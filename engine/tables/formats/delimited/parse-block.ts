// One block of delimited text to typed columns. Any thread can do it.
import type { Categorical } from '../../../core/columns.js';
import { count, plural } from '../../../core/words.js';
import { parseNumber, textOf } from '../../cells.js';
import { type Chunk, notANumber, putList } from '../../chunks.js';
import { addFault, type Faults, MOST_BROKEN, noFaults } from '../../faults.js';
import { LevelCoder } from '../../levels.js';
import { type Limit, limitOf } from '../../limits.js';
import { type Field, valueAt } from '../../nested.js';
import type { ColumnRequest, DecimalMark } from '../../table.js';
import { countBreaks, decode, unevenLines } from '../../text.js';
import {
  filledTest,
  findRecords,
  parseEvenRecords,
  recordAt,
  recordLines,
  splitRecord,
  swallowsRows,
} from './records.js';

/** What to take from each row. Positions past the file's own `columns` are those of `derived`. */
export interface Plan extends ColumnRequest<number> {
  delimiter: string;
  decimalMark: DecimalMark;
  columns: string[];
  derived: Field[];
  listLength?: number;
}

/** Lines count from 0, within the block. */
export interface ParsedBlock extends Chunk {
  lines: number;
  rowLines?: Int32Array;
  /** Records that are not rows of this table. Here `row` is the line. */
  broken: Faults;
  tooLong?: { limit: Limit; line: number };
}

function isEmptyRow(cells: string[]): boolean {
  for (let k = 0; k < cells.length; k++) if (cells[k].trim() !== '') return false;
  return true;
}

function codeColumn(rows: string[][], field: number): Categorical {
  const [coder, codes] = [new LevelCoder(), new Int32Array(rows.length)];
  for (let row = 0; row < codes.length; row++) codes[row] = coder.code(rows[row][field]);
  return { codes, levels: coder.levels };
}

/** Puts a row's numbers in `into`, from `start` on. False if one of its cells is no number. */
function putRow(cells: string[], fields: readonly number[], mark: DecimalMark, into: Float64Array, start: number) {
  let allNumbers = true;
  for (let k = 0; k < fields.length; k++) {
    const value = parseNumber(cells[fields[k]], mark);
    if (value === undefined) allNumbers = false;
    into[start + k] = value ?? NaN;
  }
  return allNumbers;
}

/** The rows that are not empty, and the line of each. `records` has the cells of each record that is a row. */
function filledRows(records: (string[] | undefined)[], lines: Int32Array) {
  const rows: string[][] = [];
  const rowLines = new Int32Array(records.length);
  for (let record = 0; record < records.length; record++) {
    const cells = records[record];
    if (cells && !isEmptyRow(cells)) rowLines[rows.push(cells) - 1] = lines[record];
  }
  return { own: rows, rowLines: rowLines.subarray(0, rows.length) };
}

function toColumns(records: (string[] | undefined)[], lines: Int32Array, plan: Plan): ParsedBlock {
  const { own, rowLines } = filledRows(records, lines);
  const { decimalMark, columns, derived, text = [], numbers = [], matrix = [], list } = plan;
  const nameOf = (field: number) => columns[field] ?? derived[field - columns.length].name;
  const withDerived = (cells: string[]) => [
    ...cells.slice(0, columns.length),
    ...derived.map(({ source, steps }) => textOf(valueAt(cells[source], steps))),
  ];
  const rows = derived.length === 0 ? own : own.map(withDerived);
  const flawed = new Set<number>();
  const numbersOf = (fields: readonly number[]) => {
    const values = new Float64Array(rows.length * fields.length);
    for (let row = 0; row < rows.length; row++)
      if (!putRow(rows[row], fields, decimalMark, values, row * fields.length)) flawed.add(row);
    return values;
  };
  const singles = numbers.map((field) => numbersOf([field]));
  const width = plan.listLength ?? matrix.length;
  const values = list === undefined ? numbersOf(matrix) : new Float64Array(rows.length * width);
  const table = { values, rows: rows.length, columns: width };

  // Faults are listed row by row, as a person would come upon them.
  const faults = noFaults();
  for (const row of list === undefined ? [...flawed].sort((a, b) => a - b) : rows.keys()) {
    for (const field of flawed.has(row) ? [...numbers, ...matrix] : [])
      if (parseNumber(rows[row][field], decimalMark) === undefined)
        notANumber(faults, row, nameOf(field), rows[row][field]);
    if (list !== undefined) putList(table, row, rows[row][list], nameOf(list), faults);
  }
  return {
    rows: rows.length,
    text: text.map((field) => codeColumn(rows, field)),
    numbers: singles,
    matrix: width > 0 ? table : undefined,
    faults,
    lines: lines[lines.length - 1],
    rowLines: unevenLines(rowLines),
    broken: noFaults(),
  };
}

export function parseBlock(bytes: Uint8Array, plan: Plan): ParsedBlock {
  const { delimiter, columns, decimalMark } = plan;
  const noRows = (lines: number) => toColumns([], Int32Array.of(lines), plan);
  if (bytes.length > limitOf('row')) return { ...noRows(0), tooLong: { limit: 'row', line: 0 } };
  const text = decode(bytes);
  const filled = filledTest(delimiter);
  if (!filled.test(text)) return noRows(countBreaks(text));

  const records = findRecords(text, delimiter);
  const { ends, strayQuote, spanning } = records;
  const lines = recordLines(records);
  const closed = ends.at(-1) === text.length - 1;
  const swallowing = new Set(
    [...spanning.keys()].filter((record) =>
      swallowsRows(recordAt(text, ends, record), delimiter, columns.length, decimalMark),
    ),
  );
  const plain = strayQuote === undefined && closed && swallowing.size === 0 && text.length <= limitOf('cell');
  const even = plain && parseEvenRecords(text, ends, delimiter, columns.length);
  if (even) return toColumns(even, lines, plan);

  const rows = new Array<string[] | undefined>(ends.length);
  const broken = noFaults();
  const refuse = (record: number, flaw: string) => addFault(broken, lines[record], undefined, flaw);
  for (let record = 0; record < ends.length && broken.count < MOST_BROKEN; record++) {
    const line = recordAt(text, ends, record);
    const within = lines[record + 1] - lines[record] - 1;
    const cells = filled.test(line) ? splitRecord(line, delimiter) : [];
    if (swallowing.has(record)) {
      refuse(record, `a stray quote takes the next ${within === 1 ? 'line' : `${count(within)} lines`} into one cell`);
    } else if (record === strayQuote) refuse(record, 'text follows a closing quote');
    else if (cells.some((cell) => cell.length > limitOf('cell'))) {
      return { ...toColumns(rows, lines, plan), tooLong: { limit: 'cell', line: lines[record] } };
    } else if (cells.length >= columns.length && isEmptyRow(cells.slice(columns.length))) rows[record] = cells;
    else if (!isEmptyRow(cells)) refuse(record, `${plural(cells.length, 'cell')} under a header of ${columns.length}`);
  }
  if (!closed) refuse(ends.length, 'a quote is never closed');
  return { ...toColumns(rows, lines, plan), broken };
}
