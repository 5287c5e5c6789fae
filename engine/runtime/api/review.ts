import { resolve } from 'node:path';
import { InputError } from '../../core/problem.js';
import { compareReports } from '../../report/diff.js';
import { projectOf } from '../project.js';
import { checkReport, findPolicy } from '../review/check-report.js';
import { openReport } from '../review/open-report.js';
import { readText } from '../review/read-text.js';
import { verifyReport } from '../review/rerun.js';
import type { Call } from './calls.js';
import { outcomeOf } from './result.js';
import type { Reviewed } from './types.js';

async function named(given: Reviewed, otherwise: string, { folder }: Call) {
  if (typeof given === 'string') return { ...(await openReport(resolve(folder, given), given)), name: given };
  const outcome = outcomeOf(given);
  if (outcome) return { ...outcome, name: otherwise };
  throw new InputError('not-a-report', "Give a saved report's path, or what an analysis returned.");
}

export const diff = async (before: Reviewed, after: Reviewed, call: Call) =>
  compareReports(await named(before, 'the old report', call), await named(after, 'the new report', call));

export async function verify(given: Reviewed, call: Call) {
  const saved = await named(given, 'the report', call);
  return verifyReport(saved, saved.name, projectOf(saved.folder, call.folder), { progress: call.progress });
}

export async function check(given: Reviewed, policy: string | object | undefined, call: Call) {
  const saved = await named(given, 'the report', call);
  const project = projectOf(saved.folder, call.folder);
  const stated = policy ?? findPolicy(saved.folder, project);
  const rules =
    typeof stated === 'string'
      ? { name: stated, text: await readText(resolve(call.folder, stated), stated) }
      : { name: 'the policy', text: JSON.stringify(stated, null, 1) };
  return checkReport(saved, saved.name, rules, project);
}
