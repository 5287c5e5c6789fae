// One block of delimited text to typed columns. Any thread can do it.
import { plural } from '../../core/words.js';
import { parseNumber } from '../cells.js';
import { type Chunk, notANumber, putList } from '../chunks.js';
import { addFault, type Faults, noFaults } from '../faults.js';
import { LevelCoder } from '../levels.js';
import { limitOf } from '../limits.js';
import type { DecimalMark } from '../table.js';
import { countBreaks, findRecords, parseEvenRecords, recordAt, splitRecord, startOf } from './records.js';
import { decode } from './stream.js';

/** What to take from each row. Columns are given by position. */
export interface Plan {
  delimiter: string;
  decimalMark: DecimalMark;
  columns: string[];
  text: number[];
  numbers: number[];
  matrix?: number[];
  list?: { field: number; length: number };
}

export interface ParsedBlock extends Chunk {
  /** Records that are not rows of this table. Here `row` is the line within the block, from 0. */
  broken: Faults;
  /** The line, within the block, of a cell that is over the limit. */
  longCell?: number;
}

function isEmptyRow(cells: string[]): boolean {
  for (const cell of cells) if (cell.trim() !== '') return false;
  return true;
}

function rowCollector({ decimalMark, columns, text, numbers, matrix = [], list }: Plan, capacity: number) {
  const faults = noFaults();
  const coders = text.map(() => new LevelCoder());
  const codes = text.map(() => new Int32Array(capacity));
  const singles = numbers.map(() => new Float64Array(capacity));
  const width = list?.length ?? matrix.length;
  const values = new Float64Array(capacity * width);
  let row = 0;
  const numberAt = (cells: string[], field: number) =>
    parseNumber(cells[field], decimalMark) ?? notANumber(faults, row, columns[field], cells[field]);

  function add(cells: string[]): void {
    if (isEmptyRow(cells)) return;
    for (let k = 0; k < text.length; k++) codes[k][row] = coders[k].code(cells[text[k]]);
    for (let k = 0; k < numbers.length; k++) singles[k][row] = numberAt(cells, numbers[k]);
    if (list) putList({ values, rows: capacity, columns: width }, row, cells[list.field], columns[list.field], faults);
    else for (let k = 0; k < width; k++) values[row * width + k] = numberAt(cells, matrix[k]);
    row++;
  }

  const finish = (): Chunk => ({
    rows: row,
    text: coders.map(({ levels }, k) => ({ codes: codes[k].subarray(0, row), levels })),
    numbers: singles.map((column) => column.subarray(0, row)),
    matrix: width > 0 ? { values: values.subarray(0, row * width), rows: row, columns: width } : undefined,
    faults,
  });
  return { add, finish };
}

/** Each record that is not empty, with the line of the block on which it starts. */
export function* numberedRecords(text: string, delimiter: string) {
  const { ends, strayQuote } = findRecords(text, delimiter);
  let line = 0;
  for (let index = 0; index < ends.length; index++) {
    const record = recordAt(text, ends, index);
    const cells = splitRecord(record, delimiter);
    if (index === strayQuote) yield { line, cells, flaw: 'text follows a closing quote' };
    else if (!isEmptyRow(cells)) yield { line, cells };
    line += 1 + countBreaks(record);
  }
  const rest = text.slice(startOf(ends, ends.length));
  if (rest !== '') yield { line, cells: [rest], flaw: 'a quote is never closed' };
}

export function parseBlock(bytes: Uint8Array, plan: Plan): ParsedBlock {
  const { delimiter, columns } = plan;
  const text = decode(bytes);
  const { ends, strayQuote } = findRecords(text, delimiter);
  // Every row takes a character a column, which bounds the memory that a block of short lines can claim.
  const capacity = Math.min(ends.length, Math.ceil(text.length / columns.length));
  const broken = noFaults();
  let rows = rowCollector(plan, capacity);
  const plain = strayQuote === undefined && ends.at(-1) === text.length - 1 && text.length <= limitOf('cell');
  if (plain && parseEvenRecords(text, ends, delimiter, columns.length, rows.add)) return { ...rows.finish(), broken };

  rows = rowCollector(plan, capacity);
  for (const { line, cells, flaw } of numberedRecords(text, delimiter)) {
    if (cells.some((cell) => cell.length > limitOf('cell'))) return { ...rows.finish(), broken, longCell: line };
    const fits = cells.length >= columns.length && isEmptyRow(cells.slice(columns.length));
    if (fits && !flaw) rows.add(cells);
    else
      addFault(broken, line, undefined, flaw ?? `${plural(cells.length, 'cell')} under a header of ${columns.length}`);
  }
  return { ...rows.finish(), broken };
}
