import { join } from 'node:path';
import { functionName } from '../../core/notebook.js';
import type { Report } from '../../report/report.js';
import { readCatalog } from '../catalog.js';
import { readFrame } from '../frames/frames.js';
import { type Call, Calls } from './calls.js';
import { toSource } from './data.js';
import { resultOf } from './result.js';
import type * as Review from './review.js';
import type { Data, Judgement, Options, Result, Settings, Tools } from './types.js';

/** The tools, and a function for each analysis of the catalog. */
export function createFairset(calls = new Calls()): Tools {
  const catalog = readCatalog(import.meta.dirname);
  const judge = (work: (review: typeof Review, call: Call) => Promise<Report>) =>
    calls.make({}, async (call) => {
      const report = await work(await import('./review.js'), call);
      return resultOf({ report, folder: call.folder }, calls) as Judgement;
    });
  const tools: Tools = {
    run: (analysis, data, options = {}, settings) =>
      calls.make(settings, async (call) => {
        const { session, folder, progress } = call;
        const source = data === undefined ? undefined : toSource(data);
        const outcome = catalog.some(({ name, input }) => name === analysis && input === 'study')
          ? (await import('./study.js')).callStudy(analysis, source, options, call)
          : session.run({ analysis, source, options, folder }, { progress });
        return resultOf(await outcome, calls);
      }),
    frame: <DataFrame>(data: Data) =>
      calls.make({}, async ({ session, folder, progress }) => {
        const { inputs } = session.inputsFor({ source: toSource(data), folder }, { progress });
        return (await readFrame(await inputs.main())) as DataFrame;
      }),
    sample: (name) => join(import.meta.dirname, '..', 'samples', name),
    open: async (path) => resultOf(await (await import('../review/open-report.js')).openReport(path), calls),
    diff: (before, after) => judge(({ diff }, call) => diff(before, after, call)),
    check: (report, policy) => judge(({ check }, call) => check(report, policy, call)),
    verify: (report) => judge(({ verify }, call) => verify(report, call)),
  };
  const functions = catalog.map(({ name, input }): [string, (...values: never[]) => Promise<Result>] => [
    functionName(name),
    input === 'none'
      ? (options?: Options, settings?: Settings) => tools.run(name, undefined, options, settings)
      : (data: Data, options?: Options, settings?: Settings) => tools.run(name, data, options, settings),
  ]);
  return { ...Object.fromEntries(functions), ...tools };
}
