// A review as a person does it, in a Git repository whose report has changed: with Node, and then in a web worker.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { until } from '../support/editor.mjs';
import { describeWith, root } from '../support/needs.js';
import { fairset, sample, scratch } from '../support/run.js';
import { notebookOf, REPORT, useEditor } from './suite.js';

const git = (cwd: string, line: string) =>
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...line.split(' ')], { cwd });
const printed = (cwd: string, line: string) => fairset(line.split(' '), { cwd }).stdout;

/** Each model's size gap, as its report's table shows it. */
const gaps: Record<string, RegExp> = {};

function repository(): string {
  const folder = scratch({ 'fairset.policy.json': readFileSync(sample('review/fairset.policy.json')) });
  git(folder, 'init --initial-branch main');
  for (const version of ['v1', 'v2']) {
    copyFileSync(sample(`review/${version}.csv`), path.join(folder, 'model.csv'));
    printed(folder, 'audit model.csv --group parttime --methods marginal,equal-size --out model.fairset.json');
    const [{ sizeGap }] = JSON.parse(readFileSync(path.join(folder, 'model.fairset.json'), 'utf8')).tables.methods.rows;
    gaps[version] = new RegExp(`^${sizeGap.value.toFixed(2)}$`);
    if (version === 'v2') break;
    git(folder, 'add .');
    git(folder, 'commit --message First');
  }
  return folder;
}

const problemsOf = async ({ page }) =>
  (await page.locator('.markers-panel .monaco-list-row').allInnerTexts()).join('\n');

