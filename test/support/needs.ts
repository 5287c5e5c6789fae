// Tests that need something beyond Node skip by name where it is missing. In CI they fail instead.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'vitest';

export const root = path.resolve(import.meta.dirname, '../..');
export const sharedData = path.resolve(root, '../shared/data');

/** A program's full path: from the environment variable if it is set, else from PATH. */
export function locate(program: string, variable?: string): string | undefined {
  const chosen = variable && process.env[variable];
  const candidates = chosen
    ? [chosen]
    : (process.env.PATH ?? '').split(path.delimiter).map((d) => path.join(d, program));
  return candidates.find((file) => existsSync(file));
}

const NEEDS = {
  sharedData: { met: () => existsSync(sharedData), how: 'the data sets that cannot be shipped, in ../shared/data' },
  chromium: { met: () => locate('chromium', 'CHROMIUM'), how: 'chromium on PATH, or CHROMIUM' },
  editor: {
    met: () => locate('code-server', 'CODE_SERVER') && locate('chromium', 'CHROMIUM'),
    how: 'code-server and chromium on PATH, or CODE_SERVER and CHROMIUM',
  },
  python: { met: () => process.env.FAIRSET_PYTHON, how: 'FAIRSET_PYTHON, a Python with .ci/requirements.txt' },
  postgres: { met: () => locate('initdb', 'INITDB'), how: "PostgreSQL's initdb on PATH, or INITDB" },
  latex: { met: () => locate('pdflatex') && locate('pdftotext'), how: 'pdflatex and pdftotext on PATH' },
  java: { met: () => locate('java'), how: 'Java 17 or later on PATH, for Spark' },
  modelServer: { met: () => locate('ollama', 'OLLAMA'), how: 'ollama on PATH, or OLLAMA' },
  llamaServer: {
    met: () => locate('llama-server', 'LLAMA_SERVER'),
    how: "llama.cpp's llama-server on PATH, or LLAMA_SERVER",
  },
  registry: { met: () => process.env.FAIRSET_SKIP_NOTHING, how: 'the npm registry; set FAIRSET_SKIP_NOTHING=1' },
  actionlint: { met: () => locate('actionlint', 'ACTIONLINT'), how: 'actionlint on PATH, or ACTIONLINT' },
};

export function describeWith(needs: (keyof typeof NEEDS)[], name: string, suite: () => void) {
  const missing = needs.filter((need) => !NEEDS[need].met()).map((need) => NEEDS[need].how);
  if (missing.length === 0) return describe(name, needs.includes('editor') ? { timeout: 240_000 } : {}, suite);
  const reason = `${name}: needs ${missing.join('; ')}`;
  if (process.env.FAIRSET_SKIP_NOTHING) throw new Error(reason);
  console.warn(`Skipped ${reason}`);
  return it.skip(reason);
}
