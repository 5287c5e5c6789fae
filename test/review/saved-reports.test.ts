// What users have saved must open in every later release. scripts/save-fixtures.mjs adds a new analysis's report.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { analyses } from '../../engine/analyses/index.js';
import { tableToCsv } from '../../engine/report/csv.js';
import { compareReports } from '../../engine/report/diff.js';
import { draftPolicy } from '../../engine/report/draft.js';
import { reportToJson } from '../../engine/report/json.js';
import { literal, reportToMarkdown } from '../../engine/report/markdown.js';
import { parseReport } from '../../engine/report/parse.js';
import { answerOf } from '../../engine/report/report.js';
import { applyPolicy } from '../../engine/report/rulings.js';
import { inOrder, tableInOrder } from '../../engine/report/order.js';
import { settle } from '../../engine/report/settle.js';
import { verifyReport } from '../../engine/runtime/review/rerun.js';
import { launchBrowser } from '../support/editor.mjs';
import { describeWith, root } from '../support/needs.js';
import { analyse, fairset, sample, scratch } from '../support/run.js';
import { openView } from '../support/view-page.mjs';
import { HOSTILE, withSortedKeys } from './reports.js';

const folder = path.join(root, 'test/fixtures/reports/format-1');
const names = readdirSync(folder);
const open = (name: string) => parseReport(readFileSync(path.join(folder, name), 'utf8'), name);

/** The report with every measured figure a long way up. */
const raised = (report) =>
  JSON.parse(JSON.stringify(report), (key, value) =>
    ['value', 'low', 'high'].includes(key) && typeof value === 'number' ? value + 1e6 : value,
  );
const compare = (before, after) => compareReports({ report: before, name: 'old' }, { report: after, name: 'new' });

it('has a saved report of every analysis', () => {
  expect(names.map((name) => open(name).analysis)).toEqual(expect.arrayContaining(Object.keys(analyses)));
});

const layout = ({ tables }) =>
  Object.entries<any>(tables).map(([name, { columns }]) => [name, ...Object.keys(columns)]);

it('can turn off every later option that has a default or names a column', async () => {
  const released = JSON.parse(readFileSync(path.join(root, 'test/fixtures/options-0.1.0.json'), 'utf8'));
  for (const [analysis, known] of Object.entries<string>(released)) {
    const { shape } = (await analyses[analysis]()).default.options;
    for (const [name, field] of Object.entries<any>(shape).filter(([name]) => !known.split(' ').includes(name))) {
      const { off, names } = field.meta() ?? {};
      const actsUnasked = names === 'column' || field.parse(undefined) !== undefined;
      if (actsUnasked) expect(off, `${analysis}: ${name} must declare what is off`).toBeDefined();
      expect(field.safeParse(off).success, `${analysis}: ${name}`).toBe(true);
    }
  }
});

describe.each(names)('%s', (name) => {
  const report = open(name);

  it('converts', () => {
    expect(reportToJson(report)).toBe(readFileSync(path.join(folder, name), 'utf8'));
    expect(reportToMarkdown(report)).toContain(literal(answerOf(report).headline));
    for (const table of Object.values(report.tables)) {
      expect(tableToCsv(table).split('\n')).toHaveLength(table.rows.length + 2);
    }
  });

  it('still verifies', async () => {
    const { status, verdict, tables } = await verifyReport(
      { report: { ...report, release: 'earlier' }, folder },
      name,
      root,
    );
    expect(status, `${verdict} ${JSON.stringify(tables.figures?.rows.slice(0, 5))}`).toBe('agrees');
  });

  it('has the same tables and columns, in order, after its keys are sorted', () => {
    const current = settle(report.analysis, report.inputs, report);
    const comparison: any = compare(report, raised(report));
    const released = JSON.parse(JSON.stringify(comparison), (key, value) => (key === 'order' ? undefined : value));
    for (const one of [report, current, comparison]) {
      expect(layout(parseReport(JSON.stringify(withSortedKeys(one)), name))).toEqual(layout(one));
    }
    expect(layout(inOrder(withSortedKeys(released)))).toEqual(expect.arrayContaining(layout(comparison)));
    for (const table of Object.values(report.tables)) {
      expect(Object.keys(tableInOrder(withSortedKeys(table)).columns)).toEqual(Object.keys(table.columns));
    }
  });

  it('compares', () => {
    expect(compare(report, report).status).toBe('same');
    const measured = reportToJson(report).includes('"low":');
    expect(['worse', 'better', 'changed'].includes(compare(report, raised(report)).status)).toBe(measured);
  });

  it('passes the policy drafted from it, if it has anything to limit', () => {
    const draft = () => applyPolicy(report, draftPolicy(report), 'draft').filter(({ status }) => status !== 'pass');
    const limitable = Object.values(report.tables).some(
      ({ detail, columns, rows }) =>
        !detail &&
        Object.entries(columns).some(
          ([key, column]) =>
            column.better !== 'neither' && !column.detail && rows.some((row: any) => row[key]?.low !== undefined),
        ),
    );
    if (limitable) expect(draft()).toEqual([]);
    else expect(draft).toThrow('no rule was drafted');
  });
});

