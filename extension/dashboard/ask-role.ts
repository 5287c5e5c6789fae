import * as vscode from 'vscode';
import type { Preview } from '../../engine/core/messages.js';
import type { RoleQuestion } from '../../engine/core/problem.js';
import type { AnalysisInfo } from '../../engine/core/request.js';

import { nameOf } from '../files.js';
import type { Options } from './choices.js';

/** The options that answer a question, or nothing if the user dismisses it. */
export async function askRole(
  { option, candidates }: RoleQuestion,
  info: AnalysisInfo,
  uri: vscode.Uri,
  { columns, examples }: Preview,
  token: vscode.CancellationToken,
): Promise<Options | undefined> {
  const asked = info.options.find(({ name }) => name === option);
  if (!asked) return undefined;
  const described = (column: string) => {
    const values = examples[columns.indexOf(column)] ?? [];
    return values.length > 4 ? `${values.slice(0, 4).join(', ')}, …` : values.join(', ');
  };
  const items = [
    ...candidates.map((label) => ({ label, description: described(label), value: asked.list ? [label] : label })),
    ...(option === 'group' ? [{ label: 'No groups', description: 'look at all rows together', value: [] }] : []),
  ];
  const title = `${asked.title}: which column of ${nameOf(uri)}?`;
  // The new tab takes the focus as it loads, which would close the list.
  const settings = { title, placeHolder: 'Your choice is remembered for this file', ignoreFocusOut: true };
  const picked = await vscode.window.showQuickPick(items, settings, token);
  return picked && { [option]: picked.value };
}
