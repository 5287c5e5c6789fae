// A saved report as a page, drawn from its document alone.
import * as vscode from 'vscode';
import { plural } from '../../engine/core/words.js';
import type { Remark } from '../../engine/report/remarks.js';
import type { Report } from '../../engine/report/report.js';
import type { ReportText } from '../../engine/runtime/operations/reports.js';
import { Page, type PageButton } from '../page.js';
import type { Services } from '../services.js';
import { labelOf, reportText } from './documents.js';
import type { ReportProblems } from './problems.js';
import type { Work } from './work.js';

export interface Reviewing {
  services: Services;
  work: Work;
  problems: ReportProblems;
}

const MOST_REMARKS = 3;

const BUTTONS = [
  { label: 'Compare', command: 'compareReport', help: 'Compare with HEAD, a branch or another report.' },
  { label: 'Rerun', command: 'rerunReport', help: 'Run the analysis again with the recorded options.', onDisk: true },
  { label: 'Verify', command: 'verifyReport', help: 'See whether a rerun gives the same figures.', onDisk: true },
  { label: 'Check', command: 'checkReport', help: "Check the figures against your team's policy.", onDisk: true },
  { label: 'Predict', command: 'predict', help: 'Apply this calibration to new rows.', onDisk: true },
  { label: 'Export', command: 'exportReport', help: 'Save as a web page, Markdown or CSV.' },
  { label: 'JSON', command: 'showReportJson', help: 'Show the text of the report.' },
];

export class ReportEditor {
  readonly page: Page;
  readonly document: vscode.TextDocument;
  readonly #reviewing: Reviewing;
  #report?: Report;
  /** What the other side of a diff makes of this one. */
  #comparison?: { against: vscode.Uri; verdict: string; worse: boolean };

  constructor(reviewing: Reviewing, document: vscode.TextDocument, panel: vscode.WebviewPanel) {
    [this.#reviewing, this.document] = [reviewing, document];
    this.page = new Page(reviewing.services, panel, { uri: document.uri });
    this.page.update({ title: labelOf(document.uri) });
  }

  get text(): ReportText {
    return reportText(this.document.uri, this.document.getText());
  }

  async draw(): Promise<void> {
    const { services, work } = this.#reviewing;
    const { version } = this.document;
    const opened = await work.run('open', this.text).catch((error: unknown) => services.logged(error));
    if (version !== this.document.version) return;
    this.#report = 'report' in opened ? opened.report : undefined;
    const content = 'report' in opened ? { report: opened.report } : { screen: 'unreadable', data: opened };
    const { analysis, inputs = [] } = this.#report ?? {};
    const title = services.catalog.find(({ name }) => name === analysis)?.title ?? analysis;
    const files = inputs.map(({ path, rows }) => `${path ?? 'unsaved data'}, ${plural(rows, 'row')}`);
    this.page.update({ content, subtitle: [title, ...files].filter(Boolean).join(' · ') });
    this.showState();
  }

  /** Says how this side of a diff differs from the older side, or with none stops saying so. */
  async compareWith(older?: ReportEditor): Promise<void> {
    const comparing = older && this.#reviewing.work.run('diff', { old: older.text, new: this.text });
    const found = (await comparing?.catch(() => undefined))?.report;
    this.#comparison = older &&
      found && {
        against: older.document.uri,
        verdict: found.verdict,
        worse: found.status === 'worse',
      };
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
    const offered = BUTTONS.filter(({ label, onDisk }) =>
      this.#report ? !onDisk || uri.scheme === 'file' : label === 'JSON',
    ).filter(({ label }) => label !== 'Predict' || this.#report?.calibration !== undefined);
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
