import { dirname } from 'node:path';
import * as vscode from 'vscode';
import type { AnalysisInfo } from '../../engine/core/request.js';
import { portablePath } from '../../engine/runtime/outcome.js';
import { writeWhole } from '../../engine/runtime/write.js';
import { askWhereToSave, stemOf } from '../files.js';

/** The options that people most often narrow, which a new file spells out. */
const SPELLED_OUT = ['methods', 'items', 'repeats'];

/** Writes a study file for a table, and opens it. It gives whether the user went through with that. */
export async function saveStudy(
  info: AnalysisInfo,
  table: vscode.Uri,
  options: Record<string, unknown>,
): Promise<boolean> {
  const target = await askWhereToSave(`${stemOf(table)}.study.json`, table, { Study: ['json'] });
  if (!target) return false;
  const data = portablePath(dirname(target.fsPath), table.fsPath);
  const defaults = info.options.filter(({ name }) => SPELLED_OUT.includes(name) && !(name in options));
  const study = {
    study: info.name,
    data,
    ...options,
    ...Object.fromEntries(defaults.map((option) => [option.name, option.default])),
  };
  await writeWhole(target.fsPath, `${JSON.stringify(study, null, 2)}\n`, [table.fsPath]);
  await vscode.window.showTextDocument(target);
  return true;
}
