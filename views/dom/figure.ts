import type { Chart } from '../charts/chart.js';
import { type Child, h } from './h.js';
import { fileName, type Scene } from './host.js';
import { imageOf } from './image.js';
import { legendElement } from './legend.js';
import { saveTableButton, tableElement } from './table.js';

export const caption = (title: string, ...tools: Child[]) =>
  h('figcaption', {}, h('span', { class: 'title' }, title), h('span', { class: 'tools' }, ...tools));

/** A chart with its title, legend and tools, and on request its table. */
export function chartElement(chart: Chart, plot: HTMLElement, key: string, scene: Scene): HTMLElement {
  const { saveImage } = scene.host;
  const withTable = scene.memory.get(`${key} shown`) === true;
  const toggle = () => {
    scene.memory.set(`${key} shown`, !withTable);
    scene.redraw();
  };
  const save = (format: 'svg' | 'png') => {
    const click = () => void imageOf(chart, format).then((bytes) => saveImage?.(fileName(chart.title, format), bytes));
    const name = format.toUpperCase();
    return saveImage && h('button', { class: 'tool', 'aria-label': `Save ${chart.title} as ${name}`, click }, name);
  };
  const state = { 'aria-expanded': String(withTable), 'aria-label': `Table of ${chart.title}`, 'data-key': key };
  return h(
    'figure',
    { class: chart.picks ? 'chart pickable' : 'chart' },
    caption(
      chart.title,
      h('button', { class: 'tool', ...state, click: toggle }, 'Table'),
      saveTableButton(chart.table, chart.title, scene),
      save('svg'),
      save('png'),
    ),
    h('div', {}, chart.note && h('p', { class: 'hint' }, chart.note), legendElement(chart.legend)),
    h('div', {}, plot, withTable && tableElement(chart.table, `${key} table`, scene)),
  );
}
