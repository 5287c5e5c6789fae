// Takes a saved calibration into production: sets or intervals for new rows.
import { resolve } from 'node:path';
import { parseOptions } from '../analyses/parse-options.js';
import { cellsOf, membersOf, type PredictedBatch, type Predictor } from '../analyses/shared/predicted.js';
import { predictOptions, type PredictionTask } from '../analyses/shared/prediction.js';
import { type Finding, mergeFindings } from '../core/finding.js';
import { cancellation, InputError } from '../core/problem.js';
import type { AnalysisRequest, Source } from '../core/request.js';
import { changedWhileRead } from '../tables/bytes.js';
import { openReader } from '../tables/open.js';
import { inputVersion } from '../tables/parts.js';
import { batchesOf, type Reader, tableOf } from '../tables/reader.js';
import type { Inputs, Table } from '../tables/table.js';
import type { Outcome } from './outcome.js';
import { requireListed } from './review/inputs.js';
import type { RunSettings, Session } from './session.js';

type Request = Omit<AnalysisRequest, 'analysis'>;

/** The rows are read as the batches are taken, once. */
export interface PredictionStream extends Predictor {
  /** Of the batches taken so far. */
  rows: number;
  findings: Finding[];
  /** Goes through the file, for a format that must know first. */
  countRows: () => Promise<number>;
}

/** A whole stream, in memory. */
export interface Prediction extends Pick<PredictionStream, 'method' | 'rows' | 'findings'> {
  /** Each row's set as indexes into `classes`, likeliest first. Intervals have none. */
  sets?: { classes: string[]; members: number[][] };
  /** The file's own columns and then the predicted ones, with a cell for each row of the file. */
  columns(): Promise<Map<string, ArrayLike<string | number | string[]>>>;
}

async function recordedInputs(session: Session, saved: Outcome, settings?: RunSettings): Promise<Inputs> {
  const { report, folder } = saved;
  const why = 'This method compares new rows with the calibration rows themselves';
  const main = report.inputs.find(({ option }) => option === undefined)?.path;
  if (!main) throw new InputError('no-input', `${why}, and the report's were never saved. Audit a saved file.`);
  const admit = (path: string) => requireListed(saved, path);
  const { inputs } = session.inputsFor({ source: { path: main }, folder }, { ...settings, admit });
  for (const { path, option, sha256 } of report.inputs) {
    const table = await (option && path ? inputs.named(option, path) : inputs.main());
    if ((await table.identify()).sha256 === sha256) continue;
    throw new InputError(
      'input-changed',
      `${why}, and ${table.name} has changed since the report was made. Audit it again.`,
    );
  }
  return inputs;
}

async function predictorFor(analysis: string) {
  if (analysis === 'defer') return (await import('../analyses/defer/predict.js')).predictDeferral;
  return (await import('../analyses/predict/predict.js')).predictCalibrated;
}

/** The new rows' files, which the session does not keep. */
function newInputs(session: Session, { source, folder }: Request, settings: RunSettings) {
  const opened = new Map<string, Promise<Table>>();
  const readers = new Map<Table, Reader>();
  const versions = new Map<string, string>();
  async function open(given: Source | undefined): Promise<Table> {
    if (!given) throw new InputError('no-input', 'Name the file that holds the new rows.');
    const path = 'path' in given ? resolve(folder, given.path) : undefined;
    if (path !== undefined) {
      await settings.admit?.(path);
      versions.set(path, await inputVersion(path));
    }
    const reading = { ...session.threading, progress: settings.progress ?? (() => {}), streaming: true };
    const reader = await openReader(path === undefined ? given : { path }, reading);
    const table = tableOf(reader);
    readers.set(table, reader);
    return table;
  }
  const once = (key: string, given?: Source) => opened.get(key) ?? opened.set(key, open(given)).get(key)!;
  const task: Pick<PredictionTask, 'inputs' | 'batchesOf'> = {
    inputs: { main: () => once('', source), named: (option, path) => once(option, { path }) },
    batchesOf: (table, request, size) => batchesOf(readers.get(table)!, request, size),
  };
  async function checkUnchanged() {
    for (const [path, version] of versions) if ((await inputVersion(path)) !== version) throw changedWhileRead(path);
  }
  return { ...task, checkUnchanged };
}

export async function streamPrediction(session: Session, saved: Outcome, request: Request, settings: RunSettings = {}) {
  const { checkUnchanged, ...files } = newInputs(session, request, settings);
  const predictor = await (
    await predictorFor(saved.report.analysis)
  )({
    ...files,
    report: saved.report,
    options: parseOptions(predictOptions, request.options),
    recordedInputs: () => recordedInputs(session, saved, settings),
  });
  async function* batches() {
    for await (const batch of predictor.batches) {
      if (settings.cancelled?.()) throw cancellation();
      stream.findings = mergeFindings(stream.findings, batch.findings, (stream.rows += batch.rows));
      yield batch;
    }
    await checkUnchanged();
  }
  const countRows = async () => (await (await files.inputs.main()).read({})).rows;
  const stream: PredictionStream = { ...predictor, batches: batches(), rows: 0, findings: [], countRows };
  return stream;
}

export async function collect(stream: PredictionStream): Promise<Prediction> {
  const batches: PredictedBatch[] = [];
  for await (const batch of stream.batches) batches.push(batch);
  const { method, rows, findings, classes } = stream;
  function column(name: string) {
    const parts = batches.map(({ columns }) => cellsOf(columns.get(name)!));
    const cells = parts.flatMap((part) => [...part]);
    return parts[0] instanceof Float64Array ? Float64Array.from(cells as number[]) : cells;
  }
  return {
    ...{ method, rows, findings },
    sets: classes && { classes, members: batches.flatMap(({ sets }) => membersOf(sets!)) },
    columns: () => Promise.resolve(new Map([...batches[0].columns.keys()].map((name) => [name, column(name)]))),
  };
}
