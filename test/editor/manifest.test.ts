import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { describeWith, locate, root } from '../support/needs.js';

it('package.json has a command for every analysis of the catalog', () => {
  const { status, stderr } = spawnSync(process.execPath, ['scripts/manifest.mjs', '--check'], {
    cwd: root,
    encoding: 'utf8',
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
});

describeWith(['actionlint'], 'the workflow for other platforms', () => {
  it('passes actionlint', () => {
    const workflow = '.github/workflows/platforms.yml';
    const linted = spawnSync(locate('actionlint', 'ACTIONLINT'), [workflow], { cwd: root, encoding: 'utf8' });
    expect(linted).toMatchObject({ status: 0, stdout: '' });
  });
});
