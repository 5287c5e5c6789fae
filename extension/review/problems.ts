// Keeps Problems up to date with every report of the workspace: damaged, stale, or outside the policy's limits.
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import type { Remark } from '../../engine/report/remarks.js';
import type { Span } from '../../engine/report/stored.js';
import { POLICY_FILE } from '../../engine/runtime/review/project.js';
import { nameOf } from '../files.js';
import type { Services } from '../services.js';
import { isReport, policyFor, readReport } from './documents.js';
import { Work } from './work.js';

interface Inspected {
  remarks: Remark[];
  /** The paths of its inputs, and of its policy. */
  inputs: string[];
  policy?: string;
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
  /** By each report's path. */
  readonly #reports = new Map<string, Inspected>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #services: Services;
  /** Its own thread, so that hashing a large input never delays opening a report. */
  readonly #work: Work;

  constructor(services: Services) {
    [this.#services, this.#work] = [services, new Work(services)];
    const watcher = vscode.workspace.createFileSystemWatcher('**/*');
    const touched = (uri: vscode.Uri) => this.#touched(uri);
    services.context.subscriptions.push(
      this.#diagnostics,
      watcher,
      watcher.onDidChange(touched),
      watcher.onDidCreate(touched),
      watcher.onDidDelete((uri) => this.#touched(uri, true)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => touched(document.uri)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => touched(uri)),
      { dispose: () => this.#timers.forEach(clearTimeout) },
    );
    const found = vscode.workspace.findFiles('**/*.fairset.json', '**/node_modules/**', MOST_REPORTS);
    void found.then((reports) => reports.forEach(touched));
  }

  remarksOn = (uri: vscode.Uri): Remark[] => (uri.scheme === 'file' && this.#reports.get(uri.fsPath)?.remarks) || [];

  /** Looks at a report again, once it and its files have been still for a moment. */
  refresh(path: string, wait = SETTLING_MS): void {
    clearTimeout(this.#timers.get(path));
    const timer = setTimeout(() => {
      void this.#inspect(vscode.Uri.file(path)).then((inspected) => {
        if (this.#timers.get(path) !== timer) return;
        if (inspected) this.#reports.set(path, inspected);
        else this.#reports.delete(path);
        this.#publish();
      });
    }, wait);
    this.#timers.set(path, timer);
  }

  /** A deleted folder is announced alone, without the files that were in it. */
  #touched(uri: vscode.Uri, deleted = false): void {
    if (uri.scheme !== 'file') return;
    if (isReport(uri)) return this.refresh(uri.fsPath);
    const affects = (path = '') => (deleted ? path.startsWith(uri.fsPath) : path === uri.fsPath);
    for (const [path, { inputs, policy }] of this.#reports) {
      if (nameOf(uri) === POLICY_FILE || [path, policy, ...inputs].some(affects)) this.refresh(path);
    }
  }

  async #inspect(uri: vscode.Uri): Promise<Inspected | undefined> {
    try {
      const file = await readReport(uri);
      const policy = await policyFor(file);
      const { remarks, inputs } = await this.#work.run('inspect', { file, policy });
      return {
        remarks,
        policy: policy?.path,
        inputs: inputs.flatMap(({ path }) => (path ? resolve(file.folder, path) : [])),
      };
    } catch (error) {
      if (!(error instanceof vscode.FileSystemError)) this.#services.logged(error);
    }
  }

  #publish(): void {
    const entries = [...this.#reports].flatMap(([path, { remarks, policy = path }]) =>
      remarks.map((remark) => diagnosticOf(remark, vscode.Uri.file(path), vscode.Uri.file(policy))),
    );
    // Every report under a damaged policy finds the same fault in it.
    const distinct = new Map(entries.map((entry) => [`${entry[0].fsPath} ${entry[1][0].message}`, entry]));
    this.#diagnostics.clear();
    this.#diagnostics.set([...distinct.values()]);
    this.#changed.fire();
  }
}
