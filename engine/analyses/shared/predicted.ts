// What `predict` gives, a batch of rows at a time, so that its memory does not grow with the file.
import type { Finding } from '../../core/finding.js';
import { holdsNumberLists } from '../../inputs/roles/kinds.js';
import { type ColumnRequest, type ColumnType, type Inputs, ownColumns, type Table } from '../../tables/table.js';
import type { PredictionTask } from './prediction.js';

/** Row i's set is `labels` from `starts[i]` up to `starts[i + 1]`: numbers of `classes`, likeliest first. */
export interface FlatSets {
  classes: string[];
  starts: Int32Array;
  labels: Uint16Array;
}

/** Where there are codes, row i holds `levels[codes[i]]`. */
export type PredictedColumn =
  | { holds: 'text'; codes: Int32Array; levels: string[]; type?: ColumnType }
  | { holds: 'counts'; codes: Int32Array; levels: number[] }
  | { holds: 'numbers'; values: Float64Array }
  | ({ holds: 'sets' } & FlatSets);

export interface PredictedBatch {
  rows: number;
  /** The file's own columns, and then the predicted ones. */
  columns: Map<string, PredictedColumn>;
  sets?: FlatSets;
  findings: Finding[];
}

export interface Predictor {
  method: string;
  /** Intervals have none. */
  classes?: string[];
  batches: AsyncIterable<PredictedBatch>;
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
export async function* inBatches(task: PredictionTask, needs: Needs, width: number): AsyncGenerator<Inputs> {
  const { matrixFile } = needs;
  const table = await task.inputs.main();
  const size = Math.min(MOST_ROWS, Math.ceil(MOST_CELLS / (width + table.columns.length)));
  const text = [...new Set([...keptColumns(table, needs.dropped), ...(needs.request.text ?? [])])];
  const file = matrixFile && (await task.inputs.named(matrixFile.option, matrixFile.path));
  // Reading the two whole picks one of several arrays, and explains rows that differ in number.
  const isPlain = !file || (file.columns.length === 1 && (await file.read({})).rows === (await table.read({})).rows);
  if (needs.whole || !isPlain) {
    yield task.inputs;
    return;
  }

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

export function flatSets(members: number[][], classes: string[]): FlatSets {
  const starts = new Int32Array(members.length + 1);
  for (let row = 0; row < members.length; row++) starts[row + 1] = starts[row] + members[row].length;
  const labels = new Uint16Array(starts[members.length]);
  for (let row = 0, at = 0; row < members.length; row++) for (const label of members[row]) labels[at++] = label;
  return { classes, starts, labels };
}

export const membersOf = ({ starts, labels }: FlatSets): number[][] =>
  Array.from(starts.subarray(1), (end, row) => Array.from(labels.subarray(starts[row], end)));

/** Each row's set, and its size. */
export function setColumns(sets: FlatSets): Record<string, PredictedColumn> {
  const sizes = sets.starts.subarray(1).map((end, row) => end - sets.starts[row]);
  const levels = [...Array(sizes.reduce((most, size) => Math.max(most, size)) + 1).keys()];
  return { set: { holds: 'sets', ...sets }, size: { holds: 'counts', codes: sizes, levels } };
}

/** A column with a value for each row. */
export function cellsOf(column: PredictedColumn): (string | number | string[])[] | Float64Array {
  if (column.holds === 'numbers') return column.values;
  if (column.holds === 'sets') return membersOf(column).map((set) => set.map((label) => column.classes[label]));
  return Array.from(column.codes, (code) => column.levels[code]);
}
