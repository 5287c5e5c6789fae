// A study file may come from a stranger, so it reaches only the files of its own workspace.
import { lstatSync } from 'node:fs';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { isWithin, projectOf, realPath } from '../project.js';

export const findWorkspace = (folder: string, current: string): string =>
  projectOf(realPath(folder), realPath(current));

export function requireWithin(workspace: string, path: string): void {
  // The spelling is judged first: on Windows, merely looking at \\host\share contacts that host.
  const remote = path.startsWith('\\\\') && !isWithin(workspace, path);
  if (!remote && isWithin(realPath(workspace), realPath(path))) return;
  const remedy = `Move the file there, or name a wider folder with ${mention('workspace')}.`;
  throw new InputError(
    'outside-workspace',
    `${path} leads outside ${workspace}, and a study may read only within its workspace. ${remedy}`,
  );
}

/** For the files that a run writes without having been told where. */
export function requireNoLink(...paths: string[]): void {
  const link = paths.find((path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink());
  if (link)
    throw new InputError('outside-workspace', `${link} is a link, and a run never writes through one. Remove it.`);
}
