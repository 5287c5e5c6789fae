// `predict` from a report file to a CSV or .npy file.
import { extname, resolve } from 'node:path';
import { dump } from 'npyjs';
import { setMask } from '../analyses/shared/prediction.js';
import { InputError } from '../core/problem.js';
import { type CsvField, toCsv } from '../report/csv.js';
import { writtenName } from '../tables/header.js';
import { predict, type Prediction } from './predict.js';
import { openReport } from './review/open-report.js';
import { type RunSettings, Session } from './session.js';
import { inputPaths } from './outcome.js';
import { writeWhole } from './write.js';

const CHUNK_ROWS = 20_000;

/** `read` lists the files that the result must never be saved over. */
export async function predictFromFiles(
  reportPath: string,
  path: string,
  options: Record<string, unknown>,
  settings: RunSettings = {},
) {
  const saved = await openReport(reportPath);
  const read = [resolve(reportPath), ...inputPaths(saved)];
  const request = { source: { path }, options, folder: process.cwd() };
  const prediction = await predict(new Session(), saved, request, {
    ...settings,
    admit: (file) => void read.push(file),
  });
  return { prediction, read };
}

/** A set is written as a JSON list, which holds any name and which `audit --sets` reads back. */
export async function predictionToCsv(prediction: Prediction): Promise<Buffer> {
  const columns = await prediction.columns();
  const cells = [...columns.values()];
  const field = (cell: string | number | string[]): CsvField => (Array.isArray(cell) ? JSON.stringify(cell) : cell);
  const chunks = [Buffer.from(toCsv([[...columns.keys()].map(writtenName)]))];
  for (let first = 0; first < prediction.rows; first += CHUNK_ROWS) {
    const length = Math.min(CHUNK_ROWS, prediction.rows - first);
    chunks.push(Buffer.from(toCsv(Array.from({ length }, (_, i) => cells.map((column) => field(column[first + i]))))));
  }
  return Buffer.concat(chunks);
}

function setsToNpy({ sets, rows }: Prediction): Buffer {
  if (!sets) throw new InputError('unknown-format', 'Only sets can be saved as .npy. Save intervals as .csv.');
  return Buffer.from(dump(setMask(sets), [rows, sets.classes.length], { dtype: 'b1' }));
}

export async function savePrediction(prediction: Prediction, path: string, read: string[]): Promise<void> {
  const ending = extname(path).toLowerCase();
  if (ending !== '.csv' && ending !== '.npy') {
    throw new InputError('unknown-format', `Cannot tell what to save as ${path}. End its name in .csv or .npy.`);
  }
  await writeWhole(path, ending === '.npy' ? setsToNpy(prediction) : await predictionToCsv(prediction), read);
}