describeWith(['editor'], 'a review in the editor', () => {
  const editor = useEditor(() => ({ folder: repository() }));
  const { at, find, press, shows } = editor;
  const problems = () => problemsOf(editor);
  const backToReport = () => editor.tab(/^model\.fairset\.json/).click();
  async function openChange(name: string) {
    await editor.runCommand('Source Control: Focus on Changes View');
    await editor.page.locator('.scm-view .resource').getByText(name).click();
  }

  it('shows both sides of a changed report from Source Control, and their comparison', async () => {
    await openChange('model.fairset.json');
    const older = await editor.findFrame('model.fairset.json (index)', { within: 'h1' });
    const newer = await find(/Against model.fairset.json \(index\).*worse/);
    await older.getByText(gaps.v1).first().waitFor();
    await shows(gaps.v2);
    for (const side of [older, newer]) await side.locator('.chart').first().waitFor();
    expect(await older.getByRole('button', { name: 'Rerun' }).count()).toBe(0);

    await press('Compare');
    await find('Copy as Markdown');
    await editor.answers(JSON.parse(printed(editor.folder, 'diff model.fairset.json --json')));
    await editor.closeAll();
  });

  it('compares a renamed report too, in its diff and with a branch', async () => {
    git(editor.folder, 'mv model.fairset.json renamed.fairset.json');
    // Git knows a renaming by the likeness of what is staged, so the change is left out of that.
    const changed = readFileSync(at('renamed.fairset.json'));
    writeFileSync(
      at('renamed.fairset.json'),
      String(git(editor.folder, 'show HEAD:model.fairset.json')).replace(/("sizeGap":\{"value":)0/, '$11'),
    );
    git(editor.folder, 'add renamed.fairset.json');
    await editor.runCommand('Git: Refresh');
    await openChange('renamed.fairset.json');
    await find(/Against model.fairset.json \(HEAD\)/);
    await editor.closeAll();

    writeFileSync(at('renamed.fairset.json'), changed);
    await editor.openFile('renamed.fairset.json');
    await find(gaps.v2);
    await editor.runCommand('Fairset: Compare Report');
    await editor.choose('main');
    await find('model.fairset.json (main) → renamed.fairset.json');
    await editor.closeAll();
    git(editor.folder, 'mv renamed.fairset.json model.fairset.json');
    git(editor.folder, 'reset --quiet');
  });

  it('lists a failed rule in Problems, on the line of the figure', async () => {
    const lines = readFileSync(at('model.fairset.json'), 'utf8').split('\n');
    const line = lines.findIndex((text) => /^\s*\{"method":"marginal",.*"sizeGap"/.test(text));
    const place = `[Ln ${line + 1}, Col ${lines[line].indexOf('"sizeGap":') + '"sizeGap":'.length + 1}]`;
    await editor.runCommand('Problems: Focus on Problems View');
    await expect.poll(problems).toMatch(/model.fairset.json[^]*Fails the policy: Size gap \(marginal\)/);
    expect(await problems()).toContain(place);
  });

  it('says when the input has changed, and reruns into an edit that is saved only on request', async () => {
    await editor.openFile('model.fairset.json');
    await find(gaps.v2);
    const before = readFileSync(at('model.fairset.json'), 'utf8');
    copyFileSync(sample('review/v1.csv'), at('model.csv'));
    await shows(/The input changed: model.csv/);
    await expect.poll(problems).toContain('The input changed');

    await press('Rerun');
    await shows(gaps.v1);
    await expect.poll(problems).toBe('');
    expect(readFileSync(at('model.fairset.json'), 'utf8')).toBe(before);
    await editor.page.locator('.notification-toast').getByRole('button', { name: 'Save', exact: true }).click();
    await until(() => git(editor.folder, 'status --short').length === 0, 'the report to be the committed one again');
  });

  it('drafts a policy where there is none, and checks against it', async () => {
    rmSync(at('fairset.policy.json'));
    await press('Check');
    await editor.page.locator('.notification-toast').getByRole('button', { name: 'Draft One' }).click();
    await editor.choose('equal-size');
    await editor.page.locator('.view-lines').getByText('"equal-size"').first().waitFor();
    await backToReport();
    await editor.runCommand('Fairset: Check Report Against Policy');
    await editor.findFrame(/^Pass\./);
    await backToReport();
  });

  it('exports, verifies, and shows the JSON', async () => {
    await press('Export');
    await editor.choose('Web page');
    await editor.acceptPath(/model\.html$/);
    expect(await editor.saved('model.html')).toContain('fairset-report');
    await press('JSON');
    await editor.page.locator('.view-lines').getByText('"analysis"').waitFor();
    await editor.runCommand('Fairset: Verify Report');
    await find('Copy as Markdown');
    await editor.answers(JSON.parse(printed(editor.folder, 'verify model.fairset.json --json')));
    await editor.closeAll();
  });

  it('explains a report with merge-conflict markers, and leaves it alone', async () => {
    const text = readFileSync(at('model.fairset.json'), 'utf8').replace('\n', '\n<<<<<<< HEAD\n');
    writeFileSync(at('merged.fairset.json'), text);
    await editor.openFile('merged.fairset.json');
    await find(/line 2: the report has merge-conflict markers/);
    await expect.poll(problems).toContain('merge-conflict markers');
    expect(readFileSync(at('merged.fairset.json'), 'utf8')).toBe(text);
  });
});

// There the workspace is a virtual file system, whose scheme is vscode-remote.
describeWith(['editor'], 'a review in a web worker', () => {
  const released = JSON.parse(
    readFileSync(path.join(root, 'test/fixtures/reports/format-1/audit.fairset.json'), 'utf8'),
  );
  const editor = useEditor(() => {
    const folder = repository();
    mkdirSync(path.join(folder, 'old'));
    writeFileSync(path.join(folder, 'old/first.fairset.json'), git(folder, 'show HEAD:model.fairset.json'));
    writeFileSync(path.join(folder, 'stored.ipynb'), notebookOf(released));
    return { folder, settings: { 'remote.extensionKind': { 'fairset.fairset': ['web'] } } };
  });
  const { at, find, press, shows } = editor;
  const labels = () => editor.frame.locator('header vscode-button').allTextContents();

  it('opens a report, and offers nothing that needs Node', async () => {
    await editor.openFile('model.fairset.json');
    await find(gaps.v2);
    await expect.poll(labels).toEqual(['Compare', 'Check', 'Export', 'JSON']);
    expect(editor.page.workers().some((worker) => worker.url().startsWith('blob:'))).toBe(true);
    const commands = await editor.commands('Fairset: ');
    expect(commands).toContain('Fairset: Check Report Against Policy');
    expect(commands.filter((title) => /Audit|Verify|Predict|Study|Notebook|Sample/.test(title))).toEqual([]);
  });

  it('checks it against the policy, on its page and in Problems', async () => {
    await shows(/Fails the policy: Size gap/);
    await editor.runCommand('Problems: Focus on Problems View');
    await expect.poll(() => problemsOf(editor)).toMatch(/Fails the policy: Size gap \(marginal\)/);
    await press('Check');
    await find('Copy as Markdown');
    await editor.answers(JSON.parse(printed(editor.folder, 'check model.fairset.json --json')));
    await editor.closeAll();
  });

  it('compares it with another, and exports the page that the command line does', async () => {
    await editor.openFile('model.fairset.json');
    await find(REPORT);
    await press('Export');
    await editor.choose('Web page');
    await editor.acceptPath(/model\.html$/);
    printed(editor.folder, 'export model.fairset.json --out same.html');
    await editor.toast('Saved model.html');
    expect((await editor.saved('model.html')) === (await editor.saved('same.html'))).toBe(true);
    await press('Compare');
    await editor.acceptPath(/\/$/, at('old/first.fairset.json'));
    await find('Copy as Markdown');
    await editor.answers(JSON.parse(printed(editor.folder, 'diff old/first.fairset.json model.fairset.json --json')));
    await editor.closeAll();
  });

  it('draws a notebook that the first release saved, with its columns in order, and saves its chart', async () => {
    await editor.openFile('stored.ipynb');
    const frame = await find(released.verdict);
    const columns = Object.values<any>(released.tables.methods.columns).flatMap(({ title, detail }) =>
      detail ? [] : title,
    );
    expect(await frame.getByRole('table', { name: 'Methods' }).locator('thead th').allTextContents()).toEqual(columns);
    await press(/^Save .* as SVG$/);
    await editor.acceptPath(/\.svg$/, at('chart.svg'));
    expect(await editor.saved('chart.svg')).toMatch(/^<svg[^]*equal-size/);
  });
});
