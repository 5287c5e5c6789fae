// Sets for new rows, from the dashboard or from a saved report.
import * as vscode from 'vscode';
import { InputError, toProblem } from '../engine/core/problem.js';
import { plural } from '../engine/core/words.js';
import type { Outcome } from '../engine/runtime/outcome.js';
import { askRole } from './dashboard/questions.js';
import {
  activeFile,
  askForReport,
  askForTables,
  askWhereToSave,
  folderOf,
  isReport,
  nameOf,
  sourceOf,
  stemOf,
} from './files.js';
import { askMethod, calibratedMethods, canPredict, readFile } from './review/documents.js';
import type { Options, Services } from './services.js';
import { plain } from './workbench.js';

const SAVED_AS = { CSV: ['csv'], Parquet: ['parquet'], NumPy: ['npy'] };

async function predictFrom(services: Services, saved: Outcome, near?: vscode.Uri): Promise<void> {
  const { report } = saved;
  if (!canPredict(report)) {
    const remedy = 'Use one of an audit, of intervals or of deferral.';
    throw new InputError('no-calibration', `This report holds no calibration to predict from. ${remedy}`);
  }
  const methods = calibratedMethods(report);
  const method = methods.length > 0 ? await askMethod(report, methods, 'Predict with which method?') : null;
  const [rows] = method === undefined ? [] : await askForTables('The new rows, which need no label', near);
  const target = rows && (await askWhereToSave(`${stemOf(rows)}.${method ?? report.analysis}.csv`, rows, SAVED_AS));
  if (!target) return;
  const [file, keep] = [await sourceOf(rows), [rows, near].flatMap((uri) => uri?.fsPath ?? [])];
  const { options } = services.tools.find(({ name }) => name === 'predict')!;

  /** The new rows may name their columns otherwise, and each that is not found is asked for. */
  async function run(roles: Options): Promise<void> {
    const input = { report: saved, method: method ?? undefined, file, out: target!.fsPath, ...roles };
    const made = await services.runJob('Predicting', 'predict', input, { keep }).catch(async (error: unknown) => {
      const { question } = toProblem(error);
      if (!question || !options.some(({ name }) => name === question.option)) throw error;
      const preview = await services.runJob(`Looking at ${nameOf(rows)}`, 'preview', file);
      const answer = await askRole(question, options, rows, preview, {
        exactly: [report.options[question.option]].flat().length,
      });
      if (answer) await run({ ...roles, ...answer });
    });
    if (!made) return;
    await vscode.commands.executeCommand('vscode.open', target);
    const { notes = [], rows: count = 0 } = services.spelled(made, report.analysis);
    const message = [`Saved ${plural(count, 'row')} to ${nameOf(target!)}.`, ...notes.map(({ text }) => text)];
    const grave = notes.some(({ level }) => level !== 'info');
    void vscode.window[grave ? 'showWarningMessage' : 'showInformationMessage'](plain(message.join(' ')));
  }
  await run({});
}

export function registerPredict(services: Services): void {
  services.dashboardActions.push({
    label: 'Predict',
    help: 'Apply this calibration to new rows, and save the result.',
    when: ({ outcome }) => canPredict(outcome.report),
    run: ({ outcome, uri }) => predictFrom(services, outcome, uri),
  });
  services.command('fairset.predict', async (given?: vscode.Uri) => {
    const shown = given ? undefined : await services.activeDashboard();
    if (shown) return predictFrom(services, shown.outcome, shown.uri);
    const file = activeFile();
    const uri = given ?? (file && isReport(file) ? file : await askForReport('The report to predict from', file));
    if (!uri) return;
    const { name, text } = await readFile(uri);
    const source = { name, text, folder: folderOf(uri), project: folderOf(uri) };
    await predictFrom(services, await services.runJob('Opening the report', 'open', source), uri);
  });
}
