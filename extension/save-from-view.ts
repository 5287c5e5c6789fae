import * as vscode from 'vscode';
import type { FromPage } from '../engine/core/messages.js';
import type { ReportTable } from '../engine/report/report.js';
import { askWhereToSave } from './files.js';

/** Saves the chart or the table that a view has sent, if that is what it sent. */
export async function saveFromView(message: FromPage<ReportTable>, near?: vscode.Uri): Promise<void> {
  if (message.type !== 'save-image' && message.type !== 'save-table') return;
  const target = await askWhereToSave(message.name, near);
  if (!target) return;
  const bytes =
    'bytes' in message
      ? message.bytes
      : Buffer.from((await import('../engine/report/csv.js')).tableToCsv(message.table));
  await vscode.workspace.fs.writeFile(target, Uint8Array.from(bytes));
}
