// What predicting sets, intervals and deferrals share.
import * as z from 'zod';
import { mention } from '../../core/mention.js';
import type { Finding } from '../../core/finding.js';
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import type { Report } from '../../report/report.js';
import { ownColumns, type Inputs, type Table } from '../../tables/table.js';
import { about, columnOption, group, predictionRoles } from '../options.js';

/** The roles are those of the report unless they are set. */
export const predictOptions = z.strictObject({
  method: about(z.string().optional(), 'Method', 'The method to use. Unless set, the one that the report recommends.'),
  group,
  probabilities: predictionRoles.probabilities,
  logits: predictionRoles.logits,
  classes: predictionRoles.classes,
  key: columnOption('Key', 'The column that identifies a row, for a score that draws at random.'),
});

export interface PredictionTask {
  report: Report;
  options: z.output<typeof predictOptions>;
  /** The new rows. */
  inputs: Inputs;
  /** The files that the report was made from, once their hashes have been checked. */
  recordedInputs: () => Promise<Inputs>;
}

export type PredictedColumns = Map<string, ArrayLike<string | number | string[]>>;

/** Each row's set as indexes into `classes`, likeliest first. */
interface Sets {
  classes: string[];
  members: number[][];
}

export interface Prediction {
  method: string;
  rows: number;
  findings: Finding[];
  /** Intervals have none. */
  sets?: Sets;
  /** The file's own columns and then the predicted ones, with a cell for each row of the file. */
  columns(): Promise<PredictedColumns>;
}

export function chooseMethod<Name extends string>(
  { report, options }: Pick<PredictionTask, 'report' | 'options'>,
  fitted: Name[],
): Name {
  const method = options.method ?? report.recommendation?.method ?? undefined;
  const found = fitted.find((name) => name === method);
  if (found) return found;
  const why = report.recommendation?.method === null ? 'The report recommends no method, so choose one' : 'Choose a method';
  const problem = method === undefined ? `${why} with ${mention('method')}` : `The report has no method ${quoted(method)}`;
  throw new InputError('unknown-method', `${problem}. It has ${listOf(fitted, 20)}.`);
}

/** The table's columns but for `dropped`, then `added`. An added name that the table has already gets a prefix. */
export async function besideInput(table: Table, dropped: string[], added: PredictedColumns): Promise<PredictedColumns> {
  const leftOut = new Set(dropped);
  const kept = [...new Set(ownColumns(table))].filter((name) => !leftOut.has(name));
  const { text } = await table.read({ text: kept });
  const columns: PredictedColumns = new Map(
    text.map(({ codes, levels }, k) => [kept[k], Array.from(codes, (code) => levels[code])]),
  );
  for (const [name, cells] of added) {
    let free = name;
    while (columns.has(free)) free = `fairset_${free}`;
    columns.set(free, cells);
  }
  return columns;
}

/** Each row's set by its labels' names, and its size. */
export const setColumns = ({ classes, members }: Sets): PredictedColumns =>
  new Map<string, string[][] | number[]>([
    ['set', members.map((set) => set.map((label) => classes[label]))],
    ['size', members.map((set) => set.length)],
  ]);

/** A byte for each row and class. `places` gives each class's column. */
export function setMask({ classes, members }: Sets, places = [...classes.keys()]): Uint8Array {
  const mask = new Uint8Array(members.length * classes.length);
  members.forEach((set, row) => {
    for (const label of set) mask[row * classes.length + places[label]] = 1;
  });
  return mask;
}
