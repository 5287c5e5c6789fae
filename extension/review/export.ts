import * as vscode from 'vscode';
import type { Outcome } from '../../engine/runtime/outcome.js';
import { askWhereToSave, nameOf } from '../files.js';
import { plain } from '../services.js';
import type { Reviewing } from './report-editor.js';

type Choice = vscode.QuickPickItem & { ending: string; table?: string };

/** Asks for a format and a place. `sources` are the reports that it comes from. */
export async function exportOutcome({ work }: Reviewing, outcome: Outcome, stem: string, sources: vscode.Uri[]) {
  const tables = Object.entries(outcome.report.tables).filter(([, { rows }]) => rows.length > 0);
  const choices: Choice[] = [
    { label: 'Web page', description: 'One HTML file with the charts, which works offline and prints', ending: 'html' },
    { label: 'Markdown', description: 'For a pull request or a wiki', ending: 'md' },
    { label: 'One table as CSV', kind: vscode.QuickPickItemKind.Separator, ending: '' },
    ...tables.map(([table, { title }]) => ({ label: title, description: 'CSV', ending: `${table}.csv`, table })),
  ];
  const choice = await vscode.window.showQuickPick(choices, { title: 'Export' });
  const target = choice && (await askWhereToSave(`${stem}.${choice.ending}`, sources[0]));
  if (!target) return;
  const keep = sources.map(({ fsPath }) => fsPath);
  await work.run('export', { reports: [outcome], out: target.fsPath, table: choice.table }, { keep });
  void vscode.window.showInformationMessage(plain(`Saved ${nameOf(target)}.`));
}