describe('a report of 0.1.0', () => {
  const changed = path.join(root, 'test/fixtures/reports/changed-since-0.1.0');
  function verify(name: string, edit = (text: string) => text) {
    const report = parseReport(edit(readFileSync(path.join(changed, `${name}.fairset.json`), 'utf8')), name);
    return verifyReport({ report, folder: changed }, name, root);
  }

  it.each(['day-and-dose', 'periods', 'pair'])('verifies though its groups have other names now: %s', async (name) => {
    const { status, verdict } = await verify(name);
    expect(status, verdict).toBe('agrees');
  });

  it("takes a new row's period for the number that it gave the period, which no later report does", () => {
    const text = readFileSync(path.join(changed, 'periods.fairset.json'), 'utf8');
    const cwd = scratch({
      'first.fairset.json': text,
      'later.fairset.json': text.replace('"analysis":', '"release": "0.2.0", $&'),
    });
    const predict = (report: string) =>
      fairset(['predict', report, path.join(changed, 'typed.parquet'), '--method', 'mondrian'], { cwd }).stderr;
    expect(predict('first.fairset.json')).not.toContain('2024-01');
    expect(predict('later.fairset.json')).toContain('2024-01 × 2024Q1');
  });

  it.each([
    ['another day', (text) => text.replaceAll('2024-04-01', '2024-04-02')],
    ['another time of day', (text) => text.replaceAll('T00:00', 'T10:00')],
    ['swapped days', (text) => text.replace(/2024-0([14])/g, (_, month) => `2024-0${5 - month}`)],
  ])('does not verify with %s', async (_, edit) => {
    expect((await verify('day-and-dose', edit)).status).toBe('differs');
  });

  it('is told which of its figures that release had wrong, and only if no other differs', async () => {
    const { status, verdict } = await verify('exchangeable');
    expect(status).toBe('differs');
    expect(verdict).toMatch(/under "Accuracy" and "Gain"\. .*\(0\.1\.0\).* fitted accuracy as the observed one/);
    const edited = await verify('exchangeable', (text) => text.replace('"maxRor":{"value":', '$&1'));
    expect(edited.verdict).toMatch(/"maxROR".* may have been edited/);
  });
});

describeWith(['chromium'], 'in a browser', () => {
  let browser;
  beforeAll(async () => void (browser = await launchBrowser()));
  afterAll(() => browser?.close());

  it.each(names)('%s draws', async (name) => {
    const { page, errors } = await openView(browser, open(name));
    expect(await page.locator('.note.lead').first().textContent()).toBe(answerOf(open(name)).headline);
    expect(errors).toEqual([]);
    await page.close();
  });

  /** Opens what a command saves as HTML, with no network. */
  async function openExported(words: string[]) {
    const file = path.join(scratch(), 'page.html');
    expect(fairset([...words, '--out', file]).stderr).toBe('');
    const page = await browser.newPage({ offline: true });
    const unwanted: string[] = [];
    page.on('request', (request) => /^(data|blob):|page\.html$/.test(request.url()) || unwanted.push(request.url()));
    page.on('pageerror', (error) => unwanted.push(error.message));
    page.on('console', (message) => message.type() === 'error' && unwanted.push(message.text()));
    await page.goto(pathToFileURL(file).href);
    await page.locator('.plot .point').first().waitFor({ state: 'attached' });
    return { page, unwanted };
  }

  it('exported HTML works offline, keeps names as text, and draws every chart for printing', async () => {
    const [header, ...rows] = readFileSync(sample('review/v2.csv'), 'utf8').trim().split('\n');
    const named = rows.map(
      (row, i) => `"${HOSTILE[i % HOSTILE.length].replaceAll('"', '""')}"${row.slice(row.indexOf(','))}`,
    );
    const source = { name: 'names.csv', text: [header, ...named].join('\n') };
    const report = await analyse('audit', source, { group: 'parttime', methods: 'marginal' });
    report.inputs[0].path = '<img src=x>.csv';
    const file = path.join(scratch(), 'r.fairset.json');
    writeFileSync(file, reportToJson(report));

    const { page, unwanted } = await openExported(['export', file]);
    expect(await page.locator('h1').textContent()).toBe('Fairset audit: <img src=x>.csv');
    await page.evaluate(() => dispatchEvent(new Event('beforeprint')));
    expect(await page.locator('.plot:empty').count()).toBe(0);
    expect(await page.locator('.ytick text').allTextContents()).toEqual(
      expect.arrayContaining(['a|b', '=1+1', '<!--<script>']),
    );
    await page.getByText('Every table of this report').click();
    expect(await page.locator('tbody th').allTextContents()).toEqual(expect.arrayContaining(HOSTILE));
    expect([await page.evaluate('window.hacked'), unwanted]).toEqual([undefined, []]);
  });

  it('an exported comparison has its before-and-after chart', async () => {
    const { page, unwanted } = await openExported([
      'diff',
      sample('review/v1.fairset.json'),
      sample('review/v2.fairset.json'),
    ]);
    expect(await page.locator('.plot').first().locator('.point').count()).toBeGreaterThanOrEqual(6);
    expect(await page.locator('.ytick text').first().textContent()).toMatch(/marginal.*worse/);
    expect(unwanted).toEqual([]);
  });
});
