// Each analysis's view, drawn from a real report in Chromium.
import path from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { readCatalog } from '../../engine/runtime/catalog.js';
import { violations } from '../support/accessibility.mjs';
import { awkwardCsv } from '../support/awkward.mjs';
import { launchBrowser } from '../support/editor.mjs';
import { describeWith, root } from '../support/needs.js';
import { analyse, fairset, sample } from '../support/run.js';
import { openView } from '../support/view-page.mjs';

/** Text in a chart that runs into other text or off the chart, and a page that is wider than its window. */
function collisions(): string[] {
  const found = document.documentElement.scrollWidth > innerWidth ? ['the page scrolls sideways'] : [];
  for (const plot of document.querySelectorAll('.plot')) {
    const frame = plot.getBoundingClientRect();
    const labels = [...plot.querySelectorAll('text')].filter((text) => text.textContent);
    const boxes = labels.map((text) => text.getBoundingClientRect());
    boxes.forEach((a, i) => {
      if (a.left < frame.left - 1 || a.right > frame.right + 1) found.push(`${labels[i].textContent} is clipped`);
      // A line's box is taller than its letters.
      const meets = (b: DOMRect) =>
        a.left < b.right && b.left < a.right && a.top + 4 < b.bottom && b.top + 4 < a.bottom;
      const other = boxes.findIndex((b, j) => j > i && meets(b));
      if (other >= 0) found.push(`${labels[i].textContent} runs into ${labels[other].textContent}`);
    });
  }
  return found;
}

describeWith(['chromium'], 'the view of', () => {
  let browser;
  beforeAll(async () => (browser = await launchBrowser()) && undefined);
  afterAll(() => browser?.close());

  async function looksRight(report, settings = {}, more = async (page) => void page) {
    const { page, errors } = await openView(browser, report, settings);
    expect(await page.locator('.note.lead').first().textContent()).toBe(report.answer?.headline ?? report.verdict);
    expect(await page.evaluate(collisions)).toEqual([]);
    await more(page);
    await page.close();
    expect(errors).toEqual([]);
  }
  const accessible = async (page) => expect(await violations(page)).toEqual([]);

  const runnable = readCatalog(path.join(root, 'dist')).filter(({ input }) => input !== 'study');
  it.each(runnable.map((info, i) => ({ ...info, i })))('$name is legible and accessible', async ({ examples, i }) => {
    const report = JSON.parse(fairset([...examples[0].split(' '), '--json']).stdout);
    await looksRight(report, i % 2 ? { colorScheme: 'dark', width: 560 } : { width: 375 }, accessible);
  });

  it.each([
    ['audit', 2, 1100],
    ['audit', 50, 560],
    ['clusters', 50, 560],
    ['clusters', 20, 375],
  ])('%s is legible with %i awkward names, %i pixels wide', async (analysis, groups, width) => {
    await looksRight(await analyse(analysis, { name: 'awkward.csv', text: awkwardCsv(groups) }), { width });
  });

  it('an audit opens with its answer, main charts and methods, and prints every chart', async () => {
    const report = await analyse('audit', sample('wages.csv'), { group: 'parttime' });
    const { page } = await openView(browser, report, { unfolded: false });
    expect([await page.locator('.chart').count(), await page.locator('table').count()]).toEqual([2, 1]);
    expect((await page.locator('.note.advice').boundingBox()).y).toBeLessThan(400);
    await page.evaluate(() => dispatchEvent(new Event('beforeprint')));
    const printed = await page.locator('.plot:has(.main-svg)').count();
    expect([printed > 8, await page.locator('.plot').count()]).toEqual([true, printed]);
    await page.evaluate(() => dispatchEvent(new Event('afterprint')));
    expect(await page.locator('.chart').count()).toBe(2);
    await page.close();
  });

  it('an audit with no groups draws no gaps', async () => {
    const report = await analyse('audit', sample('wages.csv'), { group: [], alphas: [0.05], repeats: 2 });
    await looksRight(report, {}, async (page) => {
      expect(await page.locator('.chart .title').allTextContents()).not.toContainEqual(expect.stringContaining('gap'));
    });
  });

  it('the sweep redraws its parts at another K, with the figures of the report', async () => {
    const report = await analyse('clusters', sample('wages.csv'), { group: 'parttime' });
    const { withinClusters, betweenClusters, betweenGroups, pairGap } = report.tables.sweep.rows[2];
    await looksRight(report, {}, async (page) => {
      await page.getByRole('combobox').selectOption('3');
      const expected = [withinClusters, betweenClusters, betweenGroups, pairGap.value].map((n) => n.toFixed(2));
      await expect.poll(() => page.locator('.waterfalllayer text').allTextContents()).toEqual(expected);
    });
  });

  it('an analysis with no view of its own is its tables', async () => {
    const report = { ...(await analyse('scan', sample('wages.csv'))), analysis: 'unheard-of' };
    await looksRight(report, {}, async (page) => {
      expect(await page.locator('tbody tr').count()).toBe(report.tables.columns.rows.length);
      expect(await page.getByText('cannot be drawn').count()).toBe(0);
    });
  });

  it('a report that lacks what its view needs shows its tables', async () => {
    const report = await analyse('audit', sample('wages.csv'), { group: 'parttime' });
    delete report.tables.groups;
    const { page } = await openView(browser, report);
    expect(await page.getByText('The charts cannot be drawn').count()).toBe(1);
    expect(await page.getByRole('table', { name: 'Methods' }).locator('tbody .swatch').count()).toBe(
      report.tables.methods.rows.length,
    );
    await page.close();
  });
});
