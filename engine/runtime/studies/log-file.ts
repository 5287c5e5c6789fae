import { createReadStream, existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import { InputError } from '../../core/problem.js';
import type { LogRow } from '../../models/task.js';
import { toCsv } from '../../report/csv.js';
import { writeWhole } from '../write.js';

const HEADER_BYTES = 1000;

/** A log may replace only a model's log, which a journal can give again. People's decisions may be the only copy. */
export async function requireReplaceable(path: string, columns: string[]): Promise<void> {
  const start = existsSync(path) ? await text(createReadStream(path, { end: HEADER_BYTES })) : '';
  const header = start.split(/\r?\n/)[0].split(',');
  // A study's last columns come and go with its options.
  const agrees = header.slice(0, columns.length).every((name, at) => name === columns[at]);
  if (start === '' || (agrees && header.includes('model'))) return;
  throw new InputError(
    'bad-log',
    `${path} is not a log of this kind of study, so it was not replaced. Name another file with --log, or move it.`,
  );
}

export async function writeLog(path: string, columns: string[], rows: LogRow[]): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeWhole(path, toCsv([columns, ...rows]), []);
}
