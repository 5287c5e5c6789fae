// One block of delimited text to typed columns. Any thread can do it.
import { count, plural } from '../../../core/words.js';
import type { Chunk } from '../../chunks.js';
import { addFault, type Faults, MOST_BROKEN, noFaults } from '../../faults.js';
import { type Limit, limitOf } from '../../limits.js';
import { countBreaks, decode } from '../../text.js';
import { ColumnFiller, isEmptyRow, type Plan } from './columns.js';
import {
  filledTest,
  findRecords,
  parseEvenRecords,
  recordAt,
  recordLines,
  splitRecord,
  swallowsRows,
} from './records.js';

/** Lines count from 0, within the block. */
export interface ParsedBlock extends Chunk {
  lines: number;
  rowLines?: Int32Array;
  /** Records that are not rows of this table. Here `row` is the line. */
  broken: Faults;
  tooLong?: { limit: Limit; line: number };
}

export function parseBlock(bytes: Uint8Array, plan: Plan): ParsedBlock {
  const { delimiter, columns, decimalMark } = plan;
  const noRows = (lines: number) => ({ ...new ColumnFiller(plan, 0).finish(), lines, broken: noFaults() });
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
  const broken = noFaults();
  // Every row takes a character a column, which bounds the memory that a block of short lines can claim.
  const mostRows = Math.min(ends.length, Math.ceil(text.length / columns.length));
  let filler = new ColumnFiller(plan, mostRows);
  const parsed = () => ({ ...filler.finish(), lines: lines[ends.length], broken });
  const add = (cells: string[], record: number) => filler.add(cells, lines[record]);
  const plain = strayQuote === undefined && closed && swallowing.size === 0 && text.length <= limitOf('cell');
  if (plain && parseEvenRecords(text, ends, delimiter, columns.length, add)) return parsed();

  // What an uneven block has put in so far cannot be trusted.
  filler = new ColumnFiller(plan, mostRows);
  const refuse = (record: number, flaw: string) => addFault(broken, lines[record], undefined, flaw);
  for (let record = 0; record < ends.length && broken.count < MOST_BROKEN; record++) {
    const line = recordAt(text, ends, record);
    const within = lines[record + 1] - lines[record] - 1;
    const cells = filled.test(line) ? splitRecord(line, delimiter) : [];
    if (swallowing.has(record)) {
      refuse(record, `a stray quote takes the next ${within === 1 ? 'line' : `${count(within)} lines`} into one cell`);
    } else if (record === strayQuote) refuse(record, 'text follows a closing quote');
    else if (cells.some((cell) => cell.length > limitOf('cell'))) {
      return { ...parsed(), tooLong: { limit: 'cell', line: lines[record] } };
    } else if (cells.length >= columns.length && isEmptyRow(cells.slice(columns.length))) add(cells, record);
    else if (!isEmptyRow(cells)) refuse(record, `${plural(cells.length, 'cell')} under a header of ${columns.length}`);
  }
  if (!closed) refuse(ends.length, 'a quote is never closed');
  return parsed();
}
