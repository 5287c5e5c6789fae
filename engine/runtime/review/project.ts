// What a report's project holds: its inputs, and its policy.
import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { POLICY_FILE } from '../../report/size.js';
import { ancestors, isWithin } from '../project.js';

/** The name is judged before the disk is asked, so that a path outside is not even looked up. Then links are followed. */
export async function placeOf(path: string, project: string): Promise<'inside' | 'outside' | 'missing'> {
  if (!isWithin(project, path)) return 'outside';
  const target = await realpath(path).catch(() => undefined);
  if (target === undefined) return 'missing';
  return isWithin(await realpath(project), target) ? 'inside' : 'outside';
}

/** The policy in a report's folder, or in the nearest folder above it within the project. */
export const nearestPolicy = (folder: string, project: string): string | undefined =>
  ancestors(folder)
    .filter((above) => isWithin(project, above))
    .map((above) => join(above, POLICY_FILE))
    .find((path) => existsSync(path));
