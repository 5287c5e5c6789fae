import { Link } from '../engine/core/link.js';
import { spelled } from '../engine/core/mention.js';
import type { ExtensionSide, PageSide, PageState } from '../engine/core/messages.js';
import type { Progress } from '../engine/core/progress.js';
import type { Report } from '../engine/report/report.js';
import { fill, h } from '../views/dom/h.js';
import { type ViewHost, viewFile } from '../views/dom/host.js';
import { loadPlotly, markDrawn } from '../views/dom/plots.js';
import { drawReport, drawSections } from '../views/draw.js';
import { caseSections } from '../views/screens/cases.js';
import { screenSections } from '../views/screens/index.js';
import { ControlBar } from './controls.js';
import { button, registerToolkit } from './toolkit.js';

declare function acquireVsCodeApi(): { postMessage: (message: object) => void; setState: (state: unknown) => void };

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
  readonly #link = new Link<ExtensionSide<Report>>((message) => this.#editor.postMessage(message), {
    update: (state) => this.#update(state),
  } satisfies PageSide<Report>);
  readonly #title = h('h1');
  readonly #subtitle = h('p');
  readonly #buttons = h('div', { class: 'buttons' });
  readonly #controls = new ControlBar((options) => this.#act('options', options));
  readonly #progress = new ProgressBar(() => this.#act('cancel'));
  readonly #notice = h('p', { role: 'status', hidden: true });
  readonly #content = h('div', { class: 'content' });
  readonly #cases = h('aside', { 'aria-label': 'Cases', hidden: true });
  #hasCases = false;

  connect(): void {
    addEventListener('message', ({ data }) => this.#link.receive(data));
    const fault = (error: unknown) => this.#link.notify('fault', { message: String((error as Error)?.stack ?? error) });
    addEventListener('error', ({ error, message }) => fault(error ?? message));
    addEventListener('unhandledrejection', ({ reason }) => fault(reason));
    // The answer travels while the toolkit and Plotly start.
    this.#link.notify('ready', {});
    registerToolkit();
    const sticky = h('div', { class: 'sticky' }, this.#controls.bar, this.#progress.element);
    document.body.append(
      h('header', {}, h('div', {}, this.#title, this.#subtitle), this.#buttons),
      h('main', {}, sticky, this.#controls.drawer, this.#notice, this.#content),
      this.#cases,
    );
    this.#cases.addEventListener('keydown', ({ key }) => key === 'Escape' && this.#act('cases', null));
    void loadPlotly();
  }

  #act(id: string, argument?: unknown): void {
    // Until the new figures come, the old ones are not offered for saving.
    if (id === 'options') this.#content.ariaBusy = 'true';
    this.#link.notify('act', { id, argument });
  }

  /** Only a page with controls can run an analysis. */
  #host(): ViewHost {
    const host: ViewHost = {
      act: (id, argument) => this.#act(id, argument),
      save: (name, bytes) => this.#link.notify('save', viewFile(name, bytes)),
    };
    if (this.#controls.bar.hidden) return host;
    return {
      ...host,
      rerun: (options, analysis) =>
        analysis ? this.#act('open', { analysis, options }) : this.#act('options', options),
      analyse: (analysis) => this.#link.call('analyse', { analysis }),
      showCases: this.#hasCases ? (keys) => this.#act('casesOf', keys) : undefined,
      control: (mention) => this.#controls.linkTo(mention),
    };
  }

  async #draw(shown: PageState<Report>['content']): Promise<void> {
    this.#content.ariaBusy = null;
    if (!shown || 'screen' in shown)
      return drawSections(this.#content, shown ? screenSections(shown) : [], this.#host());
    // Sentences link to the controls that they name, and tables give their titles.
    const { tables } = spelled(shown.report, this.#controls.spelling);
    await drawReport(this.#content, { ...shown.report, tables }, this.#host());
  }

  #showCases(page: PageState<Report>['cases']): void {
    const open = page !== null && page !== 'closed';
    [this.#hasCases, this.#cases.hidden] = [page !== null, !open];
    const across = this.#cases.querySelector('.scroller')?.scrollLeft ?? 0;
    void drawSections(this.#cases, open ? caseSections(page) : [], this.#host());
    this.#cases.querySelector('.scroller')?.scrollTo(across, 0);
  }

  #update({
    title,
    subtitle,
    buttons,
    notice,
    progress,
    controls,
    content,
    cases,
    kept,
  }: Partial<PageState<Report>>): void {
    if (kept) this.#editor.setState(kept);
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
    if (cases !== undefined) this.#showCases(cases);
    if (content !== undefined) void this.#draw(content).then(markDrawn);
  }
}
