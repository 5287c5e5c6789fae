// Where a run's log goes. No run destroys decisions that it does not hold itself.
import { lstatSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { inferSchema, initParser } from 'udsv';
import { mention } from '../../core/mention.js';
import { RUN_COLUMNS } from '../../core/model-run.js';
import { InputError } from '../../core/problem.js';
import type { LogRow } from '../../models/task.js';
import { toCsv } from '../../report/csv.js';
import { writeWhole } from '../write.js';

/** The rows of a CSV text, each as one text of its cells in these columns. */
function rowKeys(csv: string, columns: string[]): string[] {
  const schema = inferSchema(csv, { col: ',', encl: '"' }, 1);
  const places = columns.map((column) => schema.cols.findIndex(({ name }) => name === column));
  return initParser(schema)
    .stringArrs(csv)
    .map((cells) => places.map((at) => cells[at]).join('\0'));
}

/** Whether `csv` has every row of the file at `path`, and so may take its place. */
async function holdsAllOf(path: string, columns: string[], csv: () => string): Promise<boolean> {
  const file = lstatSync(path, { throwIfNoEntry: false });
  if (!file) return true;
  const earlier = await readFile(path, 'utf8').catch(() => undefined);
  if (!earlier) return earlier === '';
  // A study's last columns come and go with its options.
  const own = /^[^\r\n]*/
    .exec(earlier)![0]
    .split(',')
    .filter((name) => !Object.values<string>(RUN_COLUMNS).includes(name));
  if (!own.includes('model') || !own.every((name) => columns.includes(name))) return false;
  const held = new Set(rowKeys(csv(), own));
  return rowKeys(earlier, own).every((row) => held.has(row));
}

/** For a log that the user named. `rows` are those of a dry run, which holds every answer that is already known. */
export async function requireReplaceable(path: string, columns: string[], rows: LogRow[]): Promise<void> {
  if (await holdsAllOf(path, columns, () => toCsv([columns, ...rows]))) return;
  const remedy = `Name another file with ${mention('log')}, or move it`;
  throw new InputError(
    'bad-log',
    `${path} holds what this run would not write again, so it was not replaced. ${remedy}.`,
  );
}

/** Gives the path that it wrote: `wanted`, or else the first of NAME.2.log.csv, NAME.3.log.csv and so on that is free. */
export async function writeLog(wanted: string, columns: string[], rows: LogRow[]): Promise<string> {
  const csv = toCsv([columns, ...rows]);
  await mkdir(dirname(wanted), { recursive: true });
  let path = wanted;
  for (let number = 2; !(await holdsAllOf(path, columns, () => csv)); number++) {
    path = wanted.replace(/(\.log)?(\.\w+)?$/, `.${number}$&`);
  }
  await writeWhole(path, csv, []);
  return path;
}
