import * as vscode from 'vscode';
import { revisionOf } from './documents.js';
import { ReportEditor, type Reviewing } from './report-editor.js';

export const VIEW_TYPE = 'fairset.report';

/** Source Control compares a commit with its parent, HEAD with the index, and the index with the working file. */
function recency({ document: { uri } }: ReportEditor): number {
  const revision = revisionOf(uri);
  return revision === undefined ? 3 : revision === 'index' ? 2 : /[~^]/.test(revision) ? 0 : 1;
}

/** Every open report. The two sides of a diff are not told of each other, so they are matched here. */
export class ReportEditors implements vscode.CustomTextEditorProvider {
  readonly #open = new Set<ReportEditor>();
  readonly #reviewing: Reviewing;

  constructor(reviewing: Reviewing) {
    this.#reviewing = reviewing;
    const webviewOptions = { retainContextWhenHidden: true, enableFindWidget: true };
    reviewing.services.context.subscriptions.push(
      vscode.window.registerCustomEditorProvider(VIEW_TYPE, this, { webviewOptions }),
      reviewing.problems.onDidChange(() => this.#open.forEach((editor) => editor.showState())),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        const changed = [...this.#open].filter((editor) => editor.document === document && contentChanges.length > 0);
        for (const editor of changed) void editor.draw().then(() => this.#pair());
      }),
    );
  }

  get active(): vscode.Uri | undefined {
    return [...this.#open].find(({ page }) => page.panel.active)?.document.uri;
  }

  resolveCustomTextEditor(document: vscode.TextDocument, panel: vscode.WebviewPanel): void {
    const editor = new ReportEditor(this.#reviewing, document, panel);
    this.#open.add(editor);
    panel.onDidChangeViewState(() => this.#pair());
    panel.onDidDispose(() => {
      this.#open.delete(editor);
      this.#pair();
    });
    void editor.draw().then(() => {
      this.#pair();
      if (document.uri.scheme === 'file') this.#reviewing.problems.refresh(document.uri.fsPath, 0);
    });
  }

  #pair(): void {
    const visible = [...this.#open].filter(({ page }) => page.panel.visible).sort((a, b) => recency(a) - recency(b));
    visible.forEach((editor, i) => {
      const { uri } = editor.document;
      const older = visible
        .slice(0, i)
        .find(({ document }) => document !== editor.document && document.uri.path === uri.path);
      void editor.compareWith(older);
    });
  }
}
