import * as vscode from 'vscode';
import { askWhereToSave, nameOf, stemOf } from '../files.js';
import { type DashboardAction, plain, type Services } from '../services.js';

export const saveReportAction = (services: Services): DashboardAction => ({
  label: 'Save Report',
  help: 'Save these figures as a report that opens without the data, or as .md or .html.',
  primary: true,
  async run({ outcome, uri }) {
    const { analysis, inputs } = outcome.report;
    const stem = [uri && stemOf(uri), analysis !== 'audit' && analysis].filter(Boolean).join('.');
    const target = await askWhereToSave(`${stem}.fairset.json`, uri, {
      'Fairset report': ['json'],
      Markdown: ['md'],
      'Web page': ['html'],
    });
    if (!target) return;
    await services.runJob(
      'Saving the report',
      'export',
      { reports: [outcome], out: target.fsPath },
      { keep: uri && [uri.fsPath] },
    );
    const caveat = inputs.some(({ path }) => path === null)
      ? ' Its data are not saved in a file, so it cannot be rerun.'
      : '';
    const opening = await vscode.window.showInformationMessage(plain(`Saved ${nameOf(target)}.${caveat}`), 'Open');
    if (opening) await vscode.commands.executeCommand('vscode.open', target);
  },
});
