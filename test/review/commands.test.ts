import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { reportToJson } from '../../engine/report/json.js';
import { projectOf } from '../../engine/runtime/project.js';
import { openReport } from '../../engine/runtime/review/open-report.js';
import { verifyReport } from '../../engine/runtime/review/rerun.js';
import { saveReport } from '../../engine/runtime/save.js';
import { Session } from '../../engine/runtime/session.js';
import { codesOf, fairset, sample, scratch } from '../support/run.js';
import { sampleText, withSortedKeys } from './reports.js';

/** A project with the sample's files, and a fresh report of its own in reports/. */
async function project() {
  const outer = scratch();
  const folder = path.join(outer, 'project');
  cpSync(sample('review'), folder, { recursive: true });
  for (const name of ['.git', 'reports']) mkdirSync(path.join(folder, name));
  const at = (name: string) => path.join(folder, name);
  const options = { group: 'parttime', methods: 'marginal' };
  const outcome = await new Session().run({ analysis: 'audit', source: { path: 'v1.csv' }, options, folder });
  const file = at('reports/r.fairset.json');
  await saveReport(outcome, file);
  return {
    at,
    outcome,
    run: (line: string) => fairset(line.split(' '), { cwd: folder }),
    edit(change: (report: any) => unknown) {
      const report = JSON.parse(readFileSync(file, 'utf8'));
      change(report);
      writeFileSync(file, reportToJson(report));
    },
    verify: async () => verifyReport(await openReport(file), 'r', projectOf(path.dirname(file))),
  };
}

