// What every format supplies, and the two ways to use it: as one table, or as a stream of batches.
import type { Categorical } from '../core/columns.js';
import { InputError, type Place } from '../core/problem.js';
import { listOf, quoted } from '../core/words.js';
import { type Chunk, ChunkJoiner } from './chunks.js';
import { columnList, keepColumns, namesIn, refuseNonNumbers } from './keep.js';
import { checkLimit } from './limits.js';
import type { ColumnRequest, Table, TableFacts } from './table.js';

export const SAMPLE_ROWS = 300;

/** Where a row of a chunk is in its file. It outlives the chunk, so it must not hold the chunk's columns. */
export type Locate = (row: number, column?: string) => Omit<Place, 'text'>;

export interface ReadChunk extends Chunk {
  locate: Locate;
  /** A guess at the rows of the whole table, so that room is made once. */
  expectedRows: number;
}

export interface Reader extends TableFacts {
  /** Goes through the file again at each call. */
  chunks(request: ColumnRequest<number>): AsyncIterable<ReadChunk>;
  sha256: () => Promise<string>;
}

export const emptyTable = (name: string) =>
  new InputError('empty-file', `${name} has no rows. It needs a header, and under it a row for each case.`);

export const mapColumns = <From, To>(request: ColumnRequest<From>, to: (column: From) => To): ColumnRequest<To> => ({
  text: request.text?.map(to),
  numbers: request.numbers?.map(to),
  matrix: request.matrix?.map(to),
  list: request.list === undefined ? undefined : to(request.list),
  verbatim: request.verbatim,
});

function positionsOf({ columns }: TableFacts): Map<string, number[]> {
  const positions = new Map<string, number[]>();
  columns.forEach((name, position) => positions.set(name, [...(positions.get(name) ?? []), position]));
  return positions;
}

/** A column that is there twice, with the same cells, is listed once. */
export function factsOf(reader: Reader): TableFacts {
  const { name, columns, sample, findings, decimalMark, classes, parents, types } = reader;
  const positions = positionsOf(reader);
  const isCopy = (position: number) => {
    const [first] = positions.get(columns[position])!;
    return first < position && sample.every((row) => row[position] === row[first]);
  };
  const keep = (row: readonly string[]) => row.filter((_, position) => !copies.has(position));
  const copies = new Set([...columns.keys()].filter(isCopy));
  const distinct = copies.size === 0 ? { columns, sample } : { columns: keep(columns), sample: sample.map(keep) };
  return { name, findings, decimalMark, classes, parents, types, ...distinct };
}

const areSame = (a: Categorical, b: Categorical) =>
  a.codes.every((code, row) => a.levels[code] === b.levels[b.codes[row]]);

/** The reader's chunks for columns given by name. */
export async function* chunksOf(reader: Reader, request: ColumnRequest): AsyncGenerator<ReadChunk> {
  checkLimit('classes', request.matrix?.length ?? 0, reader.name);
  const positions = positionsOf(reader);
  const unknown = namesIn(request).filter((name) => !positions.has(name));
  if (unknown.length > 0) {
    const found = `${reader.name} has no column ${listOf(unknown.map(quoted))}`;
    throw new InputError('unknown-column', `${found}. Its columns are ${columnList(reader)}.`);
  }
  const wanted = mapColumns(request, (name) => positions.get(name)![0]);
  // Columns that share a name are read too, to see that they agree in every row.
  const twins = namesIn(request).flatMap((name) => (positions.get(name)!.length > 1 ? positions.get(name)! : []));
  const text = wanted.text ?? [];
  for await (const chunk of reader.chunks({ ...wanted, text: [...text, ...twins] })) {
    const cells = chunk.text.splice(text.length);
    const differs = (twin: number, k: number) =>
      reader.columns[twin] === reader.columns[twins[k - 1]] && !areSame(cells[k], cells[k - 1]);
    const odd = twins.find(differs);
    if (odd !== undefined) {
      const found = `${reader.name} has several columns called ${quoted(reader.columns[odd])}`;
      throw new InputError('duplicate-column', `${found}. Rename one.`);
    }
    yield chunk;
  }
}

/** From a row of the joined chunks, which start at `first`, to its place. */
const placer =
  (chunks: () => { first: number; locate: Locate }[]): Table['place'] =>
  (row, column, text) => {
    const { first, locate } = chunks().findLast((chunk) => chunk.first <= row)!;
    return Promise.resolve({ ...locate(row - first, column), ...(column !== undefined && { column }), text });
  };

export function tableOf(reader: Reader): Table {
  let placed: { first: number; locate: Locate }[] = [];
  async function read(request: ColumnRequest) {
    const joiner = new ChunkJoiner(reader.name, request);
    const chunks = [];
    for await (const chunk of chunksOf(reader, request)) {
      chunks.push({ first: joiner.rows, locate: chunk.locate });
      joiner.add(chunk, chunk.expectedRows);
    }
    if (joiner.rows === 0) throw emptyTable(reader.name);
    placed = chunks;
    return joiner.finish();
  }
  return keepColumns({ ...factsOf(reader), read, place: placer(() => placed), sha256: reader.sha256 });
}

/** A table that can give only the columns that `request` has read. */
function batchOf(facts: TableFacts, request: ColumnRequest, chunk: Chunk, place: Table['place']): Table {
  const { rows, text, numbers, matrix } = chunk;
  const pick = <Cells>(cells: Cells[], held: readonly string[] = []) => {
    const byName = new Map(held.map((name, k) => [name, cells[k]]));
    return (name: string) => byName.get(name) ?? fail(`the column ${quoted(name)}`);
  };
  const fail = (what: string): never => {
    throw new Error(`A batch of ${facts.name} was read without ${what}`);
  };
  const [textOf, numbersOf] = [pick(text, request.text), pick(numbers, request.numbers)];
  const read = (asked: ColumnRequest) =>
    Promise.resolve({
      rows,
      text: (asked.text ?? []).map(textOf),
      numbers: (asked.numbers ?? []).map(numbersOf),
      matrix: (asked.list ?? asked.matrix) === undefined ? undefined : (matrix ?? fail('its matrix')),
    });
  // What is worked out from a table is remembered by its sample, so no two tables may share one.
  return { ...facts, sample: [...facts.sample], read, place, identify: () => fail('its hash') };
}

/** Tables of `size` rows, and a last of fewer, however the file is cut into chunks. Nothing of a batch is kept. */
export async function* batchesOf(reader: Reader, request: ColumnRequest, size: number): AsyncGenerator<Table> {
  const facts = factsOf(reader);
  let joiner = new ChunkJoiner(reader.name, request);
  let placed: { first: number; locate: Locate }[] = [];
  let rows = 0;
  function finish(): Table {
    const [chunk, chunks] = [joiner.finish(), placed];
    [joiner, placed] = [new ChunkJoiner(reader.name, request), []];
    return batchOf(
      facts,
      request,
      chunk,
      placer(() => chunks),
    );
  }
  for await (const chunk of chunksOf(reader, request)) {
    checkLimit('rows', (rows += chunk.rows), reader.name);
    await refuseNonNumbers({ place: placer(() => [{ first: 0, locate: chunk.locate }]) }, chunk.faults);
    for (let from = 0, to; from < chunk.rows; from = to) {
      to = Math.min(chunk.rows, from + size - joiner.rows);
      placed.push({ first: joiner.rows - from, locate: chunk.locate });
      joiner.add(chunk, size, from, to);
      if (joiner.rows === size) yield finish();
    }
  }
  if (rows === 0) throw emptyTable(reader.name);
  if (joiner.rows > 0) yield finish();
}
