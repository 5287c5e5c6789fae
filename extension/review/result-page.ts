import * as vscode from 'vscode';
import { reportToMarkdown } from '../../engine/report/markdown.js';
import type { Review } from '../../engine/report/review.js';
import { folderOf, nameOf, stemOf } from '../files.js';
import { Page } from '../page.js';
import { exportOutcome } from './export.js';
import type { Reviewing } from './report-editor.js';

/** A comparison, a verification or a policy check in a tab of its own. It is about the reports `uri` and `others`. */
export function showResult(
  reviewing: Reviewing,
  tab: string,
  result: Review,
  uri: vscode.Uri,
  ...others: vscode.Uri[]
): Review {
  const outcome = { report: result, folder: folderOf(uri) };
  const copy = async () => {
    await vscode.env.clipboard.writeText(reportToMarkdown(result));
    vscode.window.setStatusBarMessage('Copied as Markdown.', 4000);
  };
  const save = () => exportOutcome(reviewing, outcome, `${stemOf(uri)}.${result.analysis}`, [uri, ...others]);
  Page.open(reviewing.services, `${tab}: ${nameOf(uri)}`, { uri }).update({
    title: result.title,
    content: { report: result },
    buttons: [
      { label: 'Copy as Markdown', help: 'For a pull request comment.', run: copy },
      { label: 'Export', help: 'Save as a web page, Markdown or CSV.', run: save },
    ],
  });
  return result;
}
