import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { root } from '../support/needs.js';
import { cli, fairset, sample, scratch } from '../support/run.js';

const wages = sample('wages.csv');
const catalog = JSON.parse(readFileSync(path.join(root, 'dist/catalog.json'), 'utf8'));

it('prints the verdict first, then tables that fit the screen, and nothing on standard error', () => {
  const { stdout, stderr, status } = fairset(['audit', wages, '--group', 'parttime']);
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout).toMatch(/^Standard \(marginal\) sets are 8\d% larger for parttime = no.*\n.*gets 4\.\d\d labels/);
  expect(stdout).toMatch(/^marginal +1\.\d\d \(1\.\d\d to 2\.\d\d; floor 0\.\d\d\)/m);
  expect(stdout).toContain('--label=label');
  expect(Math.max(...stdout.split('\n').map((line) => line.length))).toBeLessThanOrEqual(120);
});

it('prints a report with one table row a line, 8 digits, and paths from the input', () => {
  const { stdout } = fairset(['audit', wages, '--group', 'parttime', '--methods', 'marginal,mondrian', '--json']);
  const report = JSON.parse(stdout);
  expect(report).toMatchObject({
    fairset: 1,
    analysis: 'audit',
    options: { alpha: 0.1, seed: 0, group: ['parttime'] },
  });
  expect(report.inputs).toEqual([{ path: 'wages.csv', sha256: expect.stringMatching(/^[0-9a-f]{64}$/), rows: 15_000 }]);
  for (const row of report.tables.groups.rows) expect(stdout).toContain(`  ${JSON.stringify(row)}`);
  expect(JSON.stringify(report.tables)).not.toMatch(/[1-9]\d{8}/);
});

it('keeps control characters in names away from the terminal', () => {
  const rows = Array.from(
    { length: 200 },
    (_, i) => `${i % 2 ? '\x1b[2Jred' : '漢字'},a,0.${i % 9}1,0.${9 - (i % 9)}9`,
  );
  const cwd = scratch({ 'odd.csv': ['group,label,p_a,p_b', ...rows].join('\n') });
  const { stdout } = fairset(['audit', 'odd.csv', '--details'], { cwd });
  expect(stdout).toContain('[2Jred');
  expect(stdout).not.toContain('\x1b');
});

it('stops quietly when its reader does', () => {
  const command = `"${process.execPath}" "${cli}" audit "${wages}" --group region --json | "${process.execPath}" -e ""`;
  expect(spawnSync(command, { shell: true, encoding: 'utf8' }).stderr).toBe('');
});

it('explains every option of every analysis, with examples', () => {
  const overview = fairset(['--help']).stdout;
  for (const { name, options, examples } of catalog) {
    expect(overview).toMatch(new RegExp(`^  ${name} `, 'm'));
    expect(examples.length, name).toBeGreaterThan(0);
    expect(options.filter(({ help }) => help === '').map((option) => `${name} ${option.name}`)).toEqual([]);
  }
  expect(fairset(['audit', '--help']).stdout).toMatch(/--min-group <number>[^]*Examples:\n {2}fairset audit/);
  expect(fairset(['--version']).stdout.trim()).toBe(
    JSON.parse(readFileSync(path.join(root, 'package.json'), 'utf8')).version,
  );
});

it.each([
  'audit',
  'intervals',
  'parity',
  'scan',
  'diagnose',
  'clusters',
  'compare',
  'defer',
  'risk',
  'plan',
  'monitor',
])('%s takes weights, folds and ordered classes, or says why not', (analysis) => {
  const { options, declines = {} } = catalog.find(({ name }) => name === analysis);
  const known = [...options.map(({ name }) => name), ...Object.keys(declines)];
  expect(known).toEqual(expect.arrayContaining(['weight', 'folds', 'ordered']));
});

describe('bad input ends with status 2 and a message, never a stack', () => {
  const cwd = scratch({
    'empty.csv': '',
    'no-label.csv': 'sex,p_a,p_b\nF,0.5,0.5\n',
    'stray.csv': 'sex,label,p_a,p_b\nF,a,0.5,0.5\nM,c,0.5,0.5\n',
    'blank.csv': 'sex,label,p_a,p_b\nF,a,0.5,0.5\nM,b,,0.5\n',
    'negative.csv': 'sex,label,p_a,p_b\nF,a,0.5,0.5\nM,b,-1,2\n',
    'one.csv': 'sex,label,p_a,p_b\nF,a,0.5,0.5\n',
  });
  it.each([
    [['audit', 'absent.csv'], /absent\.csv/],
    [['audit', 'empty.csv'], /empty\.csv/],
    [['audit', 'no-label.csv'], /no-label\.csv.*--label/],
    [['audit', 'stray.csv'], /stray\.csv[^]*line 3[^]*"c"/],
    [['audit', 'blank.csv'], /blank\.csv[^]*line 3[^]*p_a/],
    [['audit', 'negative.csv'], /line 3[^]*--logits/],
    [['audit', 'one.csv'], /one\.csv has no labelled (calibration|test) rows/],
    [['audit', wages], /"parttime".*--group/],
    [['audit', wages, '--alpha', '1.5'], /alpha is 1\.5.*below 1/],
    [['audit', wages, '--alpha', '0'], /alpha is 0.*above 0/],
    [['audit', wages, '--alpha', '10%'], /must be a number/],
    [['audit', wages, '--methods', 'marginal,magic'], /"magic".*one of marginal, .*mondrian/],
    [['audit', wages, '--grop', 'x'], /Did you mean --group/],
    [['audit', wages, '--group', 'parttime', '--out', 'report.pdf'], /\.fairset\.json/],
    [['audits'], /Did you mean audit/],
    [[], /Usage/],
  ])('%j', (args, message) => {
    const { status, stderr } = fairset(args, { cwd });
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/\n\s+at |unexpectedly/);
    expect(status).toBe(2);
  });
});
