import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Button, FromPage, PageState, ToPage } from '../engine/core/messages.js';
import type { Report, ReportTable } from '../engine/report/report.js';
import { saveFromView } from './save-from-view.js';
import type { Services } from './services.js';

export interface PageSettings {
  /** The file that the page is about. Charts and tables are offered to be saved beside it. */
  uri?: vscode.Uri;
  /** Answers to a view's `action` sections, by id. The progress bar's button sends "cancel". */
  actions?: Record<string, (argument: never) => unknown>;
  /** Answers a view's `related` sections. */
  analyse?: (analysis: string) => Promise<Report>;
}

export type PageButton = Omit<Button, 'id'> & { run: () => unknown };
type State = Omit<PageState<Report>, 'buttons'> & { buttons: PageButton[] };

/** Reading a large file reports a thousand steps, and each message costs the editor and the page some work. */
const PROGRESS_MS = 150;

function html(webview: vscode.Webview, dist: vscode.Uri): string {
  const nonce = randomUUID();
  const script = webview.asWebviewUri(vscode.Uri.joinPath(dist, 'webview.js')).toString();
  // Plotly writes inline styles, and draws heatmaps and saved pictures through data and blob addresses.
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src 'unsafe-inline'; img-src data: blob:`;
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Fairset</title>
<meta http-equiv="Content-Security-Policy" content="${policy}"></head>
<body><script nonce="${nonce}" src="${script}"></script></body></html>`;
}

/** Fairset's page in a webview: a dashboard, a saved report, a comparison or a model run. */
export class Page {
  readonly panel: vscode.WebviewPanel;
  readonly #services: Services;
  readonly #settings: PageSettings;
  #state: Partial<PageState<Report>> = {};
  #buttons: PageButton[] = [];
  #listening = false;
  #progressDue?: NodeJS.Timeout;

  /** A page in a new tab. */
  static open(services: Services, title: string, settings: PageSettings = {}): Page {
    const options = { retainContextWhenHidden: true, enableFindWidget: true };
    const panel = vscode.window.createWebviewPanel('fairset.page', title, vscode.ViewColumn.Active, options);
    panel.iconPath = vscode.Uri.joinPath(services.context.extensionUri, 'media', 'icon.png');
    return new Page(services, panel, settings);
  }

  /** A page in a tab that the editor made, such as a custom editor's. */
  constructor(services: Services, panel: vscode.WebviewPanel, settings: PageSettings = {}) {
    [this.#services, this.panel, this.#settings] = [services, panel, settings];
    const dist = vscode.Uri.file(services.dist);
    panel.webview.options = { enableScripts: true, localResourceRoots: [dist] };
    panel.webview.html = html(panel.webview, dist);
    const messages = panel.webview.onDidReceiveMessage((message: FromPage<ReportTable>) =>
      services.guard(() => this.#receive(message)),
    );
    panel.onDidDispose(() => {
      this.#listening = false;
      messages.dispose();
    });
  }

  /** Changes these parts of the page. It may be called before the page has loaded, and after it has closed. */
  update({ buttons, ...rest }: Partial<State>): void {
    const state: Partial<PageState<Report>> = rest;
    if (buttons) {
      this.#buttons = buttons;
      const shown = buttons.map(({ label, help, primary }) => ({ id: label, label, help, primary }));
      if (!isDeepStrictEqual(shown, this.#state.buttons)) state.buttons = shown;
    }
    this.#state = { ...this.#state, ...state };
    if (state.progress && Object.keys(state).length === 1) this.#sendProgressSoon();
    else this.#send({ type: 'update', state });
  }

  #sendProgressSoon(): void {
    if (this.#progressDue) return;
    this.#progressDue = setTimeout(() => {
      this.#progressDue = undefined;
      const { progress } = this.#state;
      if (progress) this.#send({ type: 'update', state: { progress } });
    }, PROGRESS_MS);
  }

  #inputs(): string[] {
    const { content } = this.#state;
    return content && 'report' in content ? content.report.inputs.flatMap(({ path }) => path ?? []) : [];
  }

  #send(message: ToPage<Report>): void {
    if (this.#listening) void this.panel.webview.postMessage(message);
  }

  async #receive(message: FromPage<ReportTable>): Promise<unknown> {
    const { actions = {}, analyse } = this.#settings;
    switch (message.type) {
      case 'ready':
        this.#listening = true;
        return this.#send({ type: 'update', state: this.#state });
      case 'action':
        if (Object.hasOwn(actions, message.id)) return actions[message.id](message.argument as never);
        return this.#buttons.find(({ label }) => label === message.id)?.run();
      case 'analyse':
        return analyse?.(message.analysis).then(
          (report) => this.#send({ type: 'analysed', id: message.id, report }),
          (error) => this.#send({ type: 'analysed', id: message.id, problem: this.#services.logged(error) }),
        );
      case 'save-image':
      case 'save-table':
        return saveFromView(message, this.#settings.uri, this.#inputs());
      case 'fault':
        return this.#services.log.error(`In a page: ${message.message}`);
    }
  }
}
