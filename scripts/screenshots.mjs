// Makes the pictures in docs/images from the packaged extension in a real editor. Build first.
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launch } from '../test/support/editor.mjs';

const root = join(import.meta.dirname, '..');
const scratch = mkdtempSync(join(tmpdir(), 'fairset-'));
const folder = join(scratch, 'samples');
cpSync(join(root, 'samples'), folder, { recursive: true });

const editor = await launch({ folder, settings: { 'workbench.colorTheme': 'Default Light Modern' } });
const { page } = editor;

async function photograph(name) {
  await page.mouse.move(0, 0);
  // Time for hovers to fade and for the charts that have just come into view.
  await page.waitForTimeout(2500);
  await page.locator('.part.editor').screenshot({ path: join(root, 'docs', 'images', `${name}.png`) });
}

try {
  await page.setViewportSize({ width: 1480, height: 940 });
  await editor.openFile('insurance.csv');
  await editor.runCommand('Fairset: Audit Prediction Sets');
  await editor.choose('ethnicity');
  const audit = await editor.findFrame('Every table of this report');
  await photograph('audit');

  await audit.getByRole('heading', { name: 'By class' }).click();
  const heatmap = audit.locator('.chart', { hasText: 'by group and class' }).first();
  await heatmap.evaluate((chart) => chart.scrollIntoView());
  await heatmap.locator('.heatmap-label text').nth(1).waitFor({ state: 'attached' });
  const { x, y } = await heatmap.locator('.heatmap-label text').nth(1).boundingBox();
  await page.mouse.click(x, y);
  await audit.getByLabel('Beside').selectOption('guarded');
  await audit.getByText('With guarded').waitFor();
  await photograph('cases');

  await audit.getByRole('button', { name: 'Columns', exact: true }).click();
  await audit.getByText('Which column is which?').waitFor();
  await page.setViewportSize({ width: 1480, height: 660 });
  await photograph('roles');
} finally {
  await editor.close();
  rmSync(scratch, { recursive: true, force: true });
}
