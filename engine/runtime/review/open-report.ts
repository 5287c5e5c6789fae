import { readFile, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { InputError } from '../../core/problem.js';
import { decodeText, refuseOversized } from '../../report/file.js';
import { parseReport } from '../../report/parse.js';
import type { Outcome } from '../outcome.js';

/** The text of a report or a policy. */
export async function readText(path: string, name = path): Promise<string> {
  const file = await stat(path).catch(() => undefined);
  if (!file) throw new InputError('no-file', `There is no file ${name}. Check its name and folder.`);
  if (!file.isFile() && !file.isFIFO()) throw new InputError('no-file', `${name} is not a file.`);
  refuseOversized(file.size, name);
  return decodeText(await readFile(path));
}

/** Reads and validates a saved report. `name` is what messages call it. */
export async function openReport(path: string, name = path): Promise<Outcome> {
  return { report: parseReport(await readText(path, name), name), folder: dirname(resolve(path)) };
}
