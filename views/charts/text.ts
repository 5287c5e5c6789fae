import { formatCell } from '../../engine/report/format.js';
import type { ReportTable, Row } from '../../engine/report/report.js';

/** Plotly reads tags and entities in any text that it is given. */
export const escaped = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** About how wide text is at the charts' size. Measuring it would cost Plotly a second layout of every chart. */
export function widthOf(text: string): number {
  let width = 0;
  for (const letter of text) width += letter >= '\u2e80' ? 12.5 : /[A-Z@%mw]/.test(letter) ? 9.5 : 7;
  return width;
}

/** Cut in the middle, since long names often differ only at one end. */
export function shortened(text: string, room: number): string {
  if (widthOf(text) <= room) return text;
  const letters = [...text];
  const cut = (kept: number) => `${letters.slice(0, kept).join('')}…${letters.slice(-kept).join('')}`;
  let kept = Math.ceil(room / 14);
  while (kept > 1 && widthOf(cut(kept)) > room) kept--;
  return cut(kept);
}

/** A row's keys and these figures, each with its interval and floor. */
export function hoverText(table: ReportTable, row: Row, ...figures: string[]): string {
  const line = (name: string) => `${table.columns[name].title}: ${formatCell(row[name], table.columns[name])}`;
  return [...new Set([...table.keys, ...figures])].map((name) => escaped(shortened(line(name), 400))).join('<br>');
}
