// A review as a person does it: in a real editor, in a Git repository whose report has changed.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { launch, until } from '../support/editor.mjs';
import { describeWith } from '../support/needs.js';
import { fairset, sample, scratch } from '../support/run.js';

const patiently = { timeout: 40_000 };

describeWith(['editor'], 'a review in the editor', () => {
  let editor, folder, frame;
  const at = (name: string) => path.join(folder, name);
  const git = (...words: string[]) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...words], { cwd: folder });
  function audit(version: string) {
    copyFileSync(sample(`review/${version}.csv`), at('model.csv'));
    fairset('audit model.csv --group parttime --methods marginal,equal-size --out model.fairset.json'.split(' '), {
      cwd: folder,
    });
  }
  const press = (name: string) => frame.getByRole('button', { name, exact: true }).click();
  const backToReport = () => editor.page.getByRole('tab', { name: /^model\.fairset\.json/ }).click();
  const closeAll = () => editor.runCommand('View: Close All Editors');
  const problems = async () =>
    (await editor.page.locator('.markers-panel .monaco-list-row').allInnerTexts()).join('\n');

  beforeAll(async () => {
    folder = scratch({ 'fairset.policy.json': readFileSync(sample('review/fairset.policy.json')) });
    git('init', '--initial-branch', 'main');
    audit('v1');
    git('add', '.');
    git('commit', '--message', 'First model');
    audit('v2');
    editor = await launch({ folder });
  });
  afterAll(() => editor?.close());

  it('shows both sides of a changed report from Source Control, and their comparison', async () => {
    // A retry must not meet the last try's tab, nor close the view that it opened.
    await closeAll();
    const sourceControl = editor.page.locator('.activitybar').getByRole('tab', { name: /^Source Control/ });
    if (!(await editor.page.locator('.scm-view').first().isVisible())) await sourceControl.click();
    await editor.page.locator('.scm-view .resource').getByText('model.fairset.json').click();
    const older = await editor.findFrame(/a gap of 0\.48/);
    frame = await editor.findFrame(/a gap of 1\.88/);
    expect(older).not.toBe(frame);
    for (const side of [older, frame]) await side.locator('.chart .point').first().waitFor({ state: 'attached' });
    expect(await older.getByRole('button', { name: 'Rerun' }).count()).toBe(0);
    await frame.getByText(/Against model.fairset.json \(index\).*the newer report is worse in/).waitFor();

    await press('Compare');
    frame = await editor.findFrame('Before and after');
    await expect.poll(() => frame.locator('.chart').first().locator('.scatterlayer .point').count(), patiently).toBe(4);
    expect(await frame.locator('tr', { hasText: 'marginal' }).first().innerText()).toMatch(/worse.*0\.48.*1\.88/s);
    await closeAll();
  });

  it('compares with a branch', async () => {
    await editor.openFile('model.fairset.json');
    await editor.findFrame(/a gap of 1\.88/);
    await editor.runCommand('Fairset: Compare Report');
    await editor.choose('main');
    await editor.findFrame('model.fairset.json (main) → model.fairset.json');
    await closeAll();
  });

  it('lists a failed rule in Problems, on the line of the figure', async () => {
    const lines = readFileSync(at('model.fairset.json'), 'utf8').split('\n');
    const line = lines.findIndex((text) => text.includes('{"method":"marginal","sizeGap"'));
    const place = `[Ln ${line + 1}, Col ${lines[line].indexOf('{"value"') + 1}]`;
    await editor.page.locator('[id="status.problems"]').click();
    await expect.poll(problems, patiently).toMatch(/Fails the policy: Size gap \(marginal\) is 1\.88/);
    expect(await problems()).toContain(place);
  });

  it('says when the input has changed, and reruns into an edit that is saved only on request', async () => {
    await editor.openFile('model.fairset.json');
    frame = await editor.findFrame(/a gap of 1\.88/);
    const before = readFileSync(at('model.fairset.json'), 'utf8');
    copyFileSync(sample('review/v1.csv'), at('model.csv'));
    await frame.getByText(/The input changed: model.csv/).waitFor();
    await expect.poll(problems, patiently).toContain('The input changed');

    await press('Rerun');
    await frame.getByText(/a gap of 0\.48/).waitFor();
    await expect.poll(problems, patiently).toBe('');
    expect(readFileSync(at('model.fairset.json'), 'utf8')).toBe(before);
    await editor.page.locator('.notification-toast').getByRole('button', { name: 'Save', exact: true }).click();
    await until(() => git('status', '--short').length === 0, 'the report to be the committed one again');
  });

  it('drafts a policy where there is none, and checks against it', async () => {
    rmSync(at('fairset.policy.json'));
    await press('Check');
    await editor.page.locator('.notification-toast').getByRole('button', { name: 'Draft One' }).click();
    await editor.choose('equal-size');
    await editor.page.locator('.view-lines').getByText('"equal-size"').first().waitFor();
    await backToReport();
    await editor.runCommand('Fairset: Check Report Against Policy');
    await editor.findFrame(/^Pass\. All 5 figures/);
    await backToReport();
  });

  it('exports, verifies, and shows the JSON', async () => {
    await press('Export');
    await editor.choose('Web page');
    await editor.acceptPath(/model\.html$/);
    await until(() => existsSync(at('model.html')), 'the web page');
    await press('JSON');
    await editor.page.locator('.view-lines').getByText('"analysis"').waitFor();
    await editor.runCommand('Fairset: Verify Report');
    await editor.findFrame(/All agree/);
    await closeAll();
  });

  it('explains a report with merge-conflict markers, and leaves it alone', async () => {
    const text = readFileSync(at('model.fairset.json'), 'utf8').replace('\n', '\n<<<<<<< HEAD\n');
    writeFileSync(at('merged.fairset.json'), text);
    await editor.openFile('merged.fairset.json');
    await editor.findFrame(/line 2: the report has merge-conflict markers/);
    await expect.poll(problems, patiently).toContain('merge-conflict markers');
    expect(readFileSync(at('merged.fairset.json'), 'utf8')).toBe(text);
  });
});
