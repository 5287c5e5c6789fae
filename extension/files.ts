// From the editor's documents to Fairset's sources, and back.
import { homedir } from 'node:os';
import { dirname, posix } from 'node:path';
import * as vscode from 'vscode';
import type { Source } from '../engine/core/request.js';

const TABLE_EXTENSIONS = [
  'csv',
  'tsv',
  'tab',
  'txt',
  'gz',
  'parquet',
  'arrow',
  'feather',
  'json',
  'jsonl',
  'ndjson',
  'xlsx',
  'ods',
  'npz',
];

export const nameOf = (uri: vscode.Uri): string => posix.basename(uri.path);

/** The file's name without its extensions. */
export const stemOf = (uri: vscode.Uri): string => nameOf(uri).replace(/(\.fairset)?\.\w+(\.gz)?$/, '');

export const sameFile = (a: vscode.Uri, b?: vscode.Uri): boolean => a.toString() === b?.toString();

/** The folder that a file's relative paths start from. */
export function folderOf(uri?: vscode.Uri): string {
  if (uri?.scheme === 'file') return dirname(uri.fsPath);
  return vscode.workspace.workspaceFolders?.[0].uri.fsPath ?? homedir();
}

export const unsavedDocument = (uri: vscode.Uri): vscode.TextDocument | undefined =>
  vscode.workspace.textDocuments.find((open) => sameFile(open.uri, uri) && (open.isDirty || open.isUntitled));

/** What the user sees: a document's unsaved text if it has any, else the file. */
export async function sourceOf(uri: vscode.Uri): Promise<Source> {
  const document = unsavedDocument(uri);
  const name = nameOf(uri);
  if (document) return { name, text: document.getText() };
  return uri.scheme === 'file' ? { path: uri.fsPath } : { name, bytes: await vscode.workspace.fs.readFile(uri) };
}

function fileIn(tab?: vscode.Tab): vscode.Uri | undefined {
  const input = tab?.input as { uri?: vscode.Uri; modified?: vscode.Uri } | undefined;
  return input?.uri ?? input?.modified;
}

/** The file in the active tab, even one that is too large or too binary to be a text document. */
export const activeFile = (): vscode.Uri | undefined => fileIn(vscode.window.tabGroups.activeTabGroup.activeTab);

export const openFiles = (): vscode.Uri[] =>
  vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.flatMap((tab) => fileIn(tab) ?? []));

export function mayBeTable(uri: vscode.Uri): boolean {
  const name = nameOf(uri).toLowerCase();
  const listed =
    TABLE_EXTENSIONS.includes(posix.extname(name).slice(1)) && !/\.(fairset|study|policy)\.json$/.test(name);
  return listed || uri.scheme === 'untitled';
}

export async function askForTable(title: string, near?: vscode.Uri): Promise<vscode.Uri | undefined> {
  const filters = { Tables: TABLE_EXTENSIONS, 'All files': ['*'] };
  return (await vscode.window.showOpenDialog({ title, filters, defaultUri: vscode.Uri.file(folderOf(near)) }))?.[0];
}

export function askWhereToSave(name: string, near?: vscode.Uri, filters?: Record<string, string[]>) {
  const defaultUri = vscode.Uri.joinPath(vscode.Uri.file(folderOf(near)), posix.basename(name));
  return vscode.window.showSaveDialog({ defaultUri, filters });
}
