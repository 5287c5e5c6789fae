// The Python client, from the built wheel.
import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, expect, it } from 'vitest';
import { installWheel, runPythonNotebook } from '../../scripts/wheel.mjs';
import { REPORT_TYPE } from '../../engine/core/notebook.js';
import { describeWith, root } from '../support/needs.js';
import { scratch } from '../support/run.js';
import { codeCells, copyOfSamples, examplesIn } from './shipped.js';

describeWith(['python'], 'the Python client', () => {
  const python = process.env.FAIRSET_PYTHON;
  let env, cwd;
  beforeAll(() => {
    env = { ...installWheel(python, scratch()), PYTHONDONTWRITEBYTECODE: '1' };
    cwd = copyOfSamples();
  });

  async function passes(words: string[], folder: string) {
    const failure = await promisify(execFile)(python, words, { cwd: folder, env }).then(
      () => '',
      (error) => error.message + error.stdout,
    );
    expect(failure).toBe('');
  }

  const everywhere = '--config pyproject.toml . ../bench ../test';
  it.each([`ruff check ${everywhere}`, `ruff format --check ${everywhere}`, 'mypy'])('passes %s', (tool) =>
    passes(['-m', ...tool.split(' ')], path.join(root, 'python')),
  );

  it('passes its own tests', { timeout: 360_000 }, () =>
    passes(
      [
        '-m',
        'pytest',
        '--tb=short',
        '-p',
        'no:cacheprovider',
        '--import-mode=importlib',
        path.join(root, 'python/tests'),
      ],
      cwd,
    ),
  );

  it("runs the manual's examples", () => passes(['-c', examplesIn('python.md', 'python').join('\n')], root));

  it('runs its notebook under ipykernel', () => {
    const cells = codeCells(runPythonNotebook(python, 'tour_python.ipynb', { cwd, env }));
    const outputs = cells.flatMap(({ outputs }) => outputs);
    const { data } = outputs.find(({ data }) => data?.[REPORT_TYPE]);
    expect(data[REPORT_TYPE]).toMatchObject({ analysis: 'audit', inputs: [{ path: null, rows: 15_000 }] });
    expect(data['text/markdown'].join('')).toContain('| marginal |');
    expect(data['image/svg+xml'].join('')).toContain('Fairset audit of unsaved data');
    expect(outputs.filter(({ name }) => name === 'stderr')).toEqual([]);
  });
});
