// The script of every page: in the editor it follows the extension's messages, and in exported HTML it draws the
// report that the file holds.
import type { Report } from '../engine/report/report.js';
import { h } from '../views/dom/h.js';
import { markDrawn } from '../views/dom/plots.js';
import { drawReport } from '../views/draw.js';
import styles from './page.css';
// Behind `import()`, the bundle would keep and start every component of the toolkit, used or not.
import { Panel } from './panel.js';

function download(name: string, content: Uint8Array): void {
  const href = URL.createObjectURL(new Blob([content as BlobPart]));
  h('a', { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** Draws the report whose JSON `holder` contains into the page's `main`, which it adds if there is none. */
async function showExported(holder: HTMLElement): Promise<void> {
  const main = document.querySelector('main') ?? document.body.appendChild(h('main'));
  await drawReport(main, JSON.parse(holder.textContent) as Report, { save: download });
  await markDrawn();
}

document.head.append(h('style', {}, styles));
const embedded = document.getElementById('fairset-report');
if (embedded) void showExported(embedded);
else new Panel().connect();
