import type { PlotlyHTMLElement } from 'plotly.js';
import { type Canvas, type Chart, type Clicked, PAPER } from '../charts/chart.js';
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

/** The room and the theme that an element has now. Light text means a dark theme. */
export function canvasOf(element: HTMLElement): Canvas {
  const { color, fontFamily, outlineColor } = getComputedStyle(element);
  const [red = 0, green = 0, blue = 0] = (color.match(/[\d.]+/g) ?? []).map(Number);
  const scheme = 0.3 * red + 0.59 * green + 0.11 * blue > 128 ? 'dark' : 'light';
  // The style sheet passes the page's background as the outline's colour, which the browser resolves for us.
  return { width: element.clientWidth, scheme, font: fontFamily, text: color, background: outlineColor };
}

export function onThemeChange(changed: () => void, signal: AbortSignal): void {
  const observer = new MutationObserver(changed);
  observer.observe(document.body, { attributeFilter: ['data-vscode-theme-id', 'data-vscode-theme-kind'] });
  signal.addEventListener('abort', () => observer.disconnect());
  for (const query of ['(prefers-color-scheme: dark)', '(forced-colors: active)'])
    matchMedia(query).addEventListener('change', changed, { signal });
}

export function isNear(element: Element, margin = NEAR): boolean {
  const { top, bottom, width } = element.getBoundingClientRect();
  return width > 0 && bottom > -margin && top < innerHeight + margin;
}

export const whenNear = (callback: () => void) =>
  new IntersectionObserver(callback, { root: document, rootMargin: `${NEAR}px` });

/** Resolves once the browser has painted. */
const afterNextFrame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

/** For the benchmark and the developer tools' profiles. It waits for the frame, since nothing is seen before that. */
export const markDrawn = () => afterNextFrame().then(() => performance.mark('fairset-drawn'));

/** The plots of one page. Each is kept across redraws, and is drawn only when it is near the viewport and has changed. */
export class Plots {
  readonly #plots = new Map<string, Plot>();
  readonly #nearby = whenNear(() => void this.paint());
  readonly #click: (chart: Chart, clicked: Clicked) => void;
  #paints = 0;

  constructor(click: (chart: Chart, clicked: Clicked) => void, signal: AbortSignal) {
    this.#click = click;
    signal.addEventListener('abort', () => this.#plots.forEach((_, key) => this.#drop(key)));
  }

  elementFor(key: string, chart: Chart): HTMLElement {
    const plot = this.#plots.get(key) ?? { element: h('div', { class: 'plot', role: 'img' }), chart };
    this.#plots.set(key, Object.assign(plot, { chart }));
    plot.element.style.height = `${chart.height}px`;
    plot.element.style.minWidth = `${chart.leastWidth ?? 0}px`;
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

  /** Draws every plot at once, since printing does not wait. */
  paintForPaper(): void {
    this.#paints++;
    this.#plots.forEach((plot) => this.#draw(plot, { ...PAPER, width: PRINTED_WIDTH }));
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
        if (point.customdata) this.#click(plot.chart, point.customdata as unknown as Clicked);
      });
    }
    plot.drawn = figure;
  }
}
