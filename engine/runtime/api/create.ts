import { join } from 'node:path';
import { inJavaScript } from '../../core/mention.js';
import { functionName } from '../../core/notebook.js';
import { InputError } from '../../core/problem.js';
import { readCatalog } from '../catalog.js';
import { readFrame } from '../frames/frames.js';
import { perform } from '../operations/index.js';
import type { Outcome } from '../outcome.js';
import { Calls } from './calls.js';
import { toSource } from './data.js';
import { outcomeOf, resultOf } from './result.js';
import type { Data, Judgement, Options, Result, Reviewed, Settings, Tools } from './types.js';

function toReport(given: Reviewed) {
  const source = typeof given === 'string' ? { path: given } : outcomeOf(given);
  if (source) return source;
  throw new InputError('not-a-report', "Give a saved report's path, or what an analysis returned.");
}

/** The tools, and a function for each analysis of the catalog. */
export function createFairset(calls = new Calls(inJavaScript)): Tools {
  const catalog = readCatalog(import.meta.dirname);
  const report = async (name: string, operands: unknown[], options: Options = {}, settings?: Settings) =>
    resultOf((await calls.run({ name, operands, options }, settings)) as Outcome, calls);
  const judge = async (name: string, reports: Reviewed[], options?: Options) =>
    (await report(name, reports.map(toReport), options)) as Judgement;
  const tools: Tools = {
    async run(analysis, data, options, settings) {
      const several = catalog.some(({ name, input }) => name === analysis && input === 'tables');
      const tables: unknown[] = several && Array.isArray(data) ? data : data === undefined ? [] : [data];
      return report(analysis, tables.map(toSource), options, settings);
    },
    frame: <DataFrame>(data: Data) =>
      calls.make({}, async (call) => {
        const { inputs } = call.session.inputsFor({ source: toSource(data), folder: call.folder }, call);
        return (await readFrame(await inputs.main())) as DataFrame;
      }),
    sample: (name) => join(import.meta.dirname, '..', 'samples', name),
    open: async (path) => resultOf(await calls.make({}, (call) => perform('open', { path }, call)), calls),
    diff: (before, after) => judge('diff', [before, after]),
    check: (checked, policy) =>
      judge('check', [checked], {
        policy:
          policy && typeof policy === 'object' ? { name: 'the policy', text: JSON.stringify(policy, null, 1) } : policy,
      }),
    verify: (verified) => judge('verify', [verified]),
    export: async (reports, options) =>
      void (await calls.run({ name: 'export', operands: [reports].flat().map(toReport), options: { ...options } })),
  };
  const functions = catalog.map(({ name, input }): [string, (...values: never[]) => Promise<Result>] => [
    functionName(name),
    input === 'none'
      ? (options?: Options, settings?: Settings) => tools.run(name, undefined, options, settings)
      : (data: Data, options?: Options, settings?: Settings) => tools.run(name, data, options, settings),
  ]);
  return { ...Object.fromEntries(functions), ...tools };
}
