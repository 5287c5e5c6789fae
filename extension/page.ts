import * as vscode from 'vscode';
import { Link } from '../engine/core/link.js';
import type { Button, ExtensionSide, PageSide, PageState } from '../engine/core/messages.js';
import type { Report } from '../engine/report/report.js';
import type { Workbench } from './workbench.js';

export interface PageSettings {
  /** The file that the page is about. Charts and tables are offered to be saved beside it. */
  uri?: vscode.Uri;
  /** Answers to a view's `action` sections, by id. The progress bar's button sends "cancel". */
  actions?: Record<string, (argument: never) => unknown>;
  /** Folders whose pictures the page may show. */
  pictures?: vscode.Uri[];
  /** Answers a view's `related` sections. */
  analyse?: (analysis: string) => Promise<Report>;
}

export type PageButton = Omit<Button, 'id'> & { run: () => unknown };
type Update = Partial<Omit<PageState<Report>, 'buttons'> & { buttons: PageButton[] }>;

export const PANEL_OPTIONS = { retainContextWhenHidden: true, enableFindWidget: true };

/** Reading a large file reports a thousand steps, and each message costs the editor and the page some work. */
const PROGRESS_MS = 150;

function html(webview: vscode.Webview, dist: vscode.Uri): string {
  const nonce = crypto.randomUUID();
  const script = webview.asWebviewUri(vscode.Uri.joinPath(dist, 'webview.js')).toString();
  // Plotly writes inline styles, and heatmaps and saved pictures are drawn through data and blob addresses.
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src 'unsafe-inline'; img-src data: blob: ${webview.cspSource}`;
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Fairset</title>
<meta http-equiv="Content-Security-Policy" content="${policy}"></head>
<body><script nonce="${nonce}" src="${script}"></script></body></html>`;
}

export const newPanel = (title: string, viewType = 'fairset.page'): vscode.WebviewPanel =>
  vscode.window.createWebviewPanel(viewType, title, vscode.ViewColumn.Active, PANEL_OPTIONS);

/** Fairset's page in a webview: a dashboard, a saved report, a comparison or a model run. */
export class Page {
  readonly #link: Link<PageSide<Report>>;
  #state: Partial<PageState<Report>> = {};
  #buttons: PageButton[] = [];
  #listening = false;
  #progressDue?: ReturnType<typeof setTimeout>;

  /** A page in a new tab. */
  static open = (workbench: Workbench, title: string, settings?: PageSettings): Page =>
    new Page(workbench, newPanel(title), settings);

  constructor(
    private readonly workbench: Workbench,
    readonly panel: vscode.WebviewPanel,
    { uri, actions = {}, analyse, pictures = [] }: PageSettings = {},
  ) {
    const { extensionUri } = workbench.context;
    const dist = vscode.Uri.joinPath(extensionUri, 'dist');
    panel.iconPath = vscode.Uri.joinPath(extensionUri, 'media', 'icon.png');
    panel.webview.options = { enableScripts: true, localResourceRoots: [dist, ...pictures] };
    panel.webview.html = html(panel.webview, dist);
    const act = (id: string, argument: unknown) =>
      Object.hasOwn(actions, id)
        ? actions[id](argument as never)
        : this.#buttons.find(({ label }) => label === id)?.run();
    this.#link = new Link((message) => this.#listening && void panel.webview.postMessage(message), {
      ready: () => {
        this.#listening = true;
        this.#link.notify('update', this.#state);
      },
      act: ({ id, argument }) => workbench.guard(() => act(id, argument)),
      analyse: ({ analysis }) => analyse!(analysis),
      save: (file) => workbench.guard(() => workbench.saveFromView(file, uri, this.#inputs())),
      fault: ({ message }) => workbench.log.error(`In a page: ${message}`),
    } satisfies ExtensionSide<Report>);
    const messages = panel.webview.onDidReceiveMessage(this.#link.receive);
    panel.onDidDispose(() => {
      this.#listening = false;
      messages.dispose();
    });
  }

  /** Changes these parts of the page. It may be called before the page has loaded, and after it has closed. */
  update({ buttons, ...rest }: Update): void {
    const state: Partial<PageState<Report>> = rest;
    if (buttons) {
      this.#buttons = buttons;
      // Buttons that are drawn again lose a click that is under way.
      const shown = buttons.map(({ label, help, primary }) => ({ id: label, label, help, primary }));
      if (JSON.stringify(shown) !== JSON.stringify(this.#state.buttons)) state.buttons = shown;
    }
    if (state.content && 'report' in state.content) {
      // The fitted state can be far larger than the tables, and nothing draws it.
      const report = { ...state.content.report, calibration: undefined };
      // A page with controls links to them instead.
      state.content = { report: this.#state.controls ? report : this.workbench.spelled(report, report.analysis) };
    }
    this.#state = { ...this.#state, ...state };
    if (state.progress && Object.keys(state).length === 1) this.#sendProgressSoon();
    else this.#link.notify('update', state);
  }

  #sendProgressSoon(): void {
    if (this.#progressDue) return;
    this.#progressDue = setTimeout(() => {
      this.#progressDue = undefined;
      const { progress } = this.#state;
      if (progress) this.#link.notify('update', { progress });
    }, PROGRESS_MS);
  }

  #inputs(): string[] {
    const { content } = this.#state;
    return content && 'report' in content ? content.report.inputs.flatMap(({ path }) => path ?? []) : [];
  }
}
