// What the suites that click through the packaged extension share. Each launches one editor.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { launch, until } from '../support/editor.mjs';
import { root } from '../support/needs.js';

/** The last fold of every report. */
export const REPORT = 'Every table of this report';

/** A text's figures, which the same report has in every front end, however each spells an option. */
export const figuresIn = (text: string) => text.match(/\d+(\.\d+)?/g)?.join(' ');

/** The editor of this suite, with its `folder`, and the `frame` that its last `find` found. */
export function useEditor(prepare: () => { folder: string } & Record<string, unknown>) {
  const at = (name: string) => path.join(editor.folder, name);
  const editor: any = {
    at,
    find: async (text: string | RegExp) => (editor.frame = await editor.findFrame(text)),
    press: (name: string | RegExp) => editor.frame.getByRole('button', { name, exact: true }).first().click(),
    shows: (text: string | RegExp) => editor.frame.getByText(text).first().waitFor(),
    unfold: (title: string | RegExp) => editor.frame.locator('summary', { hasText: title }).click(),
    toast: (text: string | RegExp) => editor.page.locator('.notification-toast').getByText(text).first().waitFor(),
    tab: (name: RegExp) => editor.page.locator('.tabs-container').getByRole('tab', { name }),
    /** The content of a file, once it has some. */
    saved: (name: string, encoding: BufferEncoding = 'utf8') =>
      until(() => existsSync(at(name)) && readFileSync(at(name), encoding), `${name} to be saved`),
    /** Waits until the frame gives the answer of this report. */
    answers: ({ verdict }: { verdict: string }) =>
      expect
        .poll(async () =>
          figuresIn((await editor.frame.locator('.note.lead, .evidence li').allTextContents()).join(' ')),
        )
        .toBe(figuresIn(verdict)),
  };
  beforeAll(async () => {
    const settings = prepare();
    Object.assign(editor, await launch(settings as any), { folder: settings.folder });
  });
  afterEach(async ({ task }) => {
    const name = `${task.name.replace(/\W+/g, '-').slice(0, 60)}.png`;
    if (task.result?.state !== 'fail') return;
    await editor.screenshot(path.join(root, '.vscode-test', 'failures', name));
    await editor.page.keyboard.press('Escape');
  });
  afterAll(() => editor.close?.());
  return editor;
}

/** A report as a notebook stores it: with every object's keys sorted. */
export function notebookOf(report: object): string {
  const sorted = (_: string, value: any) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  const data = { 'application/vnd.fairset.report+json': report };
  const outputs = [{ output_type: 'display_data', metadata: {}, data }];
  const cells = [{ cell_type: 'code', id: 'c0', metadata: {}, execution_count: 1, source: ['report'], outputs }];
  return JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5 }, sorted);
}
