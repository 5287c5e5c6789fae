// Fairset: Compare Report.
import * as vscode from 'vscode';
import { InputError } from '../../engine/core/problem.js';
import type { ReportText } from '../../engine/runtime/operations/reports.js';
import { nameOf } from '../files.js';
import { askForReport, labelOf, readReport, reportText } from './documents.js';
import type { Reviewing } from './report-editor.js';
import { showResult } from './result-page.js';

/** The part of the built-in Git extension's API (extensions/git/src/api/git.d.ts) that is used here. */
interface Repository {
  getRefs(query: { sort: 'committerdate' }): Promise<{ name?: string; commit?: string }[]>;
  show(ref: string, path: string): Promise<string>;
}
interface Git {
  enabled: boolean;
  getAPI(version: 1): { getRepository(uri: vscode.Uri): Repository | null };
}

async function repositoryOf(uri: vscode.Uri): Promise<Repository | null> {
  const git = await vscode.extensions.getExtension<Git>('vscode.git')?.activate();
  return git?.enabled ? git.getAPI(1).getRepository(uri) : null;
}

async function atRevision(repository: Repository, uri: vscode.Uri, revision: string): Promise<ReportText> {
  const text = await repository.show(revision, uri.fsPath).catch(() => {
    throw new InputError('no-file', `${nameOf(uri)} is not in ${revision}, so there is nothing to compare it with.`);
  });
  return reportText(uri, text, labelOf(uri, revision));
}

async function askForOlder(uri: vscode.Uri): Promise<ReportText | undefined> {
  const repository = await repositoryOf(uri);
  const refs = (await repository?.getRefs({ sort: 'committerdate' })) ?? [];
  const file = { label: 'Another report…', description: 'Choose a file' };
  const choices = [
    { label: 'HEAD', description: 'The last commit' },
    file,
    { label: 'Branches and tags', kind: vscode.QuickPickItemKind.Separator },
    ...refs.flatMap(({ name, commit }) => (name ? [{ label: name, description: commit?.slice(0, 8) }] : [])),
  ];
  const title = `Compare ${nameOf(uri)} with`;
  const choice = repository ? await vscode.window.showQuickPick(choices, { title }) : file;
  if (!choice) return undefined;
  if (repository && choice !== file) return atRevision(repository, uri, choice.label);
  const other = await askForReport(title, uri);
  return other && readReport(other);
}

export async function compareReport(reviewing: Reviewing, uri: vscode.Uri, older?: vscode.Uri) {
  const before = await (older ? readReport(older) : askForOlder(uri));
  if (!before) return;
  const { report: comparison } = await reviewing.work.run('diff', { old: before, new: await readReport(uri) });
  return showResult(reviewing, 'Comparison', comparison, uri, ...(older ? [older] : []));
}