describe('verify', () => {
  it('agrees with the sample, which scripts/review-sample.mjs remakes', () => {
    expect(fairset(['verify', sample('review/v2.fairset.json')]).stdout).toMatch(/^All agree/);
  });

  it('exits with 0, then 1 when a figure is edited, then 1 when the input changes', async () => {
    const { run, edit, at } = await project();
    const verify = () => {
      const { status, stdout } = run('verify reports/r.fairset.json --json');
      return [status, JSON.parse(stdout).status];
    };
    expect(verify()).toEqual([0, 'agrees']);
    edit((report) => (report.tables.methods.rows[0].sizeGap.high -= 0.0001));
    expect(verify()).toEqual([1, 'differs']);
    cpSync(at('v2.csv'), at('v1.csv'));
    expect(verify()).toEqual([1, 'input changed']);
  });

  it.each([
    [/its verdict/, (report) => (report.verdict = 'All is well.')],
    [/its findings/, (report) => report.findings.push({ level: 'info', code: 'x', text: 'Approved.' })],
    [/column descriptions/, (report) => (report.tables.methods.columns.sizeGap.better = 'higher')],
    [/its title/, (report) => (report.title = 'Approved')],
    [/its approved/, (report) => (report.approved = true)],
    [/table descriptions/, (report) => (report.tables.methods.title = 'Approved methods')],
    [/figures differ/, (report) => delete report.tables.classes],
    [/figures differ/, (report) => report.tables.groups.rows.pop()],
    [/figures differ/, (report) => (report.options.alpha = 0.2)],
  ])('notices an edit: %s', async (verdict, change) => {
    const { edit, verify } = await project();
    edit(change);
    expect(await verify()).toMatchObject({ status: 'differs', verdict: expect.stringMatching(verdict) });
  });

  it('never compares help or the titles of columns, nor the order of keys', async () => {
    const { edit, verify } = await project();
    edit((report) => {
      Object.assign(report.tables.methods.columns.size, { title: 'Größe', help: '' });
      Object.assign(report, withSortedKeys(report));
    });
    expect((await verify()).status).toBe('agrees');
  });

  it.each([
    ['agrees', [], (report) => (report.verdict = 'Other words.')],
    ['agrees', [], (report) => delete report.tables.sizes],
    ['agrees', ['revised'], (report) => (report.tables.methods.rows[0].sizeGap.high -= 0.01)],
    ['agrees', ['advice-changed'], (report) => (report.recommendation.method = 'backward')],
    ['differs', [], (report) => (report.tables.methods.rows[0].sizeGap.value -= 0.01)],
    ['differs', [], (report) => (report.tables.methods.rows[0].sizeGap.high -= 0.2)],
    ['differs', [], (report) => report.tables.groups.rows.pop()],
    ['differs', [], (report) => (report.tables.invented = report.tables.groups)],
    ['differs', [], (report) => (report.tables.methods.columns.coverage.unit = 'number')],
    ['differs', [], (report) => (report.calibration.methods.marginal.threshold -= 0.01)],
    ['differs', [], (report) => (report.title = 'Approved')],
  ])('%s with a report of another release, and says so (case %#)', async (status, codes, change) => {
    const { edit, verify } = await project();
    edit((report) => [(report.release = '0.0.9'), change(report)]);
    const found = await verify();
    expect([found.status, codesOf(found).filter((code) => code !== 'other-parts')]).toEqual([
      status,
      [...codes, 'other-release'],
    ]);
    expect(found.verdict).toContain('Another release of Fairset (0.0.9)');
  });

  it.each([
    ['outside-project', (report) => (report.inputs[0].path = '../../v1.csv')],
    ['outside-project', (report) => (report.inputs[0].path = '../../absent.csv')],
    ['outside-project', (report) => (report.inputs[0].path = '../link/v1.csv')],
    ['outside-project', (report) => (report.options.calibration = '../../v1.csv')],
    ['unlisted-input', (report) => (report.options.calibration = '../v2.csv')],
    ['no-file', (report) => (report.inputs[0].path = 'absent.csv')],
    ['cannot-rerun', (report) => (report.inputs[0].path = null)],
    ['unknown-analysis', (report) => (report.analysis = 'evaluate')],
  ])('refuses with %s (case %#)', async (code, change) => {
    const { at, edit, verify } = await project();
    cpSync(at('v1.csv'), at('../v1.csv'));
    symlinkSync(at('..'), at('link'), 'junction');
    edit(change);
    await expect(verify()).rejects.toMatchObject({ problem: { code } });
  });

  it('takes the current folder for the project where there is no repository, or the one that is named', async () => {
    const { at, run } = await project();
    rmSync(at('.git'), { recursive: true });
    const inReports = (...flags) => fairset(['verify', 'r.fairset.json', ...flags], { cwd: at('reports') }).status;
    expect([run('verify reports/r.fairset.json').status, inReports(), inReports('--project', '..')]).toEqual([0, 2, 0]);
  });
});

describe('check and policy', () => {
  it('exit with 0, 1, 3 and 2, finding the policy above the report', async () => {
    const { run, at } = await project();
    expect(run('check reports/r.fairset.json').status).toBe(0);
    expect(run('check v2.fairset.json --markdown')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('| fail |'),
    });
    const policy = readFileSync(at('fairset.policy.json'), 'utf8');
    writeFileSync(at('tight.json'), policy.replace('0.75', '0.6'));
    expect(run('check v1.fairset.json --policy tight.json')).toMatchObject({
      status: 3,
      stdout: expect.stringMatching(/About [\d,]+\srows/),
    });
    writeFileSync(at('tight.json'), policy.replace('marginal', 'marginl'));
    expect(run('check v1.fairset.json --policy tight.json')).toMatchObject({ status: 2, stdout: '' });
  });

  it('need no data, but pass no report whose data have changed', async () => {
    const { run, at } = await project();
    cpSync(at('v2.csv'), at('v1.csv'));
    expect(run('check v1.fairset.json')).toMatchObject({
      status: 3,
      stdout: expect.stringContaining('The input changed'),
    });
    rmSync(at('v1.csv'));
    expect(run('check v1.fairset.json').status).toBe(0);
  });

  it('draft a policy that catches the next model, and never over an existing one', async () => {
    const { run } = await project();
    expect(run('policy v1.fairset.json --out fairset.policy.json').stderr).toContain('not overwritten');
    run('policy v1.fairset.json --method marginal --out draft.json');
    expect(['v1', 'v2'].map((version) => run(`check ${version}.fairset.json --policy draft.json`).status)).toEqual([
      0, 1,
    ]);
  });
});

