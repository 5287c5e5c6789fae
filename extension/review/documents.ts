// Reports and policies as the user sees them: unsaved text first, and on any file system.
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import type { NamedText } from '../../engine/report/remarks.js';
import { refuseOversized } from '../../engine/report/size.js';
import { projectOf } from '../../engine/runtime/project.js';
import { nearestPolicy } from '../../engine/runtime/review/project.js';
import { decodeText } from '../../engine/runtime/review/read-text.js';
import type { ReportText } from '../../engine/runtime/operations/reports.js';
import { folderOf, nameOf, unsavedDocument } from '../files.js';

export const isReport = (uri: vscode.Uri): boolean => /\.fairset\.json$/i.test(uri.path);

/** The revision that a side of a Source Control diff shows. Git's own spelling of the index is "" or "~". */
export function revisionOf({ scheme, query }: vscode.Uri): string | undefined {
  if (scheme !== 'git') return undefined;
  const { ref } = JSON.parse(query) as { ref: string };
  return ref === '' || ref === '~' ? 'index' : ref.replace(/^([0-9a-f]{8})[0-9a-f]{32}/, '$1');
}

export function labelOf(uri: vscode.Uri, revision = revisionOf(uri)): string {
  return revision === undefined ? nameOf(uri) : `${nameOf(uri)} (${revision})`;
}

async function textOf(uri: vscode.Uri): Promise<string> {
  const unsaved = unsavedDocument(uri);
  if (unsaved) return unsaved.getText();
  refuseOversized((await vscode.workspace.fs.stat(uri)).size, nameOf(uri));
  return decodeText(await vscode.workspace.fs.readFile(uri));
}

/** A report that is not on disk has no files beside it, and is given the workspace only as somewhere to start from. */
export function reportText(uri: vscode.Uri, text: string, name = labelOf(uri)): ReportText {
  const folder = uri.scheme === 'git' ? dirname(uri.fsPath) : folderOf(uri);
  return { name, text, folder, project: projectOf(folder, vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath) };
}

export const readReport = async (uri: vscode.Uri): Promise<ReportText> => reportText(uri, await textOf(uri));

export async function policyFor({ folder, project }: ReportText): Promise<(NamedText & { path: string }) | undefined> {
  const path = nearestPolicy(folder, project);
  if (path === undefined) return undefined;
  const uri = vscode.Uri.file(path);
  return { path, name: nameOf(uri), text: await textOf(uri) };
}

export async function askForReport(title: string, near?: vscode.Uri): Promise<vscode.Uri | undefined> {
  const defaultUri = vscode.Uri.file(folderOf(near));
  return (await vscode.window.showOpenDialog({ title, defaultUri, filters: { 'Fairset report': ['json'] } }))?.[0];
}
