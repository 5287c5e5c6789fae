// From the editor's documents to Fairset's sources, and back.
import * as vscode from 'vscode';
import type { Source } from '../engine/core/request.js';

const TABLE_EXTENSIONS = 'csv tsv tab txt gz parquet arrow feather json jsonl ndjson xlsx ods npz'.split(' ');

export const nameOf = (uri: vscode.Uri): string => uri.path.slice(uri.path.lastIndexOf('/') + 1);

/** The file's name without its extensions. */
export const stemOf = (uri: vscode.Uri): string => nameOf(uri).replace(/(\.fairset)?\.\w+(\.gz)?$/, '');

export const sameFile = (a: vscode.Uri, b?: vscode.Uri): boolean => a.toString() === b?.toString();

/** Whether `uri` is `folder`, or lies under it. */
export const isWithin = (folder: vscode.Uri, uri: vscode.Uri): boolean =>
  `${uri.toString()}/`.startsWith(`${folder.toString()}/`);

export const exists = (uri: vscode.Uri): PromiseLike<boolean> =>
  vscode.workspace.fs.stat(uri).then(Boolean, () => false);

export const parentOf = (uri: vscode.Uri): vscode.Uri => vscode.Uri.joinPath(uri, '..');

/** The workspace, or with none open the user's home folder, which a browser does not have. */
function startingFolder(): vscode.Uri {
  const { USERPROFILE, HOME = '/' } = typeof process === 'object' ? process.env : ({} as NodeJS.ProcessEnv);
  return vscode.workspace.workspaceFolders?.[0].uri ?? vscode.Uri.file(USERPROFILE ?? HOME);
}

/** The folder that a file's relative paths start from. */
export const folderOf = (uri?: vscode.Uri): string =>
  (uri?.scheme === 'file' ? parentOf(uri) : startingFolder()).fsPath;

/** Where a dialog about this file opens. */
function folderNear(uri?: vscode.Uri): vscode.Uri {
  const isStored =
    uri && (uri.scheme === 'file' || vscode.workspace.getWorkspaceFolder(uri)?.uri.scheme === uri.scheme);
  return isStored ? parentOf(uri) : startingFolder();
}

/** A sample is opened as a copy, in a folder of the editor's own where nobody would look for their work. */
const isSample = (uri?: vscode.Uri) => uri?.path.includes('/globalStorage/fairset.fairset/') === true;

export const unsavedDocument = (uri: vscode.Uri): vscode.TextDocument | undefined =>
  vscode.workspace.textDocuments.find((open) => sameFile(open.uri, uri) && (open.isDirty || open.isUntitled));

/** What the user sees: a document's unsaved text if it has any, else the file. */
export async function sourceOf(uri: vscode.Uri): Promise<Source> {
  const document = uri.scheme === 'untitled' ? await vscode.workspace.openTextDocument(uri) : unsavedDocument(uri);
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

export const visibleFiles = (): vscode.Uri[] =>
  vscode.window.tabGroups.all.flatMap(({ activeTab }) => fileIn(activeTab) ?? []);

export const distinctFiles = (uris: vscode.Uri[]): vscode.Uri[] => [
  ...new Map(uris.map((uri) => [uri.toString(), uri])).values(),
];

export const openFiles = (): vscode.Uri[] =>
  vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.flatMap((tab) => fileIn(tab) ?? []));

export const isReport = (uri: vscode.Uri): boolean => /\.fairset\.json$/i.test(uri.path);

export function mayBeTable(uri: vscode.Uri): boolean {
  const name = nameOf(uri).toLowerCase();
  const listed = TABLE_EXTENSIONS.some((ending) => name.endsWith(`.${ending}`));
  return (
    (listed && !/\.(fairset|study|policy)\.json$/.test(name)) || (uri.scheme === 'untitled' && !name.endsWith('.ipynb'))
  );
}

export async function askForTables(title: string, near?: vscode.Uri, canSelectMany = false): Promise<vscode.Uri[]> {
  const filters = { Tables: TABLE_EXTENSIONS, 'All files': ['*'] };
  return (await vscode.window.showOpenDialog({ title, filters, canSelectMany, defaultUri: folderNear(near) })) ?? [];
}

export async function askForReport(title: string, near?: vscode.Uri): Promise<vscode.Uri | undefined> {
  const filters = { 'Fairset report': ['json'] };
  return (await vscode.window.showOpenDialog({ title, filters, defaultUri: folderNear(near) }))?.[0];
}

export function askWhereToSave(name: string, near?: vscode.Uri, filters?: Record<string, string[]>) {
  const defaultUri = vscode.Uri.joinPath(folderNear(isSample(near) ? undefined : near), name.replace(/[/\\]/g, '-'));
  return vscode.window.showSaveDialog({ defaultUri, filters });
}
