// A report's view in plain Chromium, drawn by the built dist/webview.js.
import { join } from 'node:path';

/** Opens every chapter of a page or a frame, but the last, which only repeats the tables. */
export const unfold = (page) =>
  page.evaluate(() => {
    const closed = () => document.querySelector('.chapter:not([open], .fairset > :last-child) > summary');
    while (closed()) closed().click();
  });

/** A page as tall as the view, so that every chart is drawn. `errors` collects what it throws or logs. */
export async function openView(browser, report, { colorScheme = 'light', width = 1100, unfolded = true } = {}) {
  const page = await browser.newPage({ colorScheme, viewport: { width, height: 800 } });
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  const json = JSON.stringify(report).replaceAll('<', '\\u003c');
  await page.setContent(`<!doctype html><html lang="en"><title>Report</title><header><h1>${report.analysis}</h1></header>
    <script type="application/json" id="fairset-report">${json}</script>`);
  await page.addScriptTag({ path: join(import.meta.dirname, '../../dist/webview.js') });
  await page.waitForSelector('.fairset h2').catch((cause) => {
    throw new Error(`The view was not drawn. ${errors.join('\n')}`, { cause });
  });
  if (unfolded) await unfold(page);
  await page.setViewportSize({ width, height: await page.evaluate(() => document.documentElement.scrollHeight) });
  await page.waitForFunction(() => !document.querySelector('.plot:empty'));
  return { page, errors };
}
