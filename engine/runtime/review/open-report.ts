import { dirname, resolve } from 'node:path';
import { parseReport } from '../../report/parse.js';
import type { Outcome } from '../outcome.js';
import { readText } from './read-text.js';

/** Reads and validates a saved report. `name` is what messages call it. */
export async function openReport(path: string, name = path): Promise<Outcome> {
  return { report: parseReport(await readText(path, name), name), folder: dirname(resolve(path)) };
}
