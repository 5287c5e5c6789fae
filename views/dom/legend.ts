import type { LegendEntry } from '../charts/chart.js';
import { type Child, h } from './h.js';

/** The style sheet gives it the shape of the chart's own marker. */
export function swatch({ mark, look }: Omit<LegendEntry, 'name'>): HTMLElement {
  return h('span', {
    class: `swatch ${mark === 'point' ? look?.symbol : mark}`,
    style: look && `color: light-dark(${look.light}, ${look.dark})`,
  });
}

/** Written as text, so that it wraps where Plotly's own would be clipped. */
export const legendElement = (entries: LegendEntry[]): Child =>
  entries.length > 0 && h('ul', { class: 'legend' }, ...entries.map((entry) => h('li', {}, swatch(entry), entry.name)));
