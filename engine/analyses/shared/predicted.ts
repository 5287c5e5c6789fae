// What `predict` gives, a batch of rows at a time, so that its memory does not grow with the file.
import type { Finding } from '../../core/finding.js';
import { holdsNumberLists } from '../../inputs/roles/kinds.js';
import { type ColumnRequest, type ColumnType, type Inputs, ownColumns, type Table } from '../../tables/table.js';
import type { PredictionTask } from './prediction.js';

/** Row i holds `levels[codes[i]]`, or with no codes `levels[i]`. */
export type PredictedColumn =
  | { holds: 'text'; codes: Int32Array; levels: string[]; type?: ColumnType }
  | { holds: 'sets'; codes: Int32Array; levels: string[][] }
  | { holds: 'counts'; codes: Int32Array; levels: number[] }
  | { holds: 'numbers'; codes?: undefined; levels: Float64Array };

/** Row i's set is `distinct[codes[i]]`, as class numbers with the likeliest first. */
export interface CodedSets {
  codes: Int32Array;
  distinct: number[][];
}

export interface PredictedBatch {
  rows: number;
  /** The file's own columns, and then the predicted ones. */
  columns: Map<string, PredictedColumn>;
  sets?: CodedSets;
  findings: Finding[];
}

export interface Predictor {
  method: string;
  /** Intervals have none. */
  classes?: string[];
  batches: AsyncIterable<PredictedBatch>;
}

export interface BatchedTask extends PredictionTask {
  /** One of the new rows' tables in batches of `size` rows, each of which holds only what `request` reads. */
  batchesOf: (table: Table, request: ColumnRequest, size: number) => AsyncGenerator<Table>;
}

/** What the new rows are read from. */
export interface Needs {
  request: ColumnRequest;
  /** The columns that the result leaves out, since they are the probabilities. */
  dropped: string[];
  /** A matrix beside the table. */
  matrixFile?: { option: string; path: string };
  /** The method looks at all the new rows together. */
  whole?: boolean;
}

const MOST_ROWS = 2 ** 15;
const MOST_CELLS = 2 ** 20;

/** The columns that are passed through. One that holds nothing but dropped fields goes with them. */
function keptColumns(table: Table, dropped: string[]): string[] {
  const leftOut = new Set(dropped);
  const fields = [...(table.parents ?? [])];
  for (const [, parent] of fields) leftOut.add(parent);
  for (const [field, parent] of fields) if (!leftOut.has(field) && !dropped.includes(parent)) leftOut.delete(parent);
  return [...new Set(ownColumns(table))].filter(
    (name) => !leftOut.has(name) && table.types?.get(name)?.kind !== 'unreadable',
  );
}

/** The new rows in order, each batch as the inputs of a file of its own. `width` is about how many numbers a row has. */
export async function* inBatches(task: BatchedTask, needs: Needs, width: number): AsyncGenerator<Inputs> {
  const { matrixFile } = needs;
  const table = await task.inputs.main();
  const size = Math.min(MOST_ROWS, Math.ceil(MOST_CELLS / (width + table.columns.length)));
  const text = [...new Set([...keptColumns(table, needs.dropped), ...(needs.request.text ?? [])])];
  const file = matrixFile && (await task.inputs.named(matrixFile.option, matrixFile.path));
  // Reading the two whole picks one of several arrays, and explains rows that differ in number.
  const isPlain = !file || (file.columns.length === 1 && (await file.read({})).rows === (await table.read({})).rows);
  if (needs.whole || !isPlain) return yield task.inputs;

  const values =
    file && (holdsNumberLists(file, file.columns[0]) ? { list: file.columns[0] } : { numbers: file.columns });
  const beside = file && task.batchesOf(file, values!, size);
  for await (const batch of task.batchesOf(table, { ...needs.request, text, verbatim: true }, size)) {
    const matrix = (await beside?.next())?.value as Table;
    yield { main: () => Promise.resolve(batch), named: () => Promise.resolve(matrix) };
  }
}

/** The table's columns but for `dropped`, then `added`. An added name that the table has already gets a prefix. */
export async function besideInput(table: Table, dropped: string[], added: Record<string, PredictedColumn>) {
  const kept = keptColumns(table, dropped);
  const { text } = await table.read({ text: kept });
  const columns = new Map<string, PredictedColumn>(
    kept.map((name, k) => [name, { holds: 'text', ...text[k], type: table.types?.get(name) }]),
  );
  for (const [name, column] of Object.entries(added)) {
    let free = name;
    while (columns.has(free)) free = `fairset_${free}`;
    columns.set(free, column);
  }
  return columns;
}

/** Many rows have the same set, which is then named and written once. */
export function codeSets(members: number[][], classes: number): CodedSets {
  const longestNumbered = Math.floor(52 / Math.log2(classes + 1));
  const known = new Map<number | string, number>();
  const distinct: number[][] = [];
  const codes = new Int32Array(members.length);
  for (let row = 0; row < codes.length; row++) {
    const set = members[row];
    let key: number | string = 0;
    if (set.length > longestNumbered) key = set.join();
    else for (let k = 0; k < set.length; k++) key = key * (classes + 1) + set[k] + 1;
    let code = known.get(key);
    if (code === undefined) known.set(key, (code = distinct.push(set) - 1));
    codes[row] = code;
  }
  return { codes, distinct };
}

/** Each row's set by its labels' names, and its size. */
export const setColumns = ({ codes, distinct }: CodedSets, classes: string[]): Record<string, PredictedColumn> => ({
  set: { holds: 'sets', codes, levels: distinct.map((set) => set.map((label) => classes[label])) },
  size: { holds: 'counts', codes, levels: distinct.map((set) => set.length) },
});
