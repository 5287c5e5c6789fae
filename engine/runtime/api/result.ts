import { inspect } from 'node:util';
import { inJavaScript, spelled } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import { flatColumns } from '../../report/flat.js';
import { reportToMarkdown } from '../../report/markdown.js';
import type { Report } from '../../report/report.js';
import { readCatalog } from '../catalog.js';
import { frameOf } from '../frames/frames.js';
import type { ResultOf } from '../operations/index.js';
import type { Outcome } from '../outcome.js';
import { reportToText } from '../text.js';
import type { Calls } from './calls.js';
import { toSource } from './data.js';
import type { Predictions, Result } from './types.js';

const figures = () => import('../../../views/figures.js');

const outcomes = new WeakMap<object, Outcome>();
const predictions = new WeakSet<object>();

/** What a result was made from, or undefined for any other value. */
export const outcomeOf = (value: unknown): Outcome | undefined => outcomes.get(value as object);

export const isPredictions = (value: unknown): value is Predictions => predictions.has(value as object);

export function resultOf({ report, folder }: Outcome, calls: Calls): Result {
  const outcome = { report, folder };
  const shown = spelled(report, inJavaScript);
  const toText: Result['toText'] = ({ details } = {}) =>
    reportToText(report, {
      details,
      spelling: inJavaScript,
      more: '`toText({ details: true })`',
      catalog: readCatalog(import.meta.dirname),
    });
  const methods: Omit<Result, keyof Report> & Record<'toJSON' | 'toString' | typeof inspect.custom, () => unknown> = {
    async frame<DataFrame>(name: string) {
      if (Object.hasOwn(report.tables, name)) return (await frameOf(flatColumns(report.tables[name]))) as DataFrame;
      const known = listOf(Object.keys(report.tables).map(quoted), 20);
      throw new InputError('unknown-table', `This report has no table ${quoted(name)}. Its tables are ${known}.`);
    },
    async predict(data, options, settings) {
      const command = { name: 'predict', operands: [outcome, toSource(data)], options: { ...options, out: undefined } };
      const prediction = ((await calls.run(command, settings)) as ResultOf<'predict'>).prediction!;
      const findings = prediction.findings.map((finding) => spelled(finding, inJavaScript));
      const predicted = {
        method: prediction.method,
        findings,
        columns: Object.fromEntries(await prediction.columns()),
      };
      predictions.add(predicted);
      return predicted;
    },
    save: async (out, options) =>
      void (await calls.run({ name: 'export', operands: [outcome], options: { ...options, out } })),
    charts: async () => (await (await figures()).figuresOf(report)).map(({ name }) => name),
    svg: async (chart = 1, { method } = {}) =>
      (await (await figures()).figureOf(report, { chart: String(chart), method })).svg(),
    toText,
    toString: () => toText(),
    [inspect.custom]: () => toText().trimEnd(),
    toMarkdown: () => reportToMarkdown(report),
    toJSON: () => report,
  };
  // The methods are inherited, which keeps them out of a spread.
  const result = Object.setPrototypeOf({ ...shown }, methods) as Result;
  outcomes.set(result, outcome);
  return result;
}
