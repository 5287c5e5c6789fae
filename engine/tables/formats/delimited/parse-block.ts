// One block of delimited text to typed columns. Any thread can do it.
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
  for (const cell of cells) if (cell.trim() !== '') return false;
  return true;
}

function rowCollector(plan: Plan, capacity: number, lines: Int32Array) {
  const { decimalMark, columns, derived, text = [], numbers = [], matrix = [], list } = plan;
  const nameOf = (field: number) => columns[field] ?? derived[field - columns.length].name;
  const faults = noFaults();
  const coders = text.map(() => new LevelCoder());
  const codes = text.map(() => new Int32Array(capacity));
  const singles = numbers.map(() => new Float64Array(capacity));
  const width = plan.listLength ?? matrix.length;
  const values = new Float64Array(capacity * width);
  const rowLines = new Int32Array(capacity);
  let row = 0;
  const numberAt = (cells: string[], field: number) =>
    parseNumber(cells[field], decimalMark) ?? notANumber(faults, row, nameOf(field), cells[field]);
  const withDerived = (cells: string[]) => [
    ...cells.slice(0, columns.length),
    ...derived.map(({ source, steps }) => textOf(valueAt(cells[source], steps))),
  ];

  function add(own: string[], record: number): void {
    if (isEmptyRow(own)) return;
    const cells = derived.length === 0 ? own : withDerived(own);
    for (let k = 0; k < text.length; k++) codes[k][row] = coders[k].code(cells[text[k]]);
    for (let k = 0; k < numbers.length; k++) singles[k][row] = numberAt(cells, numbers[k]);
    if (list !== undefined) putList({ values, rows: capacity, columns: width }, row, cells[list], nameOf(list), faults);
    else for (let k = 0; k < width; k++) values[row * width + k] = numberAt(cells, matrix[k]);
    rowLines[row++] = lines[record];
  }

  const finish = (): ParsedBlock => ({
    rows: row,
    text: coders.map(({ levels }, k) => ({ codes: codes[k].subarray(0, row), levels })),
    numbers: singles.map((column) => column.subarray(0, row)),
    matrix: width > 0 ? { values: values.subarray(0, row * width), rows: row, columns: width } : undefined,
    faults,
    lines: lines[lines.length - 1],
    rowLines: unevenLines(rowLines.subarray(0, row)),
    broken: noFaults(),
  });
  return { add, finish };
}

export function parseBlock(bytes: Uint8Array, plan: Plan): ParsedBlock {
  const { delimiter, columns, decimalMark } = plan;
  const noRows = (lines: number) => rowCollector(plan, 0, Int32Array.of(lines)).finish();
  if (bytes.length > limitOf('row')) return { ...noRows(0), tooLong: { limit: 'row', line: 0 } };
  const text = decode(bytes);
  const filled = filledTest(delimiter);
  if (!filled.test(text)) return noRows(countBreaks(text));

  const records = findRecords(text, delimiter);
  const { ends, strayQuote, spanning } = records;
  const lines = recordLines(text, records);
  const closed = ends.at(-1) === text.length - 1;
  const swallowing = new Set(
    [...spanning].filter((record) =>
      swallowsRows(recordAt(text, ends, record), delimiter, columns.length, decimalMark),
    ),
  );
  // Every row takes a character a column, which bounds the memory that a block of short lines can claim.
  const capacity = Math.min(ends.length, Math.ceil(text.length / columns.length));
  let rows = rowCollector(plan, capacity, lines);
  const plain = strayQuote === undefined && closed && swallowing.size === 0 && text.length <= limitOf('cell');
  if (plain && parseEvenRecords(text, ends, delimiter, columns.length, rows.add)) return rows.finish();

  rows = rowCollector(plan, capacity, lines);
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
      return { ...rows.finish(), tooLong: { limit: 'cell', line: lines[record] } };
    } else if (cells.length >= columns.length && isEmptyRow(cells.slice(columns.length))) rows.add(cells, record);
    else if (!isEmptyRow(cells)) refuse(record, `${plural(cells.length, 'cell')} under a header of ${columns.length}`);
  }
  if (!closed) refuse(ends.length, 'a quote is never closed');
  return { ...rows.finish(), broken };
}
