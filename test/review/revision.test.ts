// A lone report is compared with its committed version, and a printed report's options can be typed back in.
import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { cli, fairset, sample, scratch } from '../support/run.js';

describe('diff of one report', () => {
  const cwd = scratch();
  const report = path.join('a model', 'r.fairset.json');
  const [v1, v2] = ['v1', 'v2'].map((version) => sample(`review/${version}.fairset.json`));
  const git = (line: string) =>
    execFileSync('git', `-c user.name=t -c user.email=t@example.com ${line}`.split(' '), { cwd });
  const compared = (...args: string[]) => JSON.parse(fairset(['diff', '--json', ...args], { cwd }).stdout);
  beforeAll(() => {
    mkdirSync(path.join(cwd, 'a model'));
    git('init -q');
    for (const version of [v1, v2]) {
      copyFileSync(version, path.join(cwd, report));
      git('add .');
      git('commit -qm version');
    }
    copyFileSync(v1, path.join(cwd, 'new.fairset.json'));
  });

  it('is with HEAD, or with --base', () => {
    expect(compared(report).status).toBe('same');
    expect(compared(report, '--base', 'HEAD~1').tables).toEqual(compared(v1, v2).tables);
  });

  it.each([
    [['new.fairset.json'], 'Git cannot give new.fairset.json at HEAD'],
    [[report, '--base', 'nowhere'], 'at nowhere'],
    [[report, '--base=--textconv'], 'Git cannot give'],
    [[v1, v2, '--base', 'HEAD'], 'not both'],
  ])('refuses %j', (args, message) => {
    expect(fairset(['diff', ...args], { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });
});

it.each([
  ['impact', 'decisions.csv', '--no-adoption'],
  ['impact', 'decisions.csv', '--seed=1'],
  ['flips', 'loan_decisions.csv', '--cuts=approve>=1'],
])('%s %s %s prints options that a shell can take back', (analysis, file, flag) => {
  const printed = fairset([analysis, sample(file), flag]).stdout;
  const flags = printed.split(/^Read .* rows\) with\s/m)[1].replaceAll('\n', ' ');
  const line = `"${process.execPath}" "${cli}" ${analysis} "${sample(file)}" ${flags}`;
  expect(spawnSync(line, { cwd: scratch(), shell: true, encoding: 'utf8' }).stdout).toBe(printed);
});
