// Sets for new rows, from the dashboard or from a saved report.
import * as vscode from 'vscode';
import { InputError } from '../engine/core/problem.js';
import { plural } from '../engine/core/words.js';
import type { Report } from '../engine/report/report.js';
import type { Outcome } from '../engine/runtime/outcome.js';
import { activeFile, askForTable, askWhereToSave, nameOf, sourceOf, stemOf } from './files.js';
import { askForReport, isReport } from './review/documents.js';
import { plain, type Services } from './services.js';

const methodsOf = ({ calibration }: Report) =>
  Object.keys((calibration as { methods?: object } | undefined)?.methods ?? {});

async function pickMethod(report: Report): Promise<string | undefined> {
  const recommended = report.recommendation?.method;
  const items = methodsOf(report)
    .sort((a, b) => Number(b === recommended) - Number(a === recommended))
    .map((label) => ({
      label,
      description: label === recommended ? 'recommended' : undefined,
      detail: report.guarantees?.find(({ method }) => method === label)?.text,
    }));
  if (items.length === 0) {
    throw new InputError(
      'no-calibration',
      'This report holds no calibration to predict from. Use one saved by an audit.',
    );
  }
  return (await vscode.window.showQuickPick(items, { title: 'Predict with which method?' }))?.label;
}

async function predictFrom(services: Services, saved: Outcome, near?: vscode.Uri): Promise<void> {
  const method = await pickMethod(saved.report);
  const rows = method && (await askForTable('The new rows, which need no label', near));
  const target = rows && (await askWhereToSave(`${stemOf(rows)}.${method}.csv`, rows, { CSV: ['csv'] }));
  if (!target) return;
  const keep = [rows, near].flatMap((uri) => uri?.fsPath ?? []);
  const input = { report: saved, method, file: await sourceOf(rows), out: target.fsPath };
  const { notes = [], rows: made = 0 } = await services.runJob('Predicting', 'predict', input, { keep });
  await vscode.commands.executeCommand('vscode.open', target);
  const message = [`Saved ${plural(made, 'row')} to ${nameOf(target)}.`, ...notes.map(({ text }) => text)];
  const grave = notes.some(({ level }) => level !== 'info');
  void vscode.window[grave ? 'showWarningMessage' : 'showInformationMessage'](plain(message.join(' ')));
}

async function reportInView(): Promise<vscode.Uri | undefined> {
  const file = activeFile();
  if (file?.scheme === 'file' && isReport(file)) return file;
  return askForReport('The report to predict from', file);
}

export function registerPredict(services: Services): void {
  services.dashboardActions.push({
    label: 'Predict',
    help: 'Apply this calibration to new rows, and save the result as CSV.',
    when: ({ outcome }) => methodsOf(outcome.report).length > 0,
    run: ({ outcome, uri }) => predictFrom(services, outcome, uri),
  });
  services.command('fairset.predict', async (given?: vscode.Uri) => {
    const shown = given ? undefined : services.activeDashboard();
    if (shown) return predictFrom(services, shown.outcome, shown.uri);
    const uri = given ?? (await reportInView());
    if (!uri) return;
    await predictFrom(services, await services.runJob('Opening the report', 'open', { path: uri.fsPath }), uri);
  });
}
