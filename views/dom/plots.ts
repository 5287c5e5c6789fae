import type { PlotlyHTMLElement } from 'plotly.js';
import type { Canvas, Chart } from '../charts/chart.js';
import { canvasOf, PAPER } from './canvas.js';
import { h } from './h.js';
import type Plotly from './plotly.js';

interface Plot {
  element: HTMLElement;
  chart: Chart;
  /** The figure on screen, as JSON. */
  drawn?: string;
}

const NEAR = 150;
const PRINTED_WIDTH = 680;
let plotly: typeof Plotly | undefined;

/** Plotly takes a while to start, so a page that is waiting for a report can ask for it early. */
export const loadPlotly = async () => (plotly ??= (await import('./plotly.js')).default);

export function isNear(element: Element, margin = NEAR): boolean {
  const { top, bottom, width } = element.getBoundingClientRect();
  return width > 0 && bottom > -margin && top < innerHeight + margin;
}

export const whenNear = (callback: () => void) =>
  new IntersectionObserver(callback, { root: document, rootMargin: `${NEAR}px` });

/** Resolves once the browser has painted. */
export const afterNextFrame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

/** The plots of one page. Each is kept across redraws, and is drawn only when it is near the viewport and has changed. */
export class Plots {
  readonly #plots = new Map<string, Plot>();
  readonly #nearby = whenNear(() => void this.paint());
  readonly #pick: (selector: string, value: string) => void;
  #paints = 0;

  constructor(pick: (selector: string, value: string) => void, signal: AbortSignal) {
    this.#pick = pick;
    const forPaper = () => this.#plots.forEach((plot) => this.#draw(plot, { ...PAPER, width: PRINTED_WIDTH }));
    addEventListener('beforeprint', forPaper, { signal });
    addEventListener('afterprint', () => void this.paint(), { signal });
    signal.addEventListener('abort', () => this.#plots.forEach((_, key) => this.#drop(key)));
  }

  elementFor(key: string, chart: Chart): HTMLElement {
    const plot = this.#plots.get(key) ?? { element: h('div', { class: 'plot', role: 'img' }), chart };
    this.#plots.set(key, Object.assign(plot, { chart }));
    plot.element.style.height = `${chart.height}px`;
    plot.element.ariaLabel = `${chart.title}. The Table button gives its figures as text.`;
    this.#nearby.observe(plot.element);
    return plot.element;
  }

  /** Resolves once the plots in view are drawn. Those just out of view wait until the reader has seen these. */
  async paint(): Promise<void> {
    if (this.#plots.size > 0) await loadPlotly();
    this.#drawWithin(0);
    const turn = ++this.#paints;
    void afterNextFrame()
      .then(afterNextFrame)
      .then(() => turn === this.#paints && this.#drawWithin(NEAR));
  }

  /** Frees the plots that a redraw left off the page. */
  prune(page: Element): void {
    for (const [key, { element }] of this.#plots) if (!page.contains(element)) this.#drop(key);
  }

  #drawWithin(margin: number): void {
    const near = [...this.#plots.values()].filter(({ element }) => isNear(element, margin));
    const canvases = near.map(({ element }) => canvasOf(element));
    near.forEach((plot, i) => this.#draw(plot, canvases[i]));
  }

  #drop(key: string): void {
    const { element } = this.#plots.get(key) as Plot;
    this.#nearby.unobserve(element);
    plotly?.purge(element);
    this.#plots.delete(key);
  }

  #draw(plot: Plot, canvas: Canvas): void {
    const { data, layout } = plot.chart.figure(canvas);
    const sized = { ...layout, width: canvas.width, height: plot.chart.height };
    const figure = JSON.stringify([data, sized]);
    if (!plotly || figure === plot.drawn) return;
    void plotly.react(plot.element, data, sized, { displayModeBar: false, doubleClick: false });
    if (plot.drawn === undefined) {
      (plot.element as PlotlyHTMLElement).on('plotly_click', ({ points: [point] }) => {
        if (plot.chart.picks && typeof point.customdata === 'string') this.#pick(plot.chart.picks, point.customdata);
      });
    }
    plot.drawn = figure;
  }
}
