// The commands on saved reports. Each is `fairset.NAME(report?)`; those that compare or check resolve to their result.
import * as vscode from 'vscode';
import { reportToMarkdown } from '../../engine/report/markdown.js';
import type { Review } from '../../engine/report/review.js';
import { POLICY_FILE } from '../../engine/report/file.js';
import { activeFile, askForReport, isReport, nameOf, stemOf } from '../files.js';
import { Page } from '../page.js';
import type { Workbench } from '../workbench.js';
import { askMethod, isWorkingFile, policyFor, readFile, type Reviewer } from './documents.js';
import { exportReport } from './export.js';
import { askForOlder } from './older.js';
import { ReportProblems } from './problems.js';
import { ReportEditors, type Reviewing, VIEW_TYPE } from './report-editor.js';

/** A comparison, a verification or a policy check in a tab of its own. `sources` are the reports that it is about. */
export function showResult({ workbench, reviewer }: Reviewing, tab: string, report: Review, ...sources: vscode.Uri[]) {
  const [uri] = sources;
  const copy = async () => {
    await vscode.env.clipboard.writeText(reportToMarkdown(report));
    vscode.window.setStatusBarMessage('Copied as Markdown.', 4000);
  };
  const save = () => exportReport(reviewer, { report, sources }, `${stemOf(uri)}.${report.analysis}`);
  Page.open(workbench, `${tab}: ${nameOf(uri)}`, { uri }).update({
    title: report.title,
    content: { report },
    buttons: [
      { label: 'Copy as Markdown', help: 'For a pull request comment.', run: copy },
      { label: 'Export', help: 'Save as a document or a table.', run: save },
    ],
  });
  return report;
}

async function compare(reviewing: Reviewing, uri: vscode.Uri, older?: vscode.Uri) {
  const before = await (older ? readFile(older) : askForOlder(uri));
  const comparison = before && (await reviewing.reviewer.diff(before, await readFile(uri)));
  return comparison && showResult(reviewing, 'Comparison', comparison, uri, before.uri);
}

/** The draft is saved beside a report that has no policy yet. Otherwise it opens with no name, to copy rules from. */
async function draftPolicy({ reviewer }: Reviewing, uri: vscode.Uri): Promise<void> {
  const file = await readFile(uri);
  const report = await reviewer.open(file);
  const rows = Object.values(report.tables).find(({ detail }) => !detail)?.rows ?? [];
  const methods = [...new Set(rows.flatMap(({ method }) => (typeof method === 'string' ? [method] : [])))];
  const method = methods.length > 1 ? await askMethod(report, methods, 'Which method should the policy limit?') : null;
  if (method === undefined) return;
  const content = await reviewer.draft(file, method ?? undefined);
  if (!isWorkingFile(uri) || (await policyFor(reviewer, uri))) {
    await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: 'json', content }));
    return;
  }
  const policy = vscode.Uri.joinPath(uri, '..', POLICY_FILE);
  const edit = new vscode.WorkspaceEdit();
  edit.createFile(policy, { contents: new TextEncoder().encode(content) });
  await vscode.workspace.applyEdit(edit);
  await vscode.window.showTextDocument(policy);
  void vscode.window.showInformationMessage(
    'These limits only describe this report: change them to what your team accepts.',
  );
}

async function check(reviewing: Reviewing, uri: vscode.Uri) {
  const { reviewer } = reviewing;
  const policy = await policyFor(reviewer, uri);
  if (policy) return showResult(reviewing, 'Policy check', await reviewer.check(await readFile(uri), policy), uri);
  const message = `There is no ${POLICY_FILE} beside this report or above it in the project.`;
  if (await vscode.window.showInformationMessage(message, 'Draft One')) await draftPolicy(reviewing, uri);
}

/** It gives the means to add more commands on a report. */
export function registerReview(workbench: Workbench, reviewer: Reviewer) {
  const problems = new ReportProblems(workbench, reviewer);
  const reviewing = { workbench, reviewer, problems };
  const editors = new ReportEditors(reviewing);

  function command(name: string, run: (uri: vscode.Uri, second: unknown) => unknown): void {
    // Source Control's menu passes a resource in place of its address.
    workbench.command(`fairset.${name}`, async (given?: vscode.Uri | { resourceUri: vscode.Uri }, second?: unknown) => {
      const named = given && 'resourceUri' in given ? given.resourceUri : given;
      const inView = editors.active ?? [activeFile()].find((file) => file && isReport(file));
      const uri = named ?? inView ?? (await askForReport('Choose a report'));
      return uri && run(uri, second);
    });
  }

  command('compareReport', (uri, second) => {
    // The Explorer passes its selection, and of two reports the first is taken as the older.
    if (Array.isArray(second) && second.length === 2)
      return compare(reviewing, second[1] as vscode.Uri, second[0] as vscode.Uri);
    return compare(reviewing, uri, second instanceof vscode.Uri ? second : undefined);
  });
  command('checkReport', (uri) => check(reviewing, uri));
  command('draftPolicy', (uri) => draftPolicy(reviewing, uri));
  command('exportReport', async (uri) =>
    exportReport(reviewer, { report: await reviewer.open(await readFile(uri)), sources: [uri] }, stemOf(uri)),
  );
  command('showReport', (uri) => vscode.commands.executeCommand('vscode.openWith', uri, VIEW_TYPE));
  command('showReportJson', (uri) => {
    // It opens at the first thing that is wrong.
    const line = problems.remarksOn(uri).find(({ inReport }) => inReport)?.inReport?.line;
    const selection = line === undefined ? undefined : new vscode.Range(line - 1, 0, line - 1, 0);
    return vscode.commands.executeCommand('vscode.openWith', uri, 'default', { selection });
  });
  return { reviewing, command };
}
