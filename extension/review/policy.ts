import { join } from 'node:path';
import * as vscode from 'vscode';
import { POLICY_FILE } from '../../engine/runtime/review/project.js';
import { policyFor, readReport } from './documents.js';
import type { Reviewing } from './report-editor.js';
import { showResult } from './result-page.js';

/** The draft is saved beside a report that has no policy yet. Otherwise it opens with no name, to copy rules from. */
export async function draftPolicy({ work }: Reviewing, uri: vscode.Uri): Promise<void> {
  const file = await readReport(uri);
  const { tables, recommendation } = (await work.run('open', file)).report;
  const rows = Object.values(tables).find(({ detail }) => !detail)?.rows ?? [];
  const methods = [...new Set(rows.flatMap(({ method }) => (typeof method === 'string' ? [method] : [])))];
  const choices = methods.map((label) => ({
    label,
    description: label === recommendation?.method ? 'recommended' : '',
  }));
  const title = 'Which method should the policy limit?';
  const choice = choices.length > 1 ? await vscode.window.showQuickPick(choices, { title }) : null;
  if (choice === undefined) return;
  const { content = '' } = await work.run('policy', { report: file, method: choice?.label });
  if (uri.scheme !== 'file' || (await policyFor(file))) {
    await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: 'json', content }));
    return;
  }
  const policy = vscode.Uri.file(join(file.folder, POLICY_FILE));
  const edit = new vscode.WorkspaceEdit();
  edit.createFile(policy, { contents: Buffer.from(content) });
  await vscode.workspace.applyEdit(edit);
  await vscode.window.showTextDocument(policy);
  void vscode.window.showInformationMessage(
    'These limits only describe this report: change them to what your team accepts.',
  );
}

export async function checkReport(reviewing: Reviewing, uri: vscode.Uri) {
  const file = await readReport(uri);
  const policy = await policyFor(file);
  if (policy) {
    const { report } = await reviewing.services.runJob(`Checking ${file.name}`, 'check', { report: file, policy });
    return showResult(reviewing, 'Policy check', report, uri);
  }
  const message = `There is no ${POLICY_FILE} beside this report or above it in the project.`;
  if (await vscode.window.showInformationMessage(message, 'Draft One')) await draftPolicy(reviewing, uri);
}
