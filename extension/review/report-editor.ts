// A saved report as a page, drawn from its document alone.
import * as vscode from 'vscode';
import { plural } from '../../engine/core/words.js';
import type { Remark } from '../../engine/report/remarks.js';
import { answerOf, type Report } from '../../engine/report/report.js';
import { Page, PANEL_OPTIONS, type PageButton } from '../page.js';
import type { Workbench } from '../workbench.js';
import { canPredict, type FileText, isWorkingFile, labelOf, type Reviewer, revisionOf } from './documents.js';
import type { ReportProblems } from './problems.js';

export interface Reviewing {
  workbench: Workbench;
  reviewer: Reviewer;
  problems: ReportProblems;
}

export const VIEW_TYPE = 'fairset.report';
const MOST_REMARKS = 3;

const BUTTONS = [
  { label: 'Compare', command: 'compareReport', help: 'Compare with HEAD, a branch or another report.' },
  { label: 'Rerun', command: 'rerunReport', help: 'Run the analysis again with the recorded options.', runs: true },
  { label: 'Verify', command: 'verifyReport', help: 'See whether a rerun gives the same figures.', runs: true },
  { label: 'Check', command: 'checkReport', help: "Check the figures against your team's policy." },
  { label: 'Predict', command: 'predict', help: 'Apply this calibration to new rows.', runs: true },
  { label: 'Export', command: 'exportReport', help: 'Save as a document, a table or code.' },
  { label: 'JSON', command: 'showReportJson', help: 'Show the text of the report.' },
];

function summaryOf(comparison: Report): string {
  const { headline, evidence } = answerOf(comparison);
  return [headline, ...evidence.slice(0, 1)].join(' ');
}

class ReportEditor {
  readonly page: Page;
  readonly document: vscode.TextDocument;
  readonly #reviewing: Reviewing;
  #report?: Report;
  #comparisons = 0;
  /** What the other side of a diff makes of this one. */
  #comparison?: { against: vscode.Uri; verdict: string; worse: boolean };

  constructor(reviewing: Reviewing, document: vscode.TextDocument, panel: vscode.WebviewPanel) {
    [this.#reviewing, this.document] = [reviewing, document];
    this.page = new Page(reviewing.workbench, panel, { uri: document.uri });
    this.page.update({ title: labelOf(document.uri) });
  }

  get text(): FileText {
    const { uri } = this.document;
    return { uri, name: labelOf(uri), text: this.document.getText() };
  }

  async draw(): Promise<void> {
    const { workbench, reviewer } = this.#reviewing;
    const { version } = this.document;
    const open = async () => ({ report: await reviewer.open(this.text) });
    const content = await open().catch((error: unknown) => ({ screen: 'unreadable', data: workbench.logged(error) }));
    if (version !== this.document.version) return;
    this.#report = 'report' in content ? content.report : undefined;
    const { analysis, inputs = [] } = this.#report ?? {};
    const title = workbench.infoOf(analysis)?.title ?? analysis;
    const files = inputs.map(({ path, rows }) => `${path ?? 'unsaved data'}, ${plural(rows, 'row')}`);
    this.page.update({ content, subtitle: [title, ...files].filter(Boolean).join(' · ') });
    this.showState();
  }

  /** Says how this side of a diff differs from the older side, or with none stops saying so. */
  async compareWith(older?: ReportEditor): Promise<void> {
    const turn = ++this.#comparisons;
    const compare = async () => older && this.#reviewing.reviewer.diff(older.text, this.text);
    const found = await compare().catch(() => undefined);
    if (turn !== this.#comparisons) return;
    this.#comparison = older &&
      found && { against: older.document.uri, verdict: summaryOf(found), worse: found.status === 'worse' };
    this.showState();
  }

  /** The buttons and the notice. */
  showState(): void {
    const remarks = this.#report ? this.#reviewing.problems.remarksOn(this.document.uri) : [];
    this.page.update({ buttons: this.#buttons(remarks), notice: this.#notice(remarks) });
  }

  #buttons(remarks: Remark[]): PageButton[] {
    const { uri } = this.document;
    const stale = remarks.some(({ code }) => code === 'stale-report');
    const primary = !this.#report ? 'JSON' : stale ? 'Rerun' : this.#comparison && 'Compare';
    const [report, canRun] = [this.#report, this.#reviewing.reviewer.canRun?.(uri)];
    const offered = BUTTONS.filter(({ label, runs }) =>
      report ? (!runs || canRun) && (label !== 'Predict' || canPredict(report)) : label === 'JSON',
    );
    return offered.map(({ label, help, command }) => ({
      label,
      help,
      primary: label === primary,
      run: () => vscode.commands.executeCommand(`fairset.${command}`, uri, this.#comparison?.against),
    }));
  }

  #notice(remarks: Remark[]) {
    const comparison = this.#comparison;
    const lines = [
      comparison && `Against ${labelOf(comparison.against)}: ${comparison.verdict}`,
      ...remarks.slice(0, MOST_REMARKS).map(({ text }) => text),
      remarks.length > MOST_REMARKS && `Problems lists ${remarks.length - MOST_REMARKS} more.`,
    ].filter(Boolean);
    const failed = remarks.some(({ level }) => level === 'error');
    const tone = failed ? 'error' : remarks.length > 0 || comparison?.worse ? 'warning' : 'info';
    return lines.length > 0 ? ({ text: lines.join('\n\n'), tone } as const) : null;
  }
}

/** Source Control compares a commit with its parent, HEAD with the index, and the index with the working file. */
function recency({ document: { uri } }: ReportEditor): number {
  const revision = revisionOf(uri);
  return revision === undefined
    ? isWorkingFile(uri)
      ? 3
      : 1
    : revision === 'index'
      ? 2
      : /[~^]/.test(revision)
        ? 0
        : 1;
}

/** Every open report. The two sides of a diff are not told of each other, so they are matched here. */
export class ReportEditors implements vscode.CustomTextEditorProvider {
  readonly #open = new Set<ReportEditor>();
  readonly #reviewing: Reviewing;

  constructor(reviewing: Reviewing) {
    this.#reviewing = reviewing;
    reviewing.workbench.context.subscriptions.push(
      vscode.window.registerCustomEditorProvider(VIEW_TYPE, this, { webviewOptions: PANEL_OPTIONS }),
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
      this.#reviewing.problems.refresh(document.uri, 0);
    });
  }

  #pair(): void {
    const visible = [...this.#open].filter(({ page }) => page.panel.visible).sort((a, b) => recency(a) - recency(b));
    visible.forEach((editor, i) => {
      // One column shows two editors only as the sides of a diff, whatever their names.
      const isOtherSide = ({ document, page }: ReportEditor) =>
        document !== editor.document &&
        (document.uri.path === editor.document.uri.path || page.panel.viewColumn === editor.page.panel.viewColumn);
      const older = visible.slice(0, i).find(isOtherSide);
      void editor.compareWith(older);
    });
  }
}
