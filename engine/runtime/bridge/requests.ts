import { writeFile } from 'node:fs/promises';
import { setMask } from '../../analyses/predict/prediction.js';
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import { flatColumns } from '../../report/flat.js';
import { nameFinder } from '../../tables/names.js';
import type { Calls } from '../api/calls.js';
import { createFairset } from '../api/create.js';
import { outcomeOf, predictFrom, resultOf } from '../api/result.js';
import type { Options, PredictOptions, Result } from '../api/types.js';
import { reportOutput } from '../kernel/outputs.js';
import type { Outcome } from '../outcome.js';
import type { Prediction } from '../predict.js';
import { type HandedData, sourceOf } from './columns.js';

/** JSON has no infinity, so it travels as a list, which no other cell is. */
const portable = (cell: unknown) => (cell === Infinity || cell === -Infinity ? [String(cell)] : cell);
const portableColumns = (columns: Map<string, ArrayLike<unknown>>) =>
  Object.fromEntries([...columns].map(([name, cells]) => [name, Array.from(cells, portable)]));

function described(result: Result) {
  const outcome = outcomeOf(result)!;
  const tables = Object.entries(result.tables).map(
    ([name, table]) => [name, portableColumns(flatColumns(table))] as const,
  );
  return { outcome, output: reportOutput(outcome.report), tables: Object.fromEntries(tables) };
}

interface PredictRequest {
  outcome: Outcome;
  data: HandedData;
  options: PredictOptions;
  /** The order in which the caller wants the classes. */
  classes: string[];
  /** Gets the array. */
  file: string;
}

/** A byte for each row and class. */
function maskOf(sets: NonNullable<Prediction['sets']>, classes: string[]): Uint8Array {
  const places = sets.classes.map(nameFinder(classes));
  if (places.includes(undefined) || places.length !== classes.length) {
    throw new InputError(
      'other-classes',
      `Name each of the report's classes once: ${listOf(sets.classes.map(quoted), 12)}.`,
    );
  }
  return setMask(sets, places as number[]);
}

/** Every lower end, then every upper end. They follow the input's own columns, which may have the same names. */
async function endsOf(prediction: Prediction): Promise<Float64Array[]> {
  const columns = [...(await prediction.columns())];
  const end = (side: string) => columns.findLast(([name]) => name.endsWith(`interval_${side}`))![1];
  return [Float64Array.from(end('lower'), Number), Float64Array.from(end('upper'), Number)];
}

/** What Python can ask for, by name. */
export function requestsFor(calls: Calls) {
  const fairset = createFairset(calls);
  return {
    run: async ({ analysis, data, options }: { analysis: string; data: HandedData | null; options: Options }) =>
      described(await fairset.run(analysis, data === null ? undefined : sourceOf(data), options)),
    open: async ({ path }: { path: string }) => described(await fairset.open(path)),
    async review({
      kind,
      reports,
      policy,
    }: {
      kind: 'diff' | 'check' | 'verify';
      reports: (Outcome | string)[];
      policy?: object;
    }) {
      const [first, second] = reports.map((report) => (typeof report === 'string' ? report : resultOf(report, calls)));
      return described(await (kind === 'diff' ? fairset.diff(first, second) : fairset[kind](first, policy)));
    },
    save: ({ outcome, path }: { outcome: Outcome; path: string }) =>
      resultOf(outcome, calls)
        .save(path)
        .then(() => null),
    async predict({ outcome, data, options, classes, file }: PredictRequest) {
      const prediction = await calls.make({}, (call) => predictFrom(outcome, sourceOf(data), options, call));
      await writeFile(file, prediction.sets ? maskOf(prediction.sets, classes) : await endsOf(prediction));
      return prediction.sets ? 'sets' : 'intervals';
    },
  };
}
