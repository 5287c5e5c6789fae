// Running a saved report again. Only analyses can be: a study, which would call a model, is not among them.
import { resolve } from 'node:path';
import type { ZodType } from 'zod';
import { version } from '../../../package.json';
import type { Analysis } from '../../analyses/analysis.js';
import type { OptionMeta } from '../../analyses/options.js';
import { analyses } from '../../analyses/index.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { agreement, inputChanged, type Verification } from '../../report/agreement.js';
import { own, type Report } from '../../report/report.js';
import { type Outcome, relocate } from '../outcome.js';
import { type RunSettings, Session } from '../session.js';
import { inputStates, pathsThatAre, placeOf, requireListed } from './inputs.js';

const UNSAVED =
  'This report was made from unsaved text or data in memory, so Fairset cannot rerun it. ' +
  'Save the data to a file, and run the analysis on that.';

function outside(path: string, project: string): InputError {
  const found = `This report reads ${path}, which is outside the project ${project} or a link that leads outside it.`;
  return new InputError(
    'outside-project',
    `${found} It was not read. If you trust it, name a folder that holds both with ${mention('project')}.`,
  );
}

/** The recorded options, with those that the report's release did not have turned off. */
async function optionsOf({ analysis, release, options }: Report): Promise<Report['options']> {
  const declared =
    release === version ? undefined : await own<() => Promise<{ default: Analysis }>>(analyses, analysis)?.();
  const fields = Object.entries<ZodType>(declared?.default.options.shape ?? {});
  const offs = fields.map(([name, field]) => [name, (field.meta() as OptionMeta | undefined)?.off] as const);
  return { ...Object.fromEntries(offs.filter(([, off]) => off !== undefined)), ...options };
}

/** The report that the recorded inputs and options give now. With `project`, nothing outside that folder is read. */
export async function rerunReport(
  saved: Outcome,
  project: string | null,
  settings: RunSettings = {},
): Promise<Outcome> {
  const { report, folder } = saved;
  const paths = report.inputs.map(({ path }) => {
    if (path === null) throw new InputError('cannot-rerun', UNSAVED);
    return resolve(folder, path);
  });
  const admit = async (path: string) => {
    if (project !== null && (await placeOf(path, project)) === 'outside') throw outside(path, project);
    requireListed(saved, path);
  };
  const [source, ...others] = paths.flatMap((path, i) => (report.inputs[i].option === undefined ? { path } : []));
  const request = { analysis: report.analysis, source, others, options: await optionsOf(report), folder };
  return relocate(await new Session().run(request, { ...settings, admit }), folder);
}

/** Hashes come first, so a file is parsed, and quoted in a message, only if it is the one that the report describes. */
export async function verifyReport(
  saved: Outcome,
  name: string,
  project: string,
  settings: RunSettings = {},
): Promise<Verification> {
  const states = await inputStates(saved, project);
  const [foreign, missing, changed] = (['outside', 'missing', 'changed'] as const).map((state) =>
    pathsThatAre(state, saved, states),
  );
  if (foreign.length > 0) throw outside(foreign[0], project);
  if (changed.length > 0) return inputChanged(name, changed);
  if (missing.length > 0) {
    const advice = 'Paths start from the folder of the report: put the file back, or run the analysis again.';
    throw new InputError('no-file', `${name} cannot be rerun: its input ${missing[0]} is missing. ${advice}`);
  }
  const { report: rerun } = await rerunReport(saved, project, settings);
  if (saved.report.release === version) return agreement(name, saved.report, rerun);
  const { comparable } = await import('./other-release.js');
  return agreement(name, ...comparable(saved.report, rerun));
}
