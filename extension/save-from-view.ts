import { posix, resolve } from 'node:path';
import * as vscode from 'vscode';
import type { FromPage } from '../engine/core/messages.js';
import type { ReportTable } from '../engine/report/report.js';
import { writeWhole } from '../engine/runtime/write.js';
import { askWhereToSave, folderOf, nameOf } from './files.js';

/** Saves the whole file or nothing, and never over one of `inputs`. A virtual file system has only the editor's way. */
export async function saveAs(target: vscode.Uri, bytes: Uint8Array, inputs: string[]): Promise<void> {
  await (target.scheme === 'file'
    ? writeWhole(target.fsPath, bytes, inputs)
    : vscode.workspace.fs.writeFile(target, bytes));
}

/**
 * Saves the chart or the table that a view has sent, if that is what it sent. `near` is the view's own file, and
 * `inputs` are the paths of what it was made from, as they were recorded.
 */
export async function saveFromView(message: FromPage<ReportTable>, near: vscode.Uri | undefined, inputs: string[]) {
  if (message.type !== 'save-image' && message.type !== 'save-table') return;
  const target = await askWhereToSave(message.name, near);
  if (!target) return;
  const bytes =
    'bytes' in message
      ? message.bytes
      : Buffer.from((await import('../engine/report/csv.js')).tableToCsv(message.table));
  // A notebook's output or a comparison does not say which folder its paths start from, so the name is enough.
  const kept = inputs.map((path) =>
    posix.basename(path) === nameOf(target) ? target.fsPath : resolve(folderOf(near), path),
  );
  await saveAs(target, Uint8Array.from(bytes), near ? [near.fsPath, ...kept] : kept);
}
