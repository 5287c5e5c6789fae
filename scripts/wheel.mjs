import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';

/** Builds the wheel from dist/ and installs it under `folder`. Gives an environment in which `python` imports it. */
export function installWheel(python, folder) {
  const [wheels, target] = [join(folder, 'wheels'), join(folder, 'site')];
  const pip = (...words) => execFileSync(python, ['-m', 'pip', '--disable-pip-version-check', ...words, '--no-deps']);
  // By way of the source distribution, as for a release.
  execFileSync(python, ['-m', 'build', '--outdir', wheels, join(import.meta.dirname, '..', 'python')], {
    stdio: 'pipe',
  });
  const wheel = readdirSync(wheels).find((name) => name.endsWith('.whl'));
  pip('install', '--no-index', '--root-user-action=ignore', '--target', target, join(wheels, wheel));
  return { ...process.env, PYTHONPATH: target, FAIRSET_NODE: process.execPath };
}

const EXECUTE = `
import sys, nbclient, nbformat
notebook = nbformat.read(sys.argv[1], 4)
nbclient.NotebookClient(notebook, record_timing=False).execute()
nbformat.write(notebook, sys.stdout)`;

/** The notebook after ipykernel has run it in `cwd`. */
export const runPythonNotebook = (python, path, { cwd, env }) =>
  JSON.parse(execFileSync(python, ['-c', EXECUTE, path], { cwd, env: { ...env, PYTHONUTF8: '1' }, stdio: 'pipe' }));
