// The packaged extension, installed in a real editor and clicked through.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { NOTEBOOK_METADATA } from '../../engine/core/notebook.js';
import { violations } from '../support/accessibility.mjs';
import { describeWith, root } from '../support/needs.js';
import { fairset, sample, scratch } from '../support/run.js';
import { REPORT, useEditor } from './suite.js';

const wages = readFileSync(sample('wages.csv'), 'utf8').split('\n');
const [header, ...rows] = wages.slice(0, 2501);
/** The first rows of wages.csv, under other names. */
const renamed = (rename: (header: string) => string) => [rename(header), ...rows].join('\n');
const grouped = (names: string) => names.replace('parttime', 'group');

describeWith(['editor'], 'the dashboard', () => {
  const editor = useEditor(() => ({
    folder: scratch({
      'wages.csv': renamed(String),
      'grouped.csv': renamed(grouped),
      'hours.csv': renamed((names) => names.replace('parttime', 'hours')),
      'odd.csv': renamed((names) =>
        grouped(names)
          .replace('label', 'wage')
          .replace(/p_(\w+)/g, '$1 (conf)'),
      ),
      'broken.csv': [grouped(header), ...rows.with(39, rows[39].replace(/[^,]*$/, 'oops'))].join('\n'),
      'pictured.csv': [`${grouped(header)},photo`, ...rows.map((row) => `${row},icon.png`)].join('\n'),
      'rival.csv': [grouped(header), ...rows.map((row) => row.replace(/,([^,]+),([^,]+)$/, ',$2,$1'))].join('\n'),
      'icon.png': readFileSync(path.join(root, 'media/icon.png')),
      'insurance.csv': readFileSync(sample('insurance.csv')),
    }),
    // Nothing here needs trust, so it all runs without.
    trusted: false,
    settings: { 'security.workspace.trust.startupPrompt': 'never' },
  }));
  const { at, find, press, shows } = editor;

  const printed = (line: string) => fairset(line.split(' '), { cwd: editor.folder }).stdout;
  const reportOf = (line: string) => JSON.parse(printed(`${line} --json`));
  const agreesWith = (flags = '') =>
    editor.answers(reportOf(`audit wages.csv --group parttime${flags && ` ${flags}`}`));
  const field = (name: string) => editor.frame.getByRole('textbox', { name, exact: true });
  async function enter(name: string, text: string) {
    await field(name).fill(text);
    await field(name).press('Enter');
  }
  async function select(control: string, option: string) {
    await editor.frame.getByRole('combobox', { name: control, exact: true }).click();
    await editor.frame.getByRole('option', { name: option, exact: true }).click();
  }
  async function audit(file: string, expected: string | RegExp = REPORT) {
    await editor.closeAll();
    await editor.openFile(file);
    await editor.runCommand('Fairset: Audit Prediction Sets');
    await find(expected);
  }

  it('asks for the group, and shows what the command line works out', async () => {
    await editor.page.locator('.statusbar').getByText('Restricted Mode').waitFor();
    await editor.openFile('wages.csv');
    await editor.page.getByRole('button', { name: 'Audit Prediction Sets' }).click();
    await editor.choose('parttime');
    const frame = await find(REPORT);
    await agreesWith();
    await frame.locator('.chart .point').first().waitFor({ state: 'attached' });
    const { method } = reportOf('audit wages.csv --group parttime').recommendation;
    expect(await frame.locator('tr.marked th').first().textContent()).toContain(`${method}recommended`);
    const group = frame.getByRole('combobox', { name: 'Group' }).locator('.selected-value');
    expect(await group.textContent()).toContain('parttime');
  });

  it('passes the accessibility check, with every option showing and no flag among them', async () => {
    await press('More Options');
    expect(await violations(editor.frame)).toEqual([]);
    expect(await editor.frame.locator('body').innerText()).not.toMatch(/--[a-z]/);
    await press('Fewer Options');
  });

  it('follows its controls, by mouse and by keyboard', async () => {
    const { keyboard } = editor.page;
    await enter('α', '20%');
    await agreesWith('--alpha 0.2');
    await editor.frame.getByRole('combobox', { name: 'Score', exact: true }).focus();
    for (const key of ['Enter', 'ArrowDown', 'Enter']) await keyboard.press(key);
    await agreesWith('--alpha 0.2 --score aps');
    await press('Intersect with another column');
    await select('Group, column 2', 'smsa');
    await editor.answers(reportOf('audit wages.csv --group parttime,smsa --alpha 0.2 --score aps'));
    await select('Group, column 2', '(none)');
    await select('Score', 'hinge');
    await agreesWith('--alpha 0.2');
    const methods = editor.frame.locator('.checklist:has([aria-label="Methods"])');
    await methods.locator('summary').click();
    await methods.getByRole('checkbox', { name: 'mondrian', exact: true }).press('Space');
    await editor.frame
      .getByRole('table', { name: 'Methods' })
      .getByText('mondrian', { exact: true })
      .waitFor({ state: 'detached' });
    await press('Reset');
    await editor.choose('parttime');
    await agreesWith();
  });

  it('explains a bad option with a link to its control, and recovers', async () => {
    await enter('α', '1.5');
    await expect.poll(() => editor.frame.locator('.note.error').textContent()).toContain('1.5');
    expect(await editor.frame.locator('.chart').count()).toBe(0);
    await enter('α', 'a tenth');
    await editor.frame.locator('.note.error .link').click();
    await editor.frame.locator('[data-key="alpha"]:focus-within').waitFor();
    await enter('α', '');
    await agreesWith();
  });

  it('saves what the page shows, even of an α that is typed and not yet entered', async () => {
    await field('α').fill('0.15');
    await press('Save Report');
    await editor.acceptPath(/wages\.fairset\.json$/);
    expect(await editor.saved('wages.fairset.json')).toBe(
      printed('audit wages.csv --group parttime --alpha 0.15 --json'),
    );
  });

  it('predicts at the α that is typed, and asks for a group that the new rows name otherwise', async () => {
    await field('α').fill('0.25');
    await editor.runCommand('Fairset: Predict Sets for New Rows');
    await editor.choose('mondrian');
    await editor.acceptPath(/\/$/, at('hours.csv'));
    await editor.acceptPath(/hours\.mondrian\.csv$/);
    await editor.choose('hours');
    await editor.toast('Saved 2,500 rows');
    printed('audit wages.csv --group parttime --alpha 0.25 --out quarter.fairset.json');
    const expected = printed('predict quarter.fairset.json hours.csv --method mondrian --group hours');
    expect((await editor.saved('hours.mondrian.csv')) === expected).toBe(true);
    await editor.tab(/Audit: wages/).click();
  });

  it('comes back after a reload, with its options', async () => {
    await editor.reload();
    await find(REPORT);
    await agreesWith('--alpha 0.25');
    expect(await field('α').inputValue()).toBe('0.25');
  });

  it('exports the code that the command line does', async () => {
    await press('Export');
    await editor.choose('SQL');
    await editor.choose('mondrian');
    await editor.choose('PostgreSQL');
    await editor.type('From which table?', 'scored');
    await editor.acceptPath(/wages\.mondrian\.sql$/);
    printed('export quarter.fairset.json --out same.sql --method mondrian --dialect postgres --from scored');
    const query = (text: string) => text.replace(/^--.*\n/gm, '');
    expect(query(await editor.saved('wages.mondrian.sql'))).toBe(query(await editor.saved('same.sql')));
  });

  it('saves a table and a chart, but never over the audited file', async () => {
    await press('Save Methods as CSV');
    await editor.acceptPath(/methods\.csv$/);
    expect(await editor.saved('methods.csv')).toMatch(/^method,.*sizeGap,sizeGap_low,sizeGap_high,sizeGap_floor/);
    await press(/^Save .* as PNG$/);
    await editor.acceptPath(/\.png$/, at('chart.png'));
    expect(await editor.saved('chart.png', 'latin1')).toMatch(/^.PNG/);
    await press('Save Methods as CSV');
    await editor.acceptPath(/methods\.csv$/, at('wages.csv'));
    await editor.confirmOverwrite();
    await editor.toast('wages.csv is an input');
    expect(readFileSync(at('wages.csv'), 'utf8') === renamed(String)).toBe(true);
  });

  it('adds the sweep over α on a click, and that over clusters when it is unfolded', async () => {
    await editor.unfold('at another α');
    await press('Sweep α');
    await shows('Size gap by α');
    await editor.unfold('Why the sizes differ');
    await shows('Size gap by number of label clusters');
  });

  it('opens the sweep, and each splitting of the gap says its K', async () => {
    const split = () => editor.frame.locator('.chart', { hasText: 'comes from' }).textContent();
    expect(await split()).toContain('K = 2');
    await press('Look into each number of clusters');
    await find('Does clustering the labels help?');
    expect(await split()).toMatch(/K = \d/);
    await editor.tab(/Audit: wages/).click();
  });

  it('cancels a long run, and goes on', async () => {
    await find(REPORT);
    await press('More Options');
    await enter('Repeats', '10000');
    await press('Cancel');
    await shows('Cancelled.');
    await enter('Repeats', '');
    await shows(REPORT);
  });

  it('remembers the group, and follows the file and its calibration file on disk', async () => {
    await editor.closeAll();
    await editor.page.getByRole('treeitem', { name: 'wages.csv', exact: true }).click({ button: 'right' });
    await editor.chooseFromMenu('Audit Prediction Sets');
    await find(REPORT);
    await agreesWith();
    const write = (name: string, from: number) =>
      writeFileSync(at(name), [header, ...wages.slice(from, from + 2200)].join('\n'));
    write('wages.csv', 3000);
    await agreesWith();
    write('held.csv', 6000);
    await press('More Options');
    await enter('Calibration file', 'held.csv');
    await agreesWith('--calibration held.csv');
    write('held.csv', 9000);
    await agreesWith('--calibration held.csv');
  });

  it('says when its file is deleted, and goes on when it is back', async () => {
    rmSync(at('wages.csv'));
    await shows('wages.csv has been deleted');
    writeFileSync(at('wages.csv'), renamed(String));
    await agreesWith('--calibration held.csv');
    expect(await editor.frame.getByText('has been deleted').isVisible()).toBe(false);
  });

  it('takes any columns from the picker, which stays until the roles work', async () => {
    await audit('odd.csv', 'Which column is which?');
    const role = (column: string) => editor.frame.getByLabel(`Role of ${column}`, { exact: true });
    expect(await violations(editor.frame)).toEqual([]);
    await role('wage').selectOption('Label');
    await role('200_to_349 (conf)').selectOption('Probabilities');
    expect(await role('1100_plus (conf)').inputValue()).toBe('Probabilities');
    await role('experience').selectOption('Probabilities');
    await press('Use these roles');
    await editor.frame.locator('.note.error').waitFor();
    await role('experience').selectOption('–');
    await press('Use these roles');
    await editor.answers(reportOf('audit grouped.csv'));
  });

  it('takes those roles to another question', async () => {
    await press('Ask Another Question');
    await editor.page.getByText('suits this file').waitFor();
    await editor.choose('Explain the Set-Size Gap');
    await find('Does clustering the labels help?');
    await editor.answers(reportOf('clusters grouped.csv'));
  });

  it('forgets roles when the file is exported again with other columns', async () => {
    await audit('odd.csv');
    writeFileSync(at('odd.csv'), [grouped(header), ...rows.slice(300)].join('\n'));
    await editor.answers(reportOf('audit odd.csv'));
  });

  it('leaves an inferred role cleared', async () => {
    await audit('grouped.csv');
    await press('Columns');
    await editor.frame.getByLabel('Role of group').selectOption('–');
    await press('Use these roles');
    await editor.answers(JSON.parse(fairset(['audit', at('grouped.csv'), '--group', '', '--json']).stdout));
  });

  it('lists the cases of a click, beside another method’s, with their pictures and their lines', async () => {
    await audit('pictured.csv');
    const { frame } = editor;
    const { tables } = reportOf('audit pictured.csv');
    const cases = frame.getByRole('complementary', { name: 'Cases' });
    const status = () => cases.getByRole('status').textContent();
    const cell = tables.cells.rows.find((row) => row.method === 'marginal' && row.n > 100);
    await editor.unfold(REPORT);
    const cells = frame.getByRole('table', { name: tables.cells.title, exact: true });
    await cells.locator('tr', { hasText: cell.group }).getByRole('button', { name: cell.class }).first().click();
    await expect
      .poll(status)
      .toMatch(new RegExp(`^${cell.n} of .* marginal misses ${Math.round(cell.n * (1 - cell.coverage.value))} `));
    expect(await cases.locator('tbody tr').first().textContent()).toContain('missed');
    await expect
      .poll(() =>
        cases
          .locator('img')
          .first()
          .evaluate((image) => image.naturalWidth),
      )
      .toBeGreaterThan(0);
    expect(await violations(frame)).toEqual([]);

    const point = frame.locator('.chart .scatterlayer .point').first();
    await point.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await point.boundingBox();
    await editor.page.mouse.click(x + width / 2, y + height / 2);
    await expect.poll(status).not.toMatch(new RegExp(`^${cell.n} of`));
    await cases.getByLabel('Beside').selectOption('equal-size');
    await expect.poll(status).toMatch(/With equal-size, \d+ sets change/);
    await cases.getByRole('button', { name: 'id', exact: true }).click();
    await cases.locator('[aria-sort="ascending"]').waitFor();
    const line = await cases.locator('tbody th').first().textContent();
    await cases.locator('tbody th button').first().click();
    await editor.page.getByText(`Ln ${line.replace(',', '')}, Col`).waitFor();
  });

  it('leads to a bad cell, and counts its unsaved correction', async () => {
    await audit('broken.csv', /oops/);
    await editor.page.getByRole('button', { name: 'Go to Line' }).click();
    await editor.page.getByText(/Ln 41, Col \d+ \(4 selected\)/).waitFor();
    await editor.page.locator('.squiggly-error').waitFor();
    await editor.runCommand('View: Focus Active Editor Group');
    await editor.page.locator('.editor-instance .monaco-editor.focused').waitFor();
    await editor.page.keyboard.insertText(rows[39].split(',').at(-1));
    await editor.page.locator('.squiggly-error').waitFor({ state: 'detached' });
    await editor.tab(/Audit: broken/).click();
    await find('unsaved edits');
    await shows(REPORT);
  });

  it('predicts from a report of deferral', async () => {
    printed('defer insurance.csv --group ethnicity --out defer.fairset.json');
    await editor.closeAll();
    await editor.openFile('defer.fairset.json');
    await find(REPORT);
    await press('Predict');
    await editor.acceptPath(/\/$/, at('insurance.csv'));
    await editor.acceptPath(/insurance\.defer\.csv$/);
    await editor.toast(/^Saved/);
    expect((await editor.saved('insurance.defer.csv')) === printed('predict defer.fairset.json insurance.csv')).toBe(
      true,
    );
  });

  it('reads numbers as they were meant, or asks', async () => {
    await editor.closeAll();
    await editor.runCommand('Fairset: Plan the Calibration Set');
    await find(REPORT);
    await enter('Tolerance', '0,03');
    await editor.answers(reportOf('plan --tolerance 0.03'));
    await press('More Options');
    await enter('Rows in hand', '2,500');
    await shows('is 2,500 one number or several?');
    await enter('Rows in hand', '2,500; 300');
    await editor.answers(reportOf('plan --tolerance 0.03 --rows 2500,300'));
  });

  it('compares the models that are selected in the Explorer', async () => {
    await editor.closeAll();
    const item = (name: string) => editor.page.getByRole('treeitem', { name, exact: true });
    await item('pictured.csv').click();
    await item('rival.csv').click({ modifiers: ['Control'] });
    await item('rival.csv').click({ button: 'right' });
    await editor.chooseFromMenu('Compare Models');
    await find(REPORT);
    await editor.answers(reportOf('compare pictured.csv rival.csv'));
  });

  it('opens the audit of a column that is clicked in a scan', async () => {
    await editor.closeAll();
    await editor.openFile('hours.csv');
    await editor.runCommand('Fairset: Scan Columns for Gaps');
    await (await find(REPORT)).getByRole('table').getByRole('button', { name: 'smsa', exact: true }).first().click();
    await editor.tab(/Audit: hours/).waitFor();
    await find('The methods');
    await editor.answers(reportOf('audit hours.csv --group smsa'));
  });

  it('asks for a method to predict with when none is recommended, and exports a saved report’s table', async () => {
    await editor.closeAll();
    printed('audit insurance.csv --group ethnicity --methods marginal --out none.fairset.json');
    await editor.openFile('none.fairset.json');
    await find(REPORT);
    await press('Predict');
    await editor.page.getByPlaceholder('recommends none').waitFor();
    await editor.page.keyboard.press('Escape');
    await press('Export');
    await editor.choose('A table as LaTeX');
    await editor.choose('Groups');
    await editor.acceptPath(/none\.groups\.tex$/);
    printed('export none.fairset.json --table groups --out same.tex');
    expect(await editor.saved('none.groups.tex')).toBe(await editor.saved('same.tex'));
  });

  it('runs no cell of a notebook, since the workspace is not trusted', async () => {
    const source = ['import { writeFileSync } from "node:fs"; writeFileSync("ran.txt", "")'];
    const cells = [{ cell_type: 'code', id: 'c0', metadata: {}, execution_count: null, outputs: [], source }];
    writeFileSync(at('marker.ipynb'), JSON.stringify({ ...NOTEBOOK_METADATA, cells }));
    await editor.closeAll();
    await editor.openFile('marker.ipynb');
    await editor.page.locator('.kernel-label', { hasText: 'Fairset' }).waitFor();
    await editor.page.getByRole('button', { name: 'Run All' }).first().click();
    await editor.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Cancel' }).click();
    await audit('pictured.csv');
    expect(existsSync(at('ran.txt'))).toBe(false);
  });

  it('follows the walkthrough with other tables open, and offers the workspace for a sample’s chart', async () => {
    await editor.closeAll();
    await editor.openFile('grouped.csv');
    await editor.runCommand('View: Keep Editor');
    await editor.openFile('hours.csv');
    await editor.runCommand('View: Keep Editor');
    await editor.runCommand('Welcome: Open Walkthrough...');
    await editor.choose('Get Started with Fairset');
    const step = editor.page.locator('.getting-started-step');
    await step.getByRole('button', { name: 'Open the Sample' }).click();
    await editor.tab(/^wages\.csv/).waitFor();
    await step.getByText('Audit them').click();
    await step.getByRole('button', { name: 'Audit Prediction Sets' }).click();
    await editor.choose('parttime');
    await find(REPORT);
    await editor.answers(JSON.parse(fairset(['audit', sample('wages.csv'), '--group', 'parttime', '--json']).stdout));
    await press(/^Save .* as SVG$/);
    await editor.acceptPath(new RegExp(`^${editor.folder}/[^/]+\\.svg$`));
  });

  it('has a page with nothing broken on it, and a manual with its pictures', async () => {
    await editor.closeAll();
    await editor.runCommand('Fairset: Open Manual');
    const picture = (await find('In the editor')).locator('img').first();
    await expect.poll(() => picture.evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
    await editor.page
      .locator('.activitybar')
      .getByRole('tab', { name: /^Extensions/ })
      .click();
    await editor.page.locator('.extension-list-item', { hasText: 'Fairset' }).click();
    const page = await find('Open Manual');
    expect(await page.locator('a:not([href]), img:not([src])').count()).toBe(0);
  });
});
