// CSV, TSV and their kin.
import { InputError, type Place } from '../../core/problem.js';
import { count } from '../../core/words.js';
import type { Bytes } from '../bytes.js';
import { ChunkJoiner, listLength } from '../chunks.js';
import { errorAt } from '../faults.js';
import { titleFindings } from '../header.js';
import { emptyTable, type Reader } from '../keep.js';
import { checkSize, limitOf, overLimit } from '../limits.js';
import type { ColumnRequest, ReadSettings } from '../table.js';
import type { Layout } from './layout.js';
import { numberedRecords, type Plan } from './parse-block.js';
import { parseBlocks } from './parsers.js';
import { countBreaks, findRecords, startOf } from './records.js';
import { decode, textBlocks } from './stream.js';

const BROKEN_REMEDY =
  'Give every row one cell for each column, put quotes round a cell that holds the delimiter, and double a quote inside it.';

export function delimitedReader(source: Bytes, layout: Layout, settings: ReadSettings): Reader {
  const { name } = source;
  const { delimiter, newline, columns, decimalMark, sample } = layout;
  const fields = new Map(columns.map((column, field) => [column, field]));
  const fieldOf = (column: string) => fields.get(column)!;
  /** Each block's first row, as of the last read. */
  let firstRows: number[] = [];
  let headerLines = 0;

  async function* bodyBlocks() {
    let skip = layout.headerRecords;
    headerLines = 0;
    for await (const { bytes, fraction } of textBlocks(source, layout)) {
      let start = 0;
      if (skip > 0) {
        const text = bytes.toString('latin1');
        const { ends } = findRecords(text, delimiter, newline);
        start = startOf(ends, Math.min(skip, ends.length));
        skip -= ends.length;
        headerLines += countBreaks(text.slice(0, start), newline);
      }
      if (start < bytes.length) yield { bytes: bytes.subarray(start), fraction };
    }
  }

  // Lines are counted only when a message needs one, by going through the file again.
  let cursor: { blocks: ReturnType<typeof bodyBlocks>; index: number; text: string; lines: number } | undefined;
  async function blockAt(index: number) {
    if (!cursor || cursor.index > index) cursor = { blocks: bodyBlocks(), index: -1, text: '', lines: 0 };
    for (; cursor.index < index; cursor.index++) {
      const next = await cursor.blocks.next();
      cursor.lines += countBreaks(cursor.text);
      cursor.text = next.done ? '' : decode(next.value.bytes);
    }
    return { text: cursor.text, firstLine: headerLines + cursor.lines + 1 };
  }

  async function place(row: number, column: string | undefined, text: string): Promise<Place> {
    const index = firstRows.findLastIndex((first) => first <= row);
    const block = await blockAt(index);
    let [before, line] = [row - firstRows[index], block.firstLine];
    for (const record of numberedRecords(block.text, delimiter)) {
      line = block.firstLine + record.line;
      if (before-- === 0) break;
    }
    return {
      file: name,
      row: row + 1,
      line,
      ...(column !== undefined && { field: fieldOf(column) + 1, column }),
      text,
    };
  }

  function planOf({ text = [], numbers = [], matrix, list }: ColumnRequest): Plan {
    const cells = (column: string) => sample.map((row) => row[fieldOf(column)]);
    return {
      ...{ delimiter, decimalMark, columns },
      text: text.map(fieldOf),
      numbers: numbers.map(fieldOf),
      matrix: matrix?.map(fieldOf),
      list: list === undefined ? undefined : { field: fieldOf(list), length: listLength(cells(list)) },
    };
  }

  /** Counting records is many times quicker than parsing them, so a file that looks too large is counted first. */
  async function checkRecordCount(matrixColumns: number) {
    let records = 0;
    for await (const { bytes } of bodyBlocks()) {
      const { ends } = findRecords(bytes.toString('latin1'), delimiter, newline);
      for (let k = 0; k < ends.length; k++) if (ends[k] - startOf(ends, k) > columns.length) records++;
      checkSize(name, records, matrixColumns);
    }
  }

  async function read(request: ColumnRequest) {
    const plan = planOf(request);
    const joiner = new ChunkJoiner(name, request);
    const starts: number[] = [];
    const broken = { count: 0, places: [] as Place[] };
    let expectedRows = 0;
    for await (const { parsed, fraction } of parseBlocks(bodyBlocks(), plan, source.size, settings)) {
      const index = starts.push(joiner.rows) - 1;
      const lineOf = async (line: number) => (await blockAt(index)).firstLine + line;
      if (parsed.longCell !== undefined) {
        const line = await lineOf(parsed.longCell);
        const { code, message } = overLimit('cell', `${name}, line ${count(line)},`).problem;
        throw new InputError(code, message, { places: [{ file: name, line, text: 'this cell is too long' }] });
      }
      broken.count += parsed.broken.count;
      for (const { row, text } of broken.places.length === 0 ? parsed.broken.first : []) {
        broken.places.push({ file: name, line: await lineOf(row), text });
      }
      if (index === 0) {
        const width = parsed.matrix?.columns ?? 0;
        const mostRows = Math.floor(Math.min(limitOf('rows'), limitOf('matrix') / width));
        if (parsed.rows / fraction > 0.8 * mostRows) await checkRecordCount(width);
        expectedRows = Math.min(Math.ceil((1.5 * parsed.rows) / fraction), mostRows);
      }
      joiner.add(parsed, expectedRows);
      settings.progress({ stage: `Reading ${name}`, fraction });
    }
    if (broken.count > 0) throw errorAt('broken-row', broken.places, broken.count, BROKEN_REMEDY);
    if (joiner.rows === 0) throw emptyTable(name);
    firstRows = starts;
    return joiner.finish();
  }

  const findings = titleFindings(name, layout.titles);
  return { name, columns, sample, decimalMark, findings, read, place, sha256: source.sha256 };
}
