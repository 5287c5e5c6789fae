import type { Chart, LegendEntry } from '../charts/chart.js';
import { chartToSvg } from '../svg/svg.js';
import { type Child, h } from './h.js';
import { drillOf, fileName, type Scene } from './host.js';
import { saveTableButton, swatch, tableElement } from './table.js';

export const caption = (title: string, ...tools: Child[]) =>
  h('figcaption', {}, h('span', { class: 'title' }, title), h('span', { class: 'tools' }, ...tools));

/** Written as text, so that it wraps where Plotly's own would be clipped. */
const legendElement = (entries: LegendEntry[]): Child =>
  entries.length > 0 && h('ul', { class: 'legend' }, ...entries.map((entry) => h('li', {}, swatch(entry), entry.name)));

/** The picture that the command line saves too. A PNG has two pixels to each of its points. */
async function imageOf(chart: Chart, subject: string, format: 'svg' | 'png'): Promise<Uint8Array> {
  const svg = chartToSvg(chart, subject);
  if (format === 'svg') return new TextEncoder().encode(svg);
  const image = h('img', { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
}

/** A chart with its title, legend and tools, and on request its table. */
export function chartElement(chart: Chart, plot: HTMLElement, key: string, scene: Scene): HTMLElement {
  const { save: saveImage } = scene.host;
  const subject = scene.subject();
  const withTable = scene.memory.get(`${key} shown`) === true;
  const toggle = () => {
    scene.memory.set(`${key} shown`, !withTable);
    scene.redraw();
  };
  const save = (format: 'svg' | 'png') => {
    const click = () =>
      void imageOf(chart, subject, format).then((bytes) => saveImage?.(fileName(chart.title, format), bytes));
    const name = format.toUpperCase();
    return (
      saveImage && h('button', { class: 'tool save', 'aria-label': `Save ${chart.title} as ${name}`, click }, name)
    );
  };
  const hint = [chart.note, chart.picks && 'Click a point to look into it.'].filter(Boolean).join(' ');
  const state = { 'aria-expanded': String(withTable), 'aria-label': `Table of ${chart.title}`, 'data-key': key };
  return h(
    'figure',
    { class: chart.picks || drillOf(chart, scene.host) ? 'chart pickable' : 'chart' },
    caption(
      chart.title,
      h('button', { class: 'tool', ...state, click: toggle }, 'Table'),
      saveTableButton(chart.table, chart.title, scene),
      save('svg'),
      save('png'),
    ),
    h('div', {}, hint && h('p', { class: 'hint' }, hint), legendElement(chart.legend)),
    h(
      'div',
      {},
      h('div', { class: 'scroller', tabindex: chart.leastWidth && 0 }, plot),
      withTable && tableElement(chart, `${key} table`, scene),
    ),
  );
}
