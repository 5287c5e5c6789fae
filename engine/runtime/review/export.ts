import { extname } from 'node:path';
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import { own } from '../../report/report.js';
import { inputPaths, type Outcome } from '../outcome.js';
import { checkTarget, saveReport, saveText } from '../save.js';

/** Saves a report as the path's ending says, or one of its tables as CSV. `sources` are files that must survive. */
export async function exportReport(outcome: Outcome, path: string, sources: string[], table?: string): Promise<void> {
  await checkTarget(path, sources);
  if (extname(path).toLowerCase() !== '.csv') {
    if (table === undefined) return saveReport(outcome, path);
    throw new InputError('unknown-format', `A table is saved as CSV. End the name ${path} in .csv.`);
  }
  const { tables } = outcome.report;
  const names = Object.keys(tables);
  const chosen = own(tables, table ?? names[0]);
  if (!chosen) {
    const present = listOf(names.map(quoted), 30) || 'none';
    throw new InputError('no-table', `The report has no table${table ? ` ${quoted(table)}` : ''}. It has ${present}.`);
  }
  const { tableToCsv } = await import('../../report/csv.js');
  await saveText(path, tableToCsv(chosen), inputPaths(outcome));
}
