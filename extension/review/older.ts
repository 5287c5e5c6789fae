// The report to compare with: one that Git holds, or another file.
import * as vscode from 'vscode';
import { InputError } from '../../engine/core/problem.js';
import { askForReport, nameOf, sameFile } from '../files.js';
import { type FileText, labelOf, readFile } from './documents.js';

/** The part of the built-in Git extension's API (extensions/git/src/api/git.d.ts) that is used here. */
interface Repository {
  getRefs(query: { sort: 'committerdate' }): Promise<{ name?: string; commit?: string }[]>;
  state: { indexChanges: { originalUri: vscode.Uri; renameUri?: vscode.Uri }[] };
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

/** A report whose renaming is staged is in that revision under its old name. */
async function atRevision(repository: Repository, file: vscode.Uri, revision: string): Promise<FileText> {
  const renamed = repository.state.indexChanges.find(({ renameUri }) => sameFile(file, renameUri));
  for (const uri of renamed ? [file, renamed.originalUri] : [file]) {
    const text = await repository.show(revision, uri.fsPath).catch(() => undefined);
    if (text !== undefined) return { uri, text, name: labelOf(uri, revision) };
  }
  throw new InputError('no-file', `${nameOf(file)} is not in ${revision}, so there is nothing to compare it with.`);
}

export async function askForOlder(uri: vscode.Uri): Promise<FileText | undefined> {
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
  return other && readFile(other);
}
