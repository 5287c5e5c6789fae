import * as vscode from 'vscode';
import { InputError, toProblem } from '../../engine/core/problem.js';
import { nameOf } from '../files.js';
import { plain } from '../services.js';
import { readReport, reportText } from './documents.js';
import type { Reviewing } from './report-editor.js';
import { showResult } from './result-page.js';

/** The new report replaces the text as an unsaved edit, so the old one is never lost without the user saving. */
export async function rerunReport(reviewing: Reviewing, uri: vscode.Uri): Promise<void> {
  const { services, work } = reviewing;
  if (uri.scheme !== 'file') throw new InputError('cannot-rerun', 'Only a report that is saved on disk can be rerun.');
  const file = await readReport(uri);
  const run = (anywhere: boolean) => services.runJob(`Rerunning ${file.name}`, 'rerun', { report: file, anywhere });
  const text = await run(false).catch(async (error: unknown) => {
    if (toProblem(error).code !== 'outside-project') throw error;
    const { inputs } = (await work.run('open', file)).report;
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
    const [old, rerun] = [
      { ...file, name: `${nameOf(uri)} (before)` },
      reportText(uri, text, `${nameOf(uri)} (rerun)`),
    ];
    showResult(reviewing, 'Comparison', (await work.run('diff', { old, new: rerun })).report, uri);
  };
  void services.guard(offer);
}
