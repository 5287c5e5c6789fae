// Reports and policies as the user sees them: unsaved text first, and on any file system.
import * as vscode from 'vscode';
import type { NamedText, Remark } from '../../engine/report/remarks.js';
import type { Report } from '../../engine/report/report.js';
import type { Review } from '../../engine/report/review.js';
import { decodeText, POLICY_FILE, refuseOversized } from '../../engine/report/file.js';
import type { Choices } from '../../engine/runtime/save.js';
import { exists, nameOf, parentOf, unsavedDocument } from '../files.js';

export interface FileText extends NamedText {
  uri: vscode.Uri;
}

/** A report to export. `sources` are the files that it comes from, and its paths start from the first one's folder. */
export interface Exported {
  report: Report;
  sources: vscode.Uri[];
}

export interface ExportChoices extends Choices {
  ending: string;
}

type Soon<Value> = Value | Promise<Value>;

/** What works on reports: a worker where there is Node, and the extension itself in a browser. */
export interface Reviewer {
  /** Those of the files that `export` can write. */
  endings: string[];
  writesCards?: boolean;
  /** The folder above which no policy is looked for. */
  projectOf(uri: vscode.Uri): vscode.Uri;
  open(file: FileText): Soon<Report>;
  diff(before: FileText, after: FileText): Soon<Review>;
  check(file: FileText, policy: FileText): Soon<Review>;
  draft(file: FileText, method?: string): Soon<string>;
  /** What to underline, and the data whose change would alter that. */
  inspect(file: FileText, policy?: FileText): Soon<{ remarks: Remark[]; inputs: vscode.Uri[] }>;
  export(exported: Exported, target: vscode.Uri, choices: ExportChoices): Promise<void>;
  /** Whether the data of this report are within reach, to rerun it or predict from it. */
  canRun?(uri: vscode.Uri): boolean;
}

/** The revision that a side of a Source Control diff shows. Git's own spelling of the index is "" or "~". */
export function revisionOf({ scheme, query }: vscode.Uri): string | undefined {
  if (scheme !== 'git') return undefined;
  const { ref } = JSON.parse(query) as { ref: string };
  return ref === '' || ref === '~' ? 'index' : ref.replace(/^([0-9a-f]{8})[0-9a-f]{32}/, '$1');
}

export function labelOf(uri: vscode.Uri, revision = revisionOf(uri)): string {
  return revision === undefined ? nameOf(uri) : `${nameOf(uri)} (${revision})`;
}

/** A side of a Source Control diff stands for the file in the working tree. */
export const workingFile = (uri: vscode.Uri): vscode.Uri =>
  uri.scheme === 'git' ? uri.with({ scheme: 'file', query: '' }) : uri;

/** Whether it is a file of the user's, and no copy from another revision or a pull request. */
export const isWorkingFile = ({ scheme }: vscode.Uri): boolean =>
  scheme === 'file' || vscode.workspace.workspaceFolders?.some(({ uri }) => uri.scheme === scheme) === true;

export async function readFile(uri: vscode.Uri): Promise<FileText> {
  const name = labelOf(uri);
  const unsaved = unsavedDocument(uri);
  if (unsaved) return { uri, name, text: unsaved.getText() };
  refuseOversized((await vscode.workspace.fs.stat(uri)).size, name);
  return { uri, name, text: decodeText(await vscode.workspace.fs.readFile(uri)) };
}

/** The policy in a report's folder, or in the nearest folder above it within the project. */
export async function policyFor(reviewer: Reviewer, report: vscode.Uri): Promise<FileText | undefined> {
  const project = reviewer.projectOf(workingFile(report));
  for (let folder = parentOf(workingFile(report)); ; folder = parentOf(folder)) {
    const policy = vscode.Uri.joinPath(folder, POLICY_FILE);
    if (await exists(policy)) return readFile(policy);
    if (folder.path.length <= project.path.length) return undefined;
  }
}

/** Offers the recommended method first. */
export async function askMethod(report: Report, methods: string[], title: string): Promise<string | undefined> {
  const recommended = report.recommendation?.method;
  const items = methods
    .toSorted((a, b) => Number(b === recommended) - Number(a === recommended))
    .map((label) => ({
      label,
      description: label === recommended ? 'recommended' : undefined,
      detail: report.guarantees?.find(({ method }) => method === label)?.text,
    }));
  const placeHolder = recommended === null ? 'This report recommends none of them. Read why before you choose.' : '';
  return (await vscode.window.showQuickPick(items, { title, placeHolder }))?.label;
}

export const calibratedMethods = ({ calibration }: Report): string[] =>
  Object.keys((calibration as { methods?: object } | undefined)?.methods ?? {});

/** A report of `defer` stores no calibration: it decides new cases against its own rows. */
export const canPredict = (report: Report): boolean =>
  report.analysis === 'defer' || calibratedMethods(report).length > 0;
