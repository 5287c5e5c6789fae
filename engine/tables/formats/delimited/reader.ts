// CSV, TSV and their kin.
import type { Place } from '../../../core/problem.js';
import type { Bytes } from '../../bytes.js';
import { listLength } from '../../chunks.js';
import { brokenRows, MOST_BROKEN } from '../../faults.js';
import { titleFindings } from '../../header.js';
import { checkSize, limitOf, overLimitAt } from '../../limits.js';
import { findFields, valueAt } from '../../nested.js';
import { emptyTable, type Locate, mapColumns, type ReadChunk, type Reader, SAMPLE_ROWS } from '../../reader.js';
import type { ColumnRequest, ReadSettings } from '../../table.js';
import { countBreaks, lineFinder, textBlocks } from '../../text.js';
import { inOrder, textSharing } from '../../threads.js';
import type { Plan } from './columns.js';
import { findLayout } from './layout.js';
import { parseBlock } from './parse-block.js';
import { filledTest, findRecords, recordsEnd, startOf } from './records.js';

const BROKEN_REMEDY =
  'Give every row one cell for each column, put quotes round a cell that holds the delimiter, and double a quote inside it.';

export async function openDelimited(source: Bytes, head: Buffer, settings: ReadSettings): Promise<Reader> {
  const { name } = source;
  const layout = await findLayout(source, head);
  const { delimiter, newline, decimalMark } = layout;
  const { fields, columns, parents, sample } = findFields(layout.columns, layout.sample);
  const sources = new Map(fields.map((field) => [field.name, field.source]));

  /** Each block, with the lines of the header that were left out before it. */
  async function* bodyBlocks() {
    let [skip, headerLines] = [layout.headerRecords, 0];
    for await (const { bytes, fraction } of textBlocks(source, recordsEnd(delimiter, newline))) {
      let start = 0;
      if (skip > 0) {
        const text = bytes.toString('latin1');
        const { ends } = findRecords(text, delimiter, newline);
        start = startOf(ends, Math.min(skip, ends.length));
        skip -= ends.length;
        headerLines += countBreaks(text.slice(0, start), newline);
      }
      if (start < bytes.length) yield { input: bytes.subarray(start), fraction, headerLines };
    }
  }

  function planOf(request: ColumnRequest<number>): Plan {
    const derived: Plan['derived'] = [];
    const positions = mapColumns(request, (position) => {
      const field = fields[position];
      const asWritten = request.verbatim && !field.nested && position !== request.list;
      return field.steps.length === 0 || asWritten ? field.source : layout.columns.length + derived.push(field) - 1;
    });
    const { list } = request;
    const lists = () => layout.sample.map((row) => valueAt(row[fields[list!].source], fields[list!].steps));
    const length = list === undefined ? undefined : listLength(lists());
    return { ...positions, delimiter, decimalMark, columns: layout.columns, derived, listLength: length };
  }

  /** Counting records is many times quicker than parsing them, so a file that looks too large is counted first. */
  async function checkRecordCount(matrixColumns: number) {
    const filled = filledTest(delimiter);
    let records = 0;
    for await (const { input } of bodyBlocks()) {
      const text = input.toString('latin1');
      const { ends } = findRecords(filled.test(text) ? text : '', delimiter, newline);
      for (let k = 0; k < ends.length; k++) if (ends[k] - startOf(ends, k) > layout.columns.length) records++;
      checkSize(name, records, matrixColumns);
    }
  }

  const locator =
    (firstRow: number, lineOf: (row: number) => number): Locate =>
    (row, column) => ({
      ...{ file: name, row: firstRow + row + 1, line: lineOf(row) },
      ...(column !== undefined && { field: sources.get(column)! + 1 }),
    });

  async function* chunks(request: ColumnRequest<number>, how = settings): AsyncGenerator<ReadChunk> {
    const plan = planOf(request);
    const sharing = textSharing({ delimited: plan }, source);
    const blocks = inOrder(bodyBlocks(), (bytes: Uint8Array) => parseBlock(bytes, plan), sharing, how);
    const broken = { count: 0, places: [] as Place[] };
    let [rows, lines, expectedRows] = [0, 0, 0];
    for await (const [{ fraction, headerLines }, parsed] of blocks) {
      const firstLine = headerLines + lines + 1;
      if (parsed.tooLong) throw overLimitAt(parsed.tooLong.limit, name, firstLine + parsed.tooLong.line);
      if (broken.count === 0) {
        broken.places = parsed.broken.first.map(({ row, text }) => ({ file: name, line: firstLine + row, text }));
      }
      if ((broken.count += parsed.broken.count) >= MOST_BROKEN) break;
      if (rows === 0 && parsed.rows > 0) {
        const width = settings.streaming ? 0 : (parsed.matrix?.columns ?? 0);
        const mostRows = Math.floor(Math.min(limitOf('rows'), limitOf('matrix') / width));
        if (parsed.rows / fraction > 0.8 * mostRows) await checkRecordCount(width);
        expectedRows = Math.min(Math.ceil((1.5 * parsed.rows) / fraction), mostRows);
      }
      if (broken.count === 0 && parsed.rows > 0) {
        yield { ...parsed, expectedRows, locate: locator(rows, lineFinder(firstLine, parsed.rowLines)) };
      }
      rows += parsed.rows;
      lines += parsed.lines;
      how.progress({ stage: `Reading ${name}`, fraction });
    }
    if (broken.count > 0) throw brokenRows(broken.places, broken.count, BROKEN_REMEDY);
  }

  // A stray quote among the first rows spoils the sample, and must be named before anything is inferred from that.
  const isOdd = sample.length < SAMPLE_ROWS || layout.sample.some((row) => row.some((cell) => cell.includes('\n')));
  if (sample.length === 0 || (isOdd && head.includes('"'))) {
    let rows = 0;
    for await (const chunk of chunks({}, { ...settings, threads: 1, progress() {} }))
      if ((rows += chunk.rows) > layout.sample.length) break;
    if (rows === 0) throw emptyTable(name);
  }
  const findings = titleFindings(name, layout.titles);
  return { name, columns, parents, sample, decimalMark, findings, chunks, sha256: source.sha256 };
}
