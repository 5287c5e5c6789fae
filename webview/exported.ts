import type { Report } from '../engine/report/report.js';
import { h } from '../views/dom/h.js';
import { drawReport } from '../views/draw.js';
import { markDrawn } from './mark.js';

function download(name: string, content: string | Uint8Array): void {
  const href = URL.createObjectURL(new Blob([content as BlobPart]));
  h('a', { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** Draws the report whose JSON `holder` contains into the page's `main`, which it adds if there is none. */
export function showExported(holder: HTMLElement): void {
  const main = document.querySelector('main') ?? document.body.appendChild(h('main'));
  void drawReport(main, JSON.parse(holder.textContent) as Report, {
    saveImage: download,
    saveTable: (name, table) =>
      void import('../engine/report/csv.js').then(({ tableToCsv }) => download(name, tableToCsv(table))),
  }).then(markDrawn);
}
