import * as vscode from 'vscode';
import { activeFile, stemOf } from '../files.js';
import type { Services } from '../services.js';
import { compareReport } from './compare.js';
import { askForReport, isReport, readReport } from './documents.js';
import { ReportEditors, VIEW_TYPE } from './editors.js';
import { exportOutcome } from './export.js';
import { checkReport, draftPolicy } from './policy.js';
import { ReportProblems } from './problems.js';
import { rerunReport } from './rerun.js';
import { showResult } from './result-page.js';
import { Work } from './work.js';

/** Each command is `fairset.NAME(report?)`. Those that compare, verify or check resolve to their result. */
export function registerReview(services: Services): void {
  const [work, problems] = [new Work(services), new ReportProblems(services)];
  const reviewing = { services, work, problems };
  const editors = new ReportEditors(reviewing);

  function command(name: string, run: (uri: vscode.Uri, second: unknown) => unknown): void {
    // Source Control's menu passes a resource in place of its address.
    services.command(`fairset.${name}`, async (given?: vscode.Uri | { resourceUri: vscode.Uri }, second?: unknown) => {
      const named = given && 'resourceUri' in given ? given.resourceUri : given;
      const inView = editors.active ?? [activeFile()].find((file) => file && isReport(file));
      const uri = named ?? inView ?? (await askForReport('Choose a report'));
      return uri && run(uri, second);
    });
  }

  command('compareReport', (uri, second) => {
    // The Explorer passes its selection, and of two reports the first is taken as the older.
    if (Array.isArray(second) && second.length === 2)
      return compareReport(reviewing, second[1] as vscode.Uri, second[0] as vscode.Uri);
    return compareReport(reviewing, uri, second instanceof vscode.Uri ? second : undefined);
  });
  command('verifyReport', async (uri) => {
    const file = await readReport(uri);
    const { report } = await services.runJob(`Verifying ${file.name}`, 'verify', { report: file });
    return showResult(reviewing, 'Verification', report, uri);
  });
  command('rerunReport', (uri) => rerunReport(reviewing, uri));
  command('checkReport', (uri) => checkReport(reviewing, uri));
  command('draftPolicy', (uri) => draftPolicy(reviewing, uri));
  command('exportReport', async (uri) =>
    exportOutcome(reviewing, await work.run('open', await readReport(uri)), stemOf(uri), [uri]),
  );
  command('showReport', (uri) => vscode.commands.executeCommand('vscode.openWith', uri, VIEW_TYPE));
  command('showReportJson', (uri) => {
    // It opens at the first thing that is wrong.
    const line = problems.remarksOn(uri).find(({ inReport }) => inReport)?.inReport?.line;
    const selection = line === undefined ? undefined : new vscode.Range(line - 1, 0, line - 1, 0);
    return vscode.commands.executeCommand('vscode.openWith', uri, 'default', { selection });
  });
}
