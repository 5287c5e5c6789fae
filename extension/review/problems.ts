// Keeps Problems up to date with every report of the workspace: damaged, stale, or outside the policy's limits.
import * as vscode from 'vscode';
import type { Remark } from '../../engine/report/remarks.js';
import { POLICY_FILE } from '../../engine/report/file.js';
import type { Span } from '../../engine/report/stored.js';
import { isReport, isWithin, nameOf } from '../files.js';
import type { Workbench } from '../workbench.js';
import { isWorkingFile, policyFor, readFile, type Reviewer } from './documents.js';

interface Inspected {
  uri: vscode.Uri;
  remarks: Remark[];
  inputs: vscode.Uri[];
  policy?: vscode.Uri;
}

const SETTLING_MS = 400;
const MOST_REPORTS = 500;

const rangeOf = ({ line, from, to }: Span) => new vscode.Range(line - 1, from, line - 1, to);

function diagnosticOf(remark: Remark, report: vscode.Uri, policy: vscode.Uri): [vscode.Uri, vscode.Diagnostic[]] {
  const { level, code, text, inReport, inPolicy } = remark;
  const severity = level === 'error' ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Warning;
  const message = code === 'unmatched-rule' ? `${text} (For ${nameOf(report)}.)` : text;
  const diagnostic = new vscode.Diagnostic(rangeOf((inReport ?? inPolicy) as Span), message, severity);
  diagnostic.source = 'Fairset';
  diagnostic.code = code;
  if (inReport && inPolicy) {
    const rule = new vscode.Location(policy, rangeOf(inPolicy));
    diagnostic.relatedInformation = [new vscode.DiagnosticRelatedInformation(rule, 'The rule.')];
  }
  return [inReport ? report : policy, [diagnostic]];
}

export class ReportProblems {
  readonly #diagnostics = vscode.languages.createDiagnosticCollection('fairset-review');
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  /** By each report's address. */
  readonly #reports = new Map<string, Inspected>();
  readonly #timers = new Map<string, ReturnType<typeof setTimeout>>();

  constructor(
    private readonly workbench: Workbench,
    private readonly reviewer: Reviewer,
  ) {
    const watcher = vscode.workspace.createFileSystemWatcher('**/*');
    const touched = (uri: vscode.Uri) => this.#touched(uri);
    workbench.context.subscriptions.push(
      this.#diagnostics,
      watcher,
      watcher.onDidChange(touched),
      watcher.onDidCreate(touched),
      watcher.onDidDelete(touched),
      vscode.workspace.onDidChangeTextDocument(({ document }) => touched(document.uri)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => touched(uri)),
      { dispose: () => this.#timers.forEach(clearTimeout) },
    );
    const found = vscode.workspace.findFiles('**/*.fairset.json', '**/node_modules/**', MOST_REPORTS);
    void found.then((reports) => reports.forEach(touched));
  }

  remarksOn = (uri: vscode.Uri): Remark[] => this.#reports.get(uri.toString())?.remarks ?? [];

  /** Looks at a report again, once it and its files have been still for a moment. */
  refresh(uri: vscode.Uri, wait = SETTLING_MS): void {
    if (!isWorkingFile(uri)) return;
    const key = uri.toString();
    clearTimeout(this.#timers.get(key));
    const timer = setTimeout(() => {
      void this.#inspect(uri).then((inspected) => {
        if (this.#timers.get(key) !== timer) return;
        if (inspected) this.#reports.set(key, inspected);
        else this.#reports.delete(key);
        this.#publish();
      });
    }, wait);
    this.#timers.set(key, timer);
  }

  /** A deleted folder is announced alone, without the files that were in it, and an input may be a folder. */
  #touched(uri: vscode.Uri): void {
    if (!isWorkingFile(uri)) return;
    if (isReport(uri)) return this.refresh(uri);
    const affects = (other?: vscode.Uri) => other !== undefined && (isWithin(uri, other) || isWithin(other, uri));
    for (const { uri: report, inputs, policy } of this.#reports.values()) {
      if (nameOf(uri) === POLICY_FILE || [report, policy, ...inputs].some(affects)) this.refresh(report);
    }
  }

  async #inspect(uri: vscode.Uri): Promise<Inspected | undefined> {
    try {
      const [file, policy] = [await readFile(uri), await policyFor(this.reviewer, uri)];
      return { ...(await this.reviewer.inspect(file, policy)), uri, policy: policy?.uri };
    } catch (error) {
      if (!(error instanceof vscode.FileSystemError)) this.workbench.logged(error);
    }
  }

  #publish(): void {
    const entries = [...this.#reports.values()].flatMap(({ uri, remarks, policy = uri }) =>
      remarks.map((remark) => diagnosticOf(remark, uri, policy)),
    );
    // Every report under a damaged policy finds the same fault in it.
    const distinct = new Map(entries.map((entry) => [`${entry[0].fsPath} ${entry[1][0].message}`, entry]));
    this.#diagnostics.clear();
    this.#diagnostics.set([...distinct.values()]);
    this.#changed.fire();
  }
}
