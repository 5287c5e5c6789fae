import { afterAll, beforeAll, expect, it } from 'vitest';
import { launchBrowser } from '../support/editor.mjs';
import { describeWith } from '../support/needs.js';
import { analyse, sample } from '../support/run.js';
import { openView } from '../support/view-page.mjs';
import { impactOf, smallLog, without } from './logs.js';

describeWith(['chromium'], 'the view of an impact report', () => {
  let browser: any;
  beforeAll(async () => void (browser = await launchBrowser()));
  afterAll(() => browser?.close());

  it.each<[string, () => Promise<any>, number, string]>([
    ['the sample', () => analyse('impact', sample('decisions.csv')), 9, 'of maxROR for each label of gap'],
    ['many groups', () => impactOf(smallLog({ items: 400, groups: 20 })), 9, 'g19'],
    ['one group', () => impactOf(without(smallLog(), 'group')), 6, 'Odds ratios against control'],
  ])('draws %s', async (_, report, charts, text) => {
    const { page, errors } = await openView(browser, await report());
    expect(await page.locator('.plot').count()).toBe(charts);
    expect(await page.textContent('.fairset')).toContain(text);
    expect(errors).toEqual([]);
  });
});