describe('saving', () => {
  it.each([
    ['truncated', sampleText('v1').slice(0, 900)],
    ['conflicted', sampleText('v1').replace('\n', '\n=======\n')],
    ['newer', '{"fairset": 2}'],
    ['unrelated', '{"rules": []}'],
  ])('leaves a %s file alone', async (_, text) => {
    const { at, outcome } = await project();
    writeFileSync(at('kept.json'), text);
    await expect(saveReport(outcome, at('kept.json'))).rejects.toThrow('was not overwritten');
    expect(readFileSync(at('kept.json'), 'utf8')).toBe(text);
  });

  it('refuses an input under another name, an unknown ending and a missing folder', async () => {
    const { at, outcome } = await project();
    symlinkSync(at('v1.csv'), at('alias.md'));
    await expect(saveReport(outcome, at('alias.md'))).rejects.toThrow('is an input');
    await expect(saveReport(outcome, at('r.pdf'))).rejects.toThrow('End its name in .fairset.json, .md, .html');
    await expect(saveReport(outcome, at('absent/r.md'))).rejects.toThrow('there is no folder');
  });

  it('replaces a report, and leaves nothing else behind', async () => {
    const { at, outcome } = await project();
    await saveReport(outcome, at('reports/r.fairset.json'));
    expect(readdirSync(at('reports'))).toEqual(['r.fairset.json']);
  });

  it.each([
    'diff v1.fairset.json v2.fairset.json --out v2.fairset.json',
    'diff v1.fairset.json v2.fairset.json --out v2.csv',
    'diff v1.fairset.json v2.fairset.json --out reports/r.fairset.json',
    'export v1.fairset.json --out v1.csv',
  ])('loses nothing to "%s"', async (line) => {
    const { at, run } = await project();
    const target = at(line.split(' ').at(-1));
    const before = readFileSync(target, 'utf8');
    expect(run(line)).toMatchObject({ status: 2, stderr: expect.stringContaining('not overwritten') });
    expect(readFileSync(target, 'utf8')).toBe(before);
  });

  it('exports a table, from a report that PowerShell wrote as UTF-16', () => {
    const folder = scratch({ 'r.json': Buffer.from(`\uFEFF${sampleText('v1')}`, 'utf16le') });
    fairset('export r.json --table groups --out groups.csv'.split(' '), { cwd: folder });
    expect(readFileSync(path.join(folder, 'groups.csv'), 'utf8')).toMatch(/^method,group,n,coverage,coverage_low/);
  });
});

it('saves the same bytes in any folder, time zone, locale and number of threads', () => {
  // Long enough to be read on several threads, with names that locales sort differently.
  const [header, ...rows] = readFileSync(sample('review/v2.csv'), 'utf8').trim().split('\n');
  const named = rows.map((row, i) => ['Zulu', 'Ärger', 'ırmak', 'Igloo'][i % 4] + row.slice(row.indexOf(',')));
  const data = `${header}\n${`${named.join('\n')}\n`.repeat(36)}`;
  const saved = [
    { TZ: 'UTC', LC_ALL: 'C', FAIRSET_THREADS: '1' },
    { TZ: 'Pacific/Kiritimati', LC_ALL: 'tr_TR.UTF-8', FAIRSET_THREADS: '3' },
  ].map((env, i) => {
    const folder = scratch({ 'data.csv': data });
    const [cwd, prefix] = i ? [path.dirname(folder), folder + path.sep] : [folder, ''];
    fairset(['audit', `${prefix}data.csv`, '--group', 'parttime', '--out', `${prefix}r.fairset.json`], { cwd, env });
    return readFileSync(path.join(folder, 'r.fairset.json'), 'utf8');
  });
  expect(saved[1]).toBe(saved[0]);
});
