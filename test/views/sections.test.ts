import path from 'node:path';
import { build } from 'esbuild';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { launchBrowser } from '../support/editor.mjs';
import { describeWith } from '../support/needs.js';

const AWKWARD = ['<b>a</b>', '1', '2020-01', '__proto__', '&amp;', '非常勤の労働者'];
const numbered = (n: number) => Array.from({ length: n }, (_, i) => `g${i}`);

describeWith(['chromium'], 'sections in a shadow root', () => {
  let browser, script, page, errors;
  beforeAll(async () => {
    const entryPoints = [path.join(import.meta.dirname, 'gallery.ts')];
    const settings = {
      bundle: true,
      minify: true,
      write: false,
      define: { global: 'globalThis' },
      alias: { 'csv-stringify/sync': 'csv-stringify/browser/esm/sync' },
      loader: { '.css': 'text' as const },
    };
    script = (await build({ entryPoints, ...settings })).outputFiles[0].text;
    browser = await launchBrowser();
  });
  afterEach(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  afterAll(() => browser?.close());

  const draw = (...args) => page.evaluate((given) => (window as any).draw(...given), args);
  async function open(names: string[], height = 3200) {
    page = await browser.newPage({ viewport: { width: 1100, height } });
    errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    await page.addScriptTag({ content: script });
    await draw(names);
  }
  const figure = (title: string) => page.locator('figure', { has: page.getByText(title, { exact: true }) });
  const ticks = (title: string) => figure(title).locator('.ytick text').allTextContents();
  const textColour = () =>
    figure('Dots')
      .locator('.ytick text')
      .first()
      .evaluate((text) => text.style.fill);

  it('draws every name as it is, whatever it looks like', async () => {
    await open(AWKWARD);
    for (const title of ['Dots', 'Bars', 'Heatmap']) expect(await ticks(title)).toEqual(AWKWARD);
    expect(await figure('Dots').locator('.scatterlayer .point').count()).toBe(2 * AWKWARD.length);
    expect(await figure('Groups').locator('tbody th:nth-child(2)').allTextContents()).toEqual([...AWKWARD, ...AWKWARD]);
  });

  it('draws the extremes of a thousand groups, and says so', async () => {
    await open(numbered(1000), 6000);
    const drawn = await ticks('Bars');
    // Sizes rise with 7g mod 1000, which is least at g0 and greatest at g857.
    expect([drawn.length, drawn[0], drawn.at(-1)]).toEqual([60, 'g0', 'g857']);
    expect(await figure('Bars').textContent()).toContain('60 lowest and highest of 1,000');
    expect(await figure('Groups').locator('tbody tr').count()).toBe(15);
    await figure('Groups')
      .getByRole('button', { name: /Show 500 more/ })
      .click();
    expect(await figure('Groups').locator('tbody tr').count()).toBe(515);
  });

  it('draws a chart only when it comes near', async () => {
    await open(AWKWARD, 400);
    expect(await ticks('Heatmap')).toEqual([]);
    await figure('Heatmap').scrollIntoViewIfNeeded();
    await expect.poll(() => ticks('Heatmap'), { timeout: 30_000 }).toEqual(AWKWARD);
  });

  it('keeps the sorting, the choice, the focus and the place when new figures come', async () => {
    await open(['a', 'b', 'c'], 400);
    await page.getByRole('combobox').selectOption('3');
    await figure('Groups').getByRole('button', { name: 'Set size' }).focus();
    await page.keyboard.press('Enter');
    await page.keyboard.press('Enter');
    const place = await page.evaluate(() => scrollY);
    await draw(['a', 'b', 'c'], 1);
    expect(await figure('Groups').locator('tbody tr').first().textContent()).toMatch(/^marginalc3\.67/);
    expect(await page.getByText('K is 3').count()).toBe(1);
    expect(await page.locator('button:focus').textContent()).toBe('Set size');
    expect(await page.evaluate(() => scrollY)).toBe(place);
  });

  it('sets a selector from a click on a point', async () => {
    await open(['a', 'b']);
    const { x, y, width, height } = await figure('Lines').locator('.point').nth(1).boundingBox();
    await page.mouse.click(x + width / 2, y + height / 2);
    await page.getByText('K is 2').waitFor();
    expect(await page.getByRole('combobox').inputValue()).toBe('2');
  });

  it('shows methods with the same figures on one line', async () => {
    await open(['a']);
    expect(await figure('Twins').locator('tbody th').allInnerTexts()).toEqual(['marginal\nguardedbest', 'mondrian']);
  });

  it('draws no bars for rounding error', async () => {
    await open(['a']);
    const widths = await page
      .locator('figure:has-text("Nothing") .point path')
      .evaluateAll((bars) => bars.map((bar) => bar.getBBox().width));
    expect([widths.length, Math.max(...widths) < 6]).toEqual([7, true]);
  });

  it('follows the theme', async () => {
    await open(['a', 'b']);
    expect(await textColour()).toBe('rgb(31, 35, 40)');
    await page.emulateMedia({ colorScheme: 'dark' });
    await expect.poll(textColour, { timeout: 30_000 }).toBe('rgb(230, 237, 243)');
  });

  it('hands the host pictures that stand alone, and whole tables', async () => {
    await open(AWKWARD);
    const saved = () => page.evaluate(() => (window as any).saved);
    for (const [i, format] of ['SVG', 'PNG', 'CSV'].entries()) {
      await page.getByRole('button', { name: `Save Dots as ${format}` }).click();
      await expect.poll(saved, { timeout: 30_000 }).toHaveLength(i + 1);
    }
    const [svg, png, csv] = await saved();
    const words = await page.evaluate(
      (text) => new DOMParser().parseFromString(text, 'image/svg+xml').documentElement.textContent,
      svg.text,
    );
    for (const word of ['Dots', 'equal-size', 'target 90.0%', ...AWKWARD]) expect(words).toContain(word);
    expect([png.name, png.text.slice(1, 4)]).toEqual(['dots.png', 'PNG']);
    expect([csv.name, csv.text.trim().split('\n').length]).toEqual(['dots.csv', 1 + 12]);
  });

  it('leaves nothing when erased', async () => {
    await open(['a', 'b']);
    await page.evaluate(() => (window as any).erase());
    expect(await page.locator('figure').count()).toBe(0);
  });
});
