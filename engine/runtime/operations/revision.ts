import { spawnSync } from 'node:child_process';
import { basename, dirname, resolve } from 'node:path';
import { InputError } from '../../core/problem.js';
import { parseReport } from '../../report/parse.js';
import { decodeText, refuseOversized } from '../../report/file.js';
import type { Outcome } from '../outcome.js';

/** The report at `path`, as Git has it at `revision`. `name` is what messages call it. */
export function openRevision(path: string, revision: string, name: string): Outcome {
  const folder = dirname(resolve(path));
  const git = spawnSync('git', ['cat-file', 'blob', '--end-of-options', `${revision}:./${basename(path)}`], {
    cwd: folder,
    maxBuffer: Infinity,
  });
  if (git.status !== 0) {
    const reason =
      git.error?.message ??
      String(git.stderr)
        .trim()
        .replace(/^fatal: /, '');
    throw new InputError('no-revision', `Git cannot give ${name} (${reason}). Commit it first, or name two reports.`);
  }
  refuseOversized(git.stdout.length, name);
  return { report: parseReport(decodeText(git.stdout), name), folder };
}
