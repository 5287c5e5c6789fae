// A prediction as a CSV or .npy file.
import { extname } from 'node:path';
import { dump } from 'npyjs';
import { setMask } from '../analyses/shared/prediction.js';
import { InputError } from '../core/problem.js';
import { type CsvField, toCsv } from '../report/csv.js';
import { writtenName } from '../tables/header.js';
import type { Prediction } from './predict.js';
import { writeWhole } from './write.js';

const CHUNK_ROWS = 20_000;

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
