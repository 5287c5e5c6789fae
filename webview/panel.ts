import type { FromPage, PageState, ToPage } from '../engine/core/messages.js';
import { Replies } from '../engine/core/replies.js';
import type { Report, ReportTable } from '../engine/report/report.js';
import { fill, h } from '../views/dom/h.js';
import { loadPlotly } from '../views/dom/plots.js';
import { drawReport, drawSections, type Host } from '../views/draw.js';
import type { Sections } from '../views/sections.js';
import { ControlBar } from './control-bar.js';
import { markDrawn } from './mark.js';
import { ProgressBar } from './progress-bar.js';
import { button, registerToolkit } from './toolkit.js';

declare function acquireVsCodeApi(): { postMessage: (message: FromPage<ReportTable>) => void };

type State = PageState<Report>;

/** A page in the editor. It shows whatever state the extension sends, and keeps none of its own. */
export class Panel {
  readonly #editor = acquireVsCodeApi();
  readonly #replies = new Replies<Report>();
  readonly #title = h('h1');
  readonly #subtitle = h('p');
  readonly #buttons = h('div', { class: 'buttons' });
  readonly #controls = new ControlBar((options) => this.#act('options', options));
  readonly #progress = new ProgressBar(() => this.#act('cancel'));
  readonly #notice = h('p', { role: 'status', hidden: true });
  readonly #content = h('div', { class: 'content' });

  connect(): void {
    addEventListener('message', ({ data }: MessageEvent<ToPage<Report>>) => {
      if (data.type === 'update') this.#update(data.state);
      else this.#replies.settle(data.id, data.report, data.problem);
    });
    const fault = (error: unknown) =>
      this.#editor.postMessage({ type: 'fault', message: String((error as Error)?.stack ?? error) });
    addEventListener('error', ({ error, message }) => fault(error ?? message));
    addEventListener('unhandledrejection', ({ reason }) => fault(reason));
    // The answer travels while the toolkit and Plotly start.
    this.#editor.postMessage({ type: 'ready' });
    registerToolkit();
    const sticky = h('div', { class: 'sticky' }, this.#controls.bar, this.#progress.element);
    document.body.append(
      h('header', {}, h('div', {}, this.#title, this.#subtitle), this.#buttons),
      h('main', {}, sticky, this.#controls.drawer, this.#notice, this.#content),
    );
    void loadPlotly();
  }

  #act(id: string, argument?: unknown): void {
    this.#editor.postMessage({ type: 'action', id, argument });
  }

  /** Only a page with controls can run an analysis. */
  #host(): Host {
    const host: Host = {
      act: (id, argument) => this.#act(id, argument),
      saveImage: (name, bytes) => this.#editor.postMessage({ type: 'save-image', name, bytes }),
      saveTable: (name, table) => this.#editor.postMessage({ type: 'save-table', name, table }),
    };
    if (this.#controls.bar.hidden) return host;
    return {
      ...host,
      rerun: (options, analysis) =>
        analysis ? this.#act('open', { analysis, options }) : this.#act('options', options),
      analyse: (analysis) => this.#replies.ask((id) => this.#editor.postMessage({ type: 'analyse', id, analysis })),
    };
  }

  async #draw(shown: State['content']): Promise<void> {
    if (!shown) return drawSections(this.#content, []);
    if ('report' in shown) return drawReport(this.#content, shown.report, this.#host());
    const screen = (await import(`../views/screens/${shown.screen}.ts`)) as { default: (data: unknown) => Sections };
    await drawSections(this.#content, screen.default(shown.data), this.#host());
  }

  #update({ title, subtitle, buttons, notice, progress, controls, content }: Partial<State>): void {
    if (title !== undefined) this.#title.textContent = title;
    if (subtitle !== undefined) this.#subtitle.textContent = subtitle;
    if (buttons) {
      const drawn = buttons.map(({ id, label, help, primary }) =>
        button(label, () => this.#act(id), { title: help, appearance: primary ? 'primary' : 'secondary' }),
      );
      fill(this.#buttons, ...drawn);
    }
    if (notice !== undefined) {
      Object.assign(this.#notice, { hidden: !notice, className: `notice ${notice?.tone}` });
      this.#notice.textContent = notice?.text ?? '';
    }
    if (progress !== undefined) this.#progress.show(progress);
    if (controls !== undefined) this.#controls.show(controls);
    if (content !== undefined) void this.#draw(content).then(markDrawn);
  }
}
