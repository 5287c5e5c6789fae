// Notebooks in the packaged extension, in a real editor. The tests run in order, and the first grants trust.
import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { NOTEBOOK_METADATA, REPORT_TYPE } from '../../engine/core/notebook.js';
import { launch, until } from '../support/editor.mjs';
import { fakeServer } from '../support/fake-server.js';
import { describeWith } from '../support/needs.js';
import { codeCells, copyOfSamples, readJson, typeScriptNotebooks } from './shipped.js';

const unrun = (cell) => (cell.cell_type === 'code' ? { ...cell, execution_count: null, outputs: [] } : cell);

describeWith(['editor'], 'notebooks in the editor', () => {
  let editor, page, folder;
  const write = (name: string, cells: object[]) =>
    writeFileSync(path.join(folder, name), JSON.stringify({ ...NOTEBOOK_METADATA, cells: cells.map(unrun) }));
  const writeCells = (name: string, ...sources: string[]) =>
    write(
      name,
      sources.map((source, k) => ({ cell_type: 'code', id: `c${k}`, metadata: {}, source: [source] })),
    );
  const button = (name: string | RegExp) => page.getByRole('button', { name }).first();
  // A notebook in another tab stays in the page, inert.
  const line = (hasText: string) => page.locator('.code-cell-row .view-line:not([inert] *)', { hasText }).first();
  const closeAll = () => editor.runCommand('View: Close All Editors');
  async function runAll(name: string) {
    await editor.openFile(name);
    await page.locator('.kernel-label:not([inert] *)', { hasText: 'Fairset' }).waitFor();
    await button('Run All').click();
  }
  /** The code cells of the file, once the editor has saved it with `done` true of them. */
  const saved = (name: string, done: (cells: any[]) => unknown) =>
    until(() => {
      try {
        const cells = codeCells(readJson(folder, name));
        return done(cells) && cells;
      } catch {
        return false; // It is being written.
      }
    }, `${name} to be saved`);

  beforeAll(async () => {
    folder = copyOfSamples();
    for (const name of typeScriptNotebooks) write(name, readJson(folder, name).cells);
    writeCells('marker.ipynb', 'import { writeFileSync } from "node:fs"; writeFileSync("ran.txt", "")');
    writeCells(
      'endless.ipynb',
      'const kept = 41;',
      'console.log("looping"); while (true) {}',
      '\n(kept + 1).nothing()',
    );
    writeCells('study.ipynb', '');
    writeCells('open.ipynb', '`read ${(await fairset.frame(await fairset.openFile())).values}`');
    const settings = {
      'security.workspace.trust.startupPrompt': 'never',
      'files.autoSave': 'afterDelay',
      'files.autoSaveDelay': 200,
      'window.dialogStyle': 'custom',
    };
    editor = await launch({ folder, trusted: false, settings });
    ({ page } = editor);
  });
  afterAll(() => editor?.close());

  it('runs no cell until the workspace is trusted', async () => {
    const ran = () => existsSync(path.join(folder, 'ran.txt'));
    await runAll('marker.ipynb');
    await button('Cancel').click();
    await sleep(1500);
    expect(ran()).toBe(false);
    await button('Run All').click();
    await button(/^Trust/).click();
    await page.locator('.statusbar').getByText('Restricted Mode').waitFor({ state: 'hidden' });
    await until(
      async () =>
        ran() ||
        (await button('Run All')
          .click({ timeout: 2000 })
          .catch(() => {}),
        await sleep(1000)),
      'the cell',
    );
    await closeAll();
  });

  it.each(typeScriptNotebooks)('runs %s, saves it, and draws it again with no kernel', async (name) => {
    await runAll(name);
    const isFinal = ({ output_type, data = {} }) =>
      output_type !== 'stream' && Object.keys(data).some((type) => type.startsWith('text/'));
    const failed = (cells) =>
      cells.flatMap(({ outputs }) => outputs).filter(({ output_type }) => output_type === 'error');
    const cells = await saved(
      name,
      (cells) => failed(cells).length > 0 || cells.every(({ outputs }) => outputs.some(isFinal)),
    );
    expect(failed(cells)).toEqual([]);
    const report = cells.flatMap(({ outputs }) => outputs).find(({ data }) => data?.[REPORT_TYPE]).data[REPORT_TYPE];
    await closeAll();

    await editor.openFile(name);
    const frame = await editor.findFrame(report.verdict);
    await page.mouse.move(800, 500);
    await until(async () => (await frame.locator('.plot .trace').count()) > 0 || page.mouse.wheel(0, 100), 'a chart');
    await closeAll();
  });

  it('interrupts an endless cell, keeps the variables, and underlines the line that fails', async () => {
    await runAll('endless.ipynb');
    await editor.findFrame('looping');
    await button('Interrupt').click();
    const cells = await saved('endless.ipynb', (cells) =>
      cells[1].outputs.some(({ ename }) => ename === 'Interrupted'),
    );
    expect(cells[2].outputs).toEqual([]);
    await line('nothing').click();
    await page.keyboard.press('Shift+Enter');
    const frame = await editor.findFrame('nothing is not a function');
    await frame.getByRole('link', { name: 'line 2' }).waitFor();
    await page.locator('.code-cell-row .squiggly-error').waitFor();
    await closeAll();
  });

  it('shows an estimate before a study sends anything, then its progress in place', async () => {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    const server = await fakeServer(
      async ({ number }) => (await (number > 60 ? held : sleep(100)), '{"answer": "under_200"}'),
    );
    const options = JSON.stringify({
      model: 'm',
      baseUrl: server.baseUrl,
      items: 80,
      repeats: 1,
      methods: ['marginal'],
    });
    writeCells('study.ipynb', `await fairset.evaluate("wages.study.json", ${options})`);
    await runAll('study.ipynb');
    const frame = await editor.findFrame('An example prompt');
    expect(server.requests).toEqual([]);
    await button(/^Start$/).click();
    await frame.getByText('60 of 160').waitFor();
    expect(await frame.locator('.fairset').count()).toBe(1);
    release();
    const [{ outputs }] = await saved('study.ipynb', ([{ outputs }]) => outputs[0].data[REPORT_TYPE]);
    expect([outputs.length, outputs[0].data[REPORT_TYPE].analysis]).toEqual([1, 'impact']);
    await closeAll();
  });

  it('reads the open file with its unsaved edits', async () => {
    await editor.runCommand('File: New Untitled Text File');
    await page.locator('.editor-instance .view-lines').click();
    await page.keyboard.insertText('a,b\n1,2\n3,4');
    await runAll('open.ipynb');
    await editor.findFrame('read 1,2,3,4');
  });

  it('opens a dashboard as a notebook that reproduces it', async () => {
    await editor.openFile('wages.csv');
    await button('Audit Prediction Sets').click();
    await editor.choose('parttime');
    const dashboard = await editor.findFrame('The trade-off');
    const verdict = await dashboard.locator('.note.lead').textContent();
    await dashboard.getByRole('button', { name: 'Open as Notebook' }).click();
    await line('parttime').waitFor();
    await button('Run All').click();
    await until(async () => {
      const others = page.frames().filter((frame) => frame !== dashboard);
      return (
        await Promise.all(
          others.map((frame) =>
            frame
              .getByText(verdict)
              .count()
              .catch(() => 0),
          ),
        )
      ).some(Boolean);
    }, 'the same verdict');
  });

  it('starts a notebook that completes columns and explains options', async () => {
    await editor.runCommand('Fairset: New Notebook');
    await line('fairset.frame(data)').click();
    await page.keyboard.press('Control+End');
    await page.keyboard.insertText('\nfairset.audit(data, { group: "part');
    await page.keyboard.press('Control+Space');
    await page.locator('.suggest-widget .monaco-list-row', { hasText: 'parttime' }).waitFor();
    await page.keyboard.press('Escape');
    for (let k = 0; k < '"part'.length + 3; k++) await page.keyboard.press('ArrowLeft');
    await editor.runCommand('Show or Focus Hover');
    await page.locator('.monaco-hover', { hasText: 'The column that holds the groups' }).waitFor();
  });
});
