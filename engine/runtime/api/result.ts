import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import { flatColumns } from '../../report/flat.js';
import { reportToMarkdown } from '../../report/markdown.js';
import type { Report } from '../../report/report.js';
import { frameOf } from '../frames/frames.js';
import type { Outcome } from '../outcome.js';
import type { Call, Calls } from './calls.js';
import { toSource } from './data.js';
import type { Data, PredictOptions, Predictions, Result } from './types.js';

const outcomes = new WeakMap<object, Outcome>();
const predictions = new WeakSet<object>();

/** What a result was made from, or undefined for any other value. */
export const outcomeOf = (value: unknown): Outcome | undefined => outcomes.get(value as object);

export const isPredictions = (value: unknown): value is Predictions => predictions.has(value as object);

export async function predictFrom(outcome: Outcome, data: Data, options: PredictOptions | undefined, call: Call) {
  const { predict } = await import('../predict.js');
  const request = { source: toSource(data), options: { ...options }, folder: call.folder };
  const prediction = await predict(call.session, outcome, request, { progress: call.progress });
  for (const { level, text } of prediction.findings) if (level !== 'info') call.warn(text);
  return prediction;
}

export function resultOf(outcome: Outcome, calls: Calls): Result {
  const { report } = outcome;
  const methods: Omit<Result, keyof Report> = {
    async frame<DataFrame>(name: string) {
      if (Object.hasOwn(report.tables, name)) return (await frameOf(flatColumns(report.tables[name]))) as DataFrame;
      const known = listOf(Object.keys(report.tables).map(quoted), 20);
      throw new InputError('unknown-table', `This report has no table ${quoted(name)}. Its tables are ${known}.`);
    },
    predict: (data, options, settings) =>
      calls.make(settings, async (call) => {
        const prediction = await predictFrom(outcome, data, options, call);
        const { method, findings } = prediction;
        const predicted = { method, findings, columns: Object.fromEntries(await prediction.columns()) };
        predictions.add(predicted);
        return predicted;
      }),
    save: async (path) => (await import('../save.js')).saveReport(outcome, path),
    toMarkdown: () => reportToMarkdown(report),
  };
  // The methods are inherited, which keeps them out of JSON and out of a spread.
  const result = Object.setPrototypeOf({ ...report }, methods) as Result;
  outcomes.set(result, outcome);
  return result;
}
