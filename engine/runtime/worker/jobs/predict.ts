import type { Source } from '../../../core/request.js';
import { inputPaths, type Outcome } from '../../outcome.js';
import { savePrediction } from '../../predict-files.js';
import { predict } from '../../predict.js';
import type { JobContext } from '../job.js';

interface Request {
  saved: Outcome;
  source: Source;
  method: string;
  target: string;
  /** Files that the result must never be saved over, besides the inputs that are read. */
  keep: string[];
}

export default async function predictToFile(
  { saved, source, method, target, keep }: Request,
  { session, progress }: JobContext,
) {
  const read = [...keep, ...inputPaths(saved)];
  const request = { source, options: { method }, folder: saved.folder };
  const prediction = await predict(session, saved, request, { progress, admit: (path) => void read.push(path) });
  await savePrediction(prediction, target, read);
  return { rows: prediction.rows, findings: prediction.findings };
}
