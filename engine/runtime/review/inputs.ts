import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { InputError } from '../../core/problem.js';
import type { ReportInput } from '../../report/report.js';
import { hashInput, inputVersion, rootOf } from '../../tables/parts.js';
import { inputPaths, type Outcome } from '../outcome.js';
import { isWithin } from '../project.js';

type InputState = 'unchanged' | 'changed' | 'missing' | 'outside' | 'unsaved';

/** The name is judged before the disk is asked, so that a path outside is not even looked up. Then links are followed. */
export async function placeOf(path: string, project: string): Promise<'inside' | 'outside' | 'missing'> {
  if (!isWithin(project, path)) return 'outside';
  const target = await realpath(path).catch(() => undefined);
  if (target === undefined) return 'missing';
  return isWithin(await realpath(project), target) ? 'inside' : 'outside';
}

/** The editor asks again at each edit of a report or a policy, and an input may be gigabytes long. */
const hashes = new Map<string, { version: string; sha256: string }>();

async function stateOf({ path, sha256 }: ReportInput, folder: string, project: string): Promise<InputState> {
  if (path === null) return 'unsaved';
  const file = resolve(folder, path);
  const place = await placeOf(rootOf(file), project);
  if (place !== 'inside') return place;
  const version = await inputVersion(file);
  if (version === '') return 'missing';
  if (hashes.get(file)?.version !== version) hashes.set(file, { version, sha256: await hashInput(file) });
  return hashes.get(file)?.sha256 === sha256 ? 'unchanged' : 'changed';
}

/** What has become of each of a report's inputs. */
export const inputStates = ({ report, folder }: Outcome, project: string): Promise<InputState[]> =>
  Promise.all(report.inputs.map((input) => stateOf(input, folder, project)));

export const pathsThatAre = (state: InputState, { report }: Outcome, states: InputState[]): string[] =>
  report.inputs.flatMap(({ path }, i) => (states[i] === state ? [path ?? ''] : []));

/** A file that only a report's options name has no hash, so nothing shows that it is the one that was read. */
export function requireListed(saved: Outcome, path: string): void {
  if (inputPaths(saved).includes(path)) return;
  throw new InputError(
    'unlisted-input',
    `This report's options name ${path}, which is not among its inputs. It was not read.`,
  );
}
