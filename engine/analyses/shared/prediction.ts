// What predicting sets, intervals and deferrals share.
import * as z from 'zod';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import type { Report } from '../../report/report.js';
import type { ColumnRequest, Inputs, Table } from '../../tables/table.js';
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
  /** One of their tables in batches of `size` rows, each of which holds only what `request` reads. */
  batchesOf: (table: Table, request: ColumnRequest, size: number) => AsyncGenerator<Table>;
  /** The files that the report was made from, once their hashes have been checked. */
  recordedInputs: () => Promise<Inputs>;
}

export function chooseMethod<Name extends string>(
  { report, options }: Pick<PredictionTask, 'report' | 'options'>,
  fitted: Name[],
): Name {
  const method = options.method ?? report.recommendation?.method ?? undefined;
  const found = fitted.find((name) => name === method);
  if (found) return found;
  const why =
    report.recommendation?.method === null ? 'The report recommends no method, so choose one' : 'Choose a method';
  const problem =
    method === undefined ? `${why} with ${mention('method')}` : `The report has no method ${quoted(method)}`;
  throw new InputError('unknown-method', `${problem}. It has ${listOf(fitted, 20)}.`);
}
