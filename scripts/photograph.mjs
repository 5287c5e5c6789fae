// Photographs a saved report's view, light and wide as it opens, then dark, narrow and unfolded. Build first.
// Usage: node scripts/photograph.mjs REPORT.fairset.json [--unfolded] [--phone]
import { readFileSync } from 'node:fs';
import { launchBrowser } from '../test/support/editor.mjs';
import { openView } from '../test/support/view-page.mjs';

const file = process.argv[2];
const report = JSON.parse(readFileSync(file, 'utf8'));
const browser = await launchBrowser();
for (const [colorScheme, width] of Object.entries({
  light: 1100,
  dark: process.argv.includes('--phone') ? 375 : 640,
})) {
  const unfolded = colorScheme === 'dark' || process.argv.includes('--unfolded');
  const { page, errors } = await openView(browser, report, { colorScheme, width, unfolded });
  const path = `${file.replace(/(\.fairset)?\.json$/, '')}.${colorScheme}.png`;
  await page.screenshot({ path });
  console.log([path, ...errors].join('\n'));
}
await browser.close();
