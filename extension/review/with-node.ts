// Review where there is Node: the work is a worker's, and a report's data can be hashed and rerun.
import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import * as vscode from 'vscode';
import { InputError, toProblem } from '../../engine/core/problem.js';
import type { InputOf, OperationName, ResultOf } from '../../engine/runtime/operations/index.js';
import type { ReportText } from '../../engine/runtime/operations/reports.js';
import { projectOf } from '../../engine/runtime/project.js';
import type { WorkerClient } from '../../engine/runtime/worker/client.js';
import { folderOf, nameOf, parentOf, stemOf } from '../files.js';
import type { Services } from '../services.js';
import { plain } from '../workbench.js';
import { type FileText, readFile, type Reviewer, workingFile } from './documents.js';
import { exportReport } from './export.js';
import { registerReview, showResult } from './index.js';
import type { Reviewing } from './report-editor.js';

const IDLE_MS = 120_000;

/** Runs quick operations on a thread that ends when it has been idle for a while. */
class IdleWorker {
  readonly #worker: WorkerClient;
  #pending = 0;
  #idle?: NodeJS.Timeout;

  constructor(services: Services) {
    this.#worker = services.worker();
    services.context.subscriptions.push(this);
  }

  async run<Name extends OperationName>(name: Name, input: InputOf<Name>): Promise<ResultOf<Name>> {
    this.#pending++;
    clearTimeout(this.#idle);
    try {
      return await this.#worker.run(name, input);
    } finally {
      if (--this.#pending === 0) this.#idle = setTimeout(() => this.#worker.stop(), IDLE_MS);
    }
  }

  dispose(): void {
    clearTimeout(this.#idle);
    this.#worker.stop();
  }
}

const projectAround = (uri: vscode.Uri) =>
  projectOf(folderOf(uri), vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath);

/** A report on a virtual file system has no data on this disk, so it is given a folder that holds none. */
function onDisk({ dist }: Services, { uri, name, text }: FileText): ReportText {
  const file = workingFile(uri);
  const nowhere = join(dist, 'no data');
  const [folder, project] = file.scheme === 'file' ? [folderOf(file), projectAround(file)] : [nowhere, nowhere];
  return { name, text, folder, project };
}

function workerReviewer(services: Services): Reviewer {
  // Hashing a large input must never delay opening a report.
  const [quick, hashing] = [new IdleWorker(services), new IdleWorker(services)];
  const source = (file: FileText) => onDisk(services, file);
  const textOf = ({ name, text }: FileText) => ({ name, text });
  return {
    endings: ['html', 'md', 'svg', 'tex', 'csv', 'py', 'mjs', 'sql'],
    writesCards: true,
    canRun: ({ scheme }) => scheme === 'file',
    projectOf: (uri) =>
      uri.scheme === 'file'
        ? vscode.Uri.file(projectAround(uri))
        : (vscode.workspace.getWorkspaceFolder(uri)?.uri ?? parentOf(uri)),
    open: async (file) => (await quick.run('open', source(file))).report,
    diff: async (before, after) => (await quick.run('diff', { old: source(before), new: source(after) })).report,
    draft: async (file, method) => (await quick.run('policy', { report: source(file), method })).content ?? '',
    check: async (file, policy) =>
      (await services.runJob(`Checking ${file.name}`, 'check', { report: source(file), policy: textOf(policy) }))
        .report,
    async inspect(file, policy) {
      const report = source(file);
      const { remarks, inputs } = await hashing.run('inspect', { file: report, policy: policy && textOf(policy) });
      return {
        remarks,
        inputs: inputs.flatMap(({ path }) => (path ? vscode.Uri.file(resolve(report.folder, path)) : [])),
      };
    },
    async export({ report, sources }, target, { ending, ...choices }) {
      // The worker writes only to this disk.
      const out = target.scheme === 'file' ? target.fsPath : join(tmpdir(), `${randomUUID()}.${ending}`);
      const reports = [{ report, folder: folderOf(sources[0] && workingFile(sources[0])) }];
      const keep = sources.map(({ fsPath }) => fsPath);
      await services.runJob(`Saving ${nameOf(target)}`, 'export', { reports, out, ...choices }, { keep });
      if (target.scheme === 'file') return;
      const bytes = await vscode.workspace.fs.readFile(vscode.Uri.file(out));
      await rm(out);
      await services.save(
        target,
        bytes,
        sources[0],
        report.inputs.flatMap(({ path }) => path ?? []),
      );
    },
  };
}

/** The new report replaces the text as an unsaved edit, so the old one is never lost without the user saving. */
async function rerunReport(services: Services, reviewing: Reviewing, uri: vscode.Uri): Promise<void> {
  const { reviewer } = reviewing;
  if (uri.scheme !== 'file') throw new InputError('cannot-rerun', 'Only a report that is saved on disk can be rerun.');
  const file = await readFile(uri);
  const run = (anywhere: boolean) =>
    services.runJob(`Rerunning ${file.name}`, 'rerun', { report: onDisk(services, file), anywhere });
  const text = await run(false).catch(async (error: unknown) => {
    if (toProblem(error).code !== 'outside-project') throw error;
    const { inputs } = await reviewer.open(file);
    const detail = `Its inputs, from its own folder:\n${inputs.map(({ path }) => path).join('\n')}`;
    const question = 'This report reads files outside its project. Read them?';
    return (await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Rerun')) && run(true);
  });
  if (text === undefined) return;
  if (text === file.text.replaceAll('\r\n', '\n')) {
    return void vscode.window.showInformationMessage(
      plain(`${file.name} is up to date: a rerun gives the same report.`),
    );
  }
  const document = await vscode.workspace.openTextDocument(uri);
  const edit = new vscode.WorkspaceEdit();
  edit.replace(uri, new vscode.Range(0, 0, document.lineCount, 0), text);
  if (!(await vscode.workspace.applyEdit(edit))) throw new InputError('read-only', `${file.name} cannot be changed.`);
  const offer = async () => {
    const message = plain(`${file.name} has the new figures. Save it to keep them.`);
    const choice = await vscode.window.showInformationMessage(message, 'Save', 'Compare');
    if (choice === 'Save') await document.save();
    if (choice !== 'Compare') return;
    const [before, after] = [
      { ...file, name: `${file.name} (before)` },
      { uri, text, name: `${file.name} (rerun)` },
    ];
    showResult(reviewing, 'Comparison', await reviewer.diff(before, after), uri);
  };
  void services.guard(offer);
}

export function registerReviewWithNode(services: Services): void {
  const { reviewing, command } = registerReview(services, workerReviewer(services));
  command('rerunReport', (uri) => rerunReport(services, reviewing, uri));
  command('verifyReport', async (uri) => {
    const file = onDisk(services, await readFile(uri));
    const { report } = await services.runJob(`Verifying ${file.name}`, 'verify', { report: file });
    return showResult(reviewing, 'Verification', report, uri);
  });
  services.dashboardActions.push({
    label: 'Export',
    help: 'Save as a document, a table or code.',
    run: ({ outcome: { report }, uri }) =>
      exportReport(reviewing.reviewer, { report, sources: uri ? [uri] : [] }, uri ? stemOf(uri) : report.analysis),
  });
}
