import type { FromPage, PageState, ToPage } from '../engine/core/messages.js';
import type { Progress } from '../engine/core/progress.js';
import { Replies } from '../engine/core/replies.js';
import type { Report, ReportTable } from '../engine/report/report.js';
import { fill, h } from '../views/dom/h.js';
import type { Host } from '../views/dom/host.js';
import { loadPlotly, markDrawn } from '../views/dom/plots.js';
import { drawSections } from '../views/draw.js';
import { reportSections } from '../views/report-sections.js';
import { screenSections } from '../views/screens/index.js';
import { ControlBar } from './controls.js';
import { button, registerToolkit } from './toolkit.js';

declare function acquireVsCodeApi(): { postMessage: (message: FromPage<ReportTable>) => void };

type State = PageState<Report>;

/** Work that ends sooner shows nothing, so that a changed option neither flickers nor waits for a repaint. */
const QUIET_MS = 400;

class ProgressBar {
  readonly element = h('div', { class: 'progress', hidden: true });
  readonly #stage = h('span', { role: 'status' });
  readonly #meter = h('progress', { 'aria-label': 'Progress' });
  #timer?: ReturnType<typeof setTimeout>;

  constructor(cancel: () => void) {
    this.element.append(this.#meter, this.#stage, button('Cancel', cancel, {}));
  }

  show(progress: Progress | null): void {
    if (!progress) {
      clearTimeout(this.#timer);
      [this.#timer, this.element.hidden] = [undefined, true];
      return;
    }
    this.#timer ??= setTimeout(() => (this.element.hidden = false), QUIET_MS);
    this.#stage.textContent = progress.stage;
    if (progress.fraction === undefined) this.#meter.removeAttribute('value');
    else this.#meter.value = progress.fraction;
  }
}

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
    const sections = !shown ? [] : 'report' in shown ? await reportSections(shown.report) : screenSections(shown);
    await drawSections(this.#content, sections, this.#host());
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
