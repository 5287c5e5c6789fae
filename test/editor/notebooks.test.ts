// Notebooks in the packaged extension, in a real editor.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { NOTEBOOK_METADATA, REPORT_TYPE, SCREEN_TYPE } from '../../engine/core/notebook.js';
import { until } from '../support/editor.mjs';
import { fakeServer } from '../support/fake-server.js';
import { describeWith } from '../support/needs.js';
import { codeCells, copyOfSamples, readJson, typeScriptNotebooks } from '../notebooks/shipped.js';
import { REPORT, useEditor } from './suite.js';

const WHOLE_NOTEBOOK_MS = 180_000;

const unrun = (cell) => (cell.cell_type === 'code' ? { ...cell, execution_count: null, outputs: [] } : cell);

describeWith(['editor'], 'notebooks in the editor', () => {
  let folder;
  const write = (name: string, cells: object[]) =>
    writeFileSync(path.join(folder, name), JSON.stringify({ ...NOTEBOOK_METADATA, cells: cells.map(unrun) }));
  const writeCells = (name: string, ...sources: string[]) =>
    write(
      name,
      sources.map((source, k) => ({ cell_type: 'code', id: `c${k}`, metadata: {}, source: [source] })),
    );
  const button = (name: string | RegExp) => editor.page.getByRole('button', { name }).first();
  // A notebook in another tab stays in the page, inert.
  const line = (hasText: string) =>
    editor.page.locator('.code-cell-row .view-line:not([inert] *)', { hasText }).first();
  async function runAll(name: string) {
    await editor.openFile(name);
    await editor.page.locator('.kernel-label:not([inert] *)', { hasText: 'Fairset' }).waitFor();
    await button('Run All').click();
  }
  /** The code cells of the file, once the editor has saved it with `done` true of them. */
  const saved = (name: string, done: (cells: any[]) => unknown) =>
    until(
      () => {
        try {
          const cells = codeCells(readJson(folder, name));
          return done(cells) && cells;
        } catch {
          return false; // It is being written.
        }
      },
      `${name} to be saved`,
      WHOLE_NOTEBOOK_MS,
    );

  const editor = useEditor(() => {
    folder = copyOfSamples();
    for (const name of typeScriptNotebooks) write(name, readJson(folder, name).cells);
    writeCells(
      'endless.ipynb',
      'const kept = 41;',
      'console.log("looping"); while (true) {}',
      '\n(kept + 1).nothing()',
    );
    writeCells('open.ipynb', '`read ${(await fairset.frame(await fairset.openFile())).values}`');
    const settings = {
      'files.autoSave': 'afterDelay',
      'files.autoSaveDelay': 200,
    };
    return { folder, settings };
  });
  const isFinal = ({ output_type, data = {} }) =>
    output_type !== 'stream' && Object.keys(data).some((type) => type.startsWith('text/'));
  const failed = (cells) =>
    cells.flatMap(({ outputs }) => outputs).filter(({ output_type }) => output_type === 'error');
  async function finished(name: string) {
    const cells = await saved(
      name,
      (cells) => failed(cells).length > 0 || cells.every(({ outputs }) => outputs.some(isFinal)),
    );
    expect(failed(cells)).toEqual([]);
    return cells;
  }

  it.each(typeScriptNotebooks)('runs %s, saves it, and draws it again with no kernel', async (name) => {
    await runAll(name);
    const cells = await finished(name);
    const report = cells.flatMap(({ outputs }) => outputs).find(({ data }) => data?.[REPORT_TYPE]).data[REPORT_TYPE];
    await editor.closeAll();

    await editor.openFile(name);
    await editor.page.mouse.move(800, 500);
    const frame = await editor.findFrame(REPORT);
    const charts = frame.locator('.plot .trace');
    await until(async () => (await charts.count()) > 0 || editor.page.mouse.wheel(0, 200), 'a chart');
    const first = report.order.map((table) => report.tables[table]).find(({ detail }) => !detail);
    const shown = frame.getByRole('table', { name: first.title, exact: true }).first().locator('thead th');
    if (name === 'tour.ipynb') {
      const titles = first.order
        .map((column) => first.columns[column])
        .flatMap(({ title, detail }) => (detail ? [] : title));
      expect(await shown.allTextContents()).toEqual(titles);
    }
    await editor.closeAll();
  });

  it('saves a chart from an output, over an older picture', async () => {
    writeFileSync(path.join(folder, 'chart.png'), 'older');
    writeCells('chart.ipynb', 'await fairset.plan()');
    await runAll('chart.ipynb');
    await editor.find(REPORT);
    await editor.frame
      .getByRole('button', { name: /^Save .* as PNG$/ })
      .first()
      .press('Enter');
    await editor.acceptPath(/\.png$/, path.join(folder, 'chart.png'));
    await editor.confirmOverwrite();
    await expect.poll(() => readFileSync(path.join(folder, 'chart.png'), 'latin1')).toMatch(/^.PNG[^]{5000}/);
    await editor.closeAll();
  });

  it('makes a frame of awkward columns and imports crypto, with no warning', async () => {
    writeFileSync(path.join(folder, 'awkward.csv'), 'index,values,shape\n7,8,round\n9,10,square\n');
    const hash = 'import crypto from "node:crypto";\ncrypto.createHash("md5").update("a").digest("hex")';
    writeCells('frame.ipynb', 'await fairset.frame("awkward.csv")', hash);
    await runAll('frame.ipynb');
    const outputs = (await finished('frame.ipynb')).flatMap((cell) => cell.outputs);
    expect(outputs.map(({ output_type }) => output_type)).not.toContain('stream');
    const frame = await editor.findFrame('0cc175b9c0f1b6a831c399e269772661');
    await expect.poll(() => frame.locator('thead th').allTextContents()).toEqual(['', 'index', 'values', 'shape']);
    expect(await frame.locator('tbody tr').last().textContent()).toBe('1910square');
    await editor.closeAll();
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
    await editor.page.keyboard.press('Shift+Enter');
    const frame = await editor.findFrame('nothing is not a function');
    await frame.getByRole('link', { name: 'line 2' }).waitFor();
    await editor.page.locator('.code-cell-row .squiggly-error').waitFor();
    await editor.closeAll();
  });

  /** A server that answers the first 60 calls slowly enough to be watched, and the rest once it is released. */
  async function slowStudy(more = {}) {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    const server = await fakeServer(
      async ({ number }) => (await (number > 60 ? held : sleep(100)), '{"answer": "under_200"}'),
    );
    const options = { model: 'm', baseUrl: server.baseUrl, items: 80, repeats: 1, methods: ['marginal'], ...more };
    return { server, release, call: `await fairset.evaluate("wages.study.json", ${JSON.stringify(options)})` };
  }

  it('shows an estimate before a study sends anything, then its progress in place', async () => {
    const { server, release, call } = await slowStudy();
    writeCells('study.ipynb', call);
    await runAll('study.ipynb');
    const frame = await editor.findFrame('An example prompt');
    expect(server.requests).toEqual([]);
    await button(/^Start$/).click();
    await frame.getByText(/\d+ of 160/).waitFor();
    expect(await frame.locator('.fairset').count()).toBe(1);
    // As it is saved now, it must not seem to be running when it is opened again.
    await saved('study.ipynb', ([{ outputs }]) => outputs[0]?.data[SCREEN_TYPE]?.data.run);
    const midway = await until(() => readFileSync(path.join(folder, 'study.ipynb'), 'utf8'), 'its text');
    release();
    const [{ outputs }] = await saved('study.ipynb', ([{ outputs }]) => outputs[0]?.data[REPORT_TYPE]);
    expect([outputs.length, outputs[0].data[REPORT_TYPE].analysis]).toEqual([1, 'impact']);
    await editor.closeAll();
    writeFileSync(path.join(folder, 'midway.ipynb'), midway);
    await editor.openFile('midway.ipynb');
    expect(await (await editor.findFrame(/Stopped after \d+ of 160/)).locator('progress').count()).toBe(0);
    await editor.closeAll();
  });

  it('interrupts a loop of studies that catches errors: no more calls, and the variables are kept', async () => {
    const { server, call } = await slowStudy({ model: 'n', yes: true });
    const loop = `let kept = 41;\nfor (const k of [1, 2, 3]) try { ${call} } catch {}`;
    writeCells('loop.ipynb', loop, '`kept is ${kept}`');
    await runAll('loop.ipynb');
    await until(() => server.requests.length > 60, 'the calls that are held');
    await editor.findFrame(/\d+ of 160/);
    await button('Interrupt').click();
    await saved('loop.ipynb', ([{ outputs }]) => outputs.some(({ ename }) => ename === 'Interrupted'));
    const calls = server.requests.length;
    await line('kept is').click();
    await editor.page.keyboard.press('Shift+Enter');
    await editor.findFrame('kept is 41');
    // Sixty were answered, and at most eight wait at once.
    expect([server.requests.length, calls <= 68]).toEqual([calls, true]);
    await editor.closeAll();
  });

  it('reads the open file with its unsaved edits', async () => {
    await editor.runCommand('File: New Untitled Text File');
    await editor.page.locator('.editor-instance .view-lines').click();
    await editor.page.keyboard.insertText('a,b\n1,2\n3,4');
    await runAll('open.ipynb');
    await editor.findFrame('read 1,2,3,4');
    await editor.closeAll();
  });

  it.each([
    ['parttime', 'wages.csv', 3],
    ['No groups', 'insurance.csv', 2],
  ])('opens a dashboard by %s as a notebook that reproduces it from a subfolder', async (group, file, count) => {
    await editor.openFile(file);
    await button('Audit Prediction Sets').click();
    await editor.choose(group);
    const dashboard = await editor.find(REPORT);
    const methods = await dashboard.getByRole('table', { name: 'Methods' }).textContent();
    await editor.press('Open as Notebook');
    await line('fairset.audit').waitFor();
    mkdirSync(path.join(folder, 'deep'), { recursive: true });
    const name = `deep/of-${count}.ipynb`;
    await editor.runCommand('File: Save As...');
    await editor.acceptPath(/\.ipynb$/, path.join(folder, name));
    await editor.tab(/^of-/).waitFor();
    await editor.closeAll();
    await runAll(name);
    expect(await finished(name)).toHaveLength(count);
    expect(await (await editor.find(REPORT)).getByRole('table', { name: 'Methods' }).first().textContent()).toBe(
      methods,
    );
    await editor.closeAll();
  });

  it('starts a notebook that completes columns and explains options', async () => {
    await editor.runCommand('Fairset: New Notebook');
    await line('fairset.frame(data)').click();
    const { keyboard } = editor.page;
    const offered = editor.page.locator('.suggest-widget.visible .monaco-list-row');
    await keyboard.press('Control+End');
    for (const [call, name] of Object.entries({
      'sample("wa': 'wages.csv',
      'run("cl': 'clusters',
      'open("review/': 'v1.fairset.json',
    })) {
      await keyboard.insertText(`\nfairset.${call}`);
      await keyboard.press('Control+Space');
      await offered.filter({ hasText: name }).first().waitFor();
      expect(await offered.filter({ hasText: name.endsWith('.csv') ? 'audit' : '.csv' }).count()).toBe(0);
      await keyboard.press('Escape');
      await keyboard.insertText('");');
    }
    await keyboard.insertText('\nfairset.audit(data, ');
    await keyboard.type('{');
    // A list that the brace opened would have taken this key, within the pause.
    await keyboard.press('Shift', { delay: 1000 });
    await keyboard.press('Enter');
    await keyboard.insertText('group: "part');
    await keyboard.press('Control+Space');
    await offered.filter({ hasText: 'parttime' }).waitFor();
    await keyboard.press('Escape');
    // The editor may have closed the quote.
    expect((await line('"part').textContent()).replace(/\s/g, '')).toMatch(/^group:"part"?$/);
    for (let k = 0; k < '"part'.length + 3; k++) await keyboard.press('ArrowLeft');
    await editor.runCommand('Show or Focus Hover');
    await editor.page.locator('.monaco-hover', { hasText: 'The column that holds the groups' }).waitFor();
  });
});
