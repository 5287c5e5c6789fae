// What a dashboard asks in a list: which file, which analysis, and which column.
import * as vscode from 'vscode';
import type { Preview } from '../../engine/core/messages.js';
import type { Problem, RoleQuestion } from '../../engine/core/problem.js';
import type { AnalysisInfo, OptionInfo } from '../../engine/core/request.js';
import { isPrefixOption, joinColumns } from '../../engine/core/roles.js';
import {
  activeFile,
  askForTables,
  distinctFiles,
  mayBeTable,
  nameOf,
  openFiles,
  sourceOf,
  visibleFiles,
} from '../files.js';
import type { Options, Services } from '../services.js';

/**
 * The active table. From another kind of tab, such as the walkthrough, the only one in view, or else one that is asked
 * for. `alsoInView` are the files of the dashboards in view.
 */
export async function tableInView(title: string, alsoInView: vscode.Uri[]): Promise<vscode.Uri | undefined> {
  const active = activeFile();
  if (active && mayBeTable(active)) return active;
  const visible = distinctFiles([...alsoInView, ...visibleFiles()].filter(mayBeTable));
  const open = distinctFiles([...visible, ...openFiles().filter(mayBeTable)]);
  const only = [visible, open].find(({ length }) => length === 1);
  if (only && !active) return only[0];
  const items = [...open.map((uri) => ({ label: nameOf(uri), uri })), { label: 'Another file…', uri: undefined }];
  const picked = open.length > 0 ? await vscode.window.showQuickPick(items, { title }) : items[0];
  return picked && (picked.uri ?? (await askForTables(title, active))[0]);
}

interface Asking {
  /** How many columns the answer must have. Unless set, one, or for a group none. */
  exactly?: number;
  token?: vscode.CancellationToken;
}

/** The options that answer a question, or nothing if the user dismisses it. */
export async function askRole(
  { option, candidates }: RoleQuestion,
  options: OptionInfo[],
  uri: vscode.Uri,
  { columns, examples }: Preview,
  { exactly, token }: Asking,
): Promise<Options | undefined> {
  const asked = options.find(({ name }) => name === option);
  if (!asked) return undefined;
  const items = candidates.map((label) => {
    const values = examples[columns.indexOf(label)] ?? [];
    return { label, description: values.length > 4 ? `${values.slice(0, 4).join(', ')}, …` : values.join(', ') };
  });
  // The new tab takes the focus as it loads, which would close the list.
  const settings = { title: `${asked.title}: which column of ${nameOf(uri)}?`, ignoreFocusOut: true };
  if (isPrefixOption(asked) && candidates.every((name) => columns.includes(name))) {
    const title = `${asked.title}: which columns of ${nameOf(uri)}?`;
    const marked = (await vscode.window.showQuickPick(items, { ...settings, title, canPickMany: true }, token)) ?? [];
    if (marked.length === 0) return undefined;
    return { [option]: marked.length === 1 ? marked[0].label : joinColumns(marked.map(({ label }) => label)) };
  }
  const none = { label: 'No groups', description: 'look at all rows together' };
  const names: string[] = [];
  while (names.length < (exactly || 1)) {
    const offered = [
      ...items.filter(({ label }) => !names.includes(label)),
      ...(option === 'group' && !exactly ? [none] : []),
    ];
    const placeHolder = exactly && exactly > 1 ? `Column ${names.length + 1} of ${exactly}, in the report's order` : '';
    const picked = await vscode.window.showQuickPick(offered, { ...settings, placeHolder }, token);
    if (!picked) return undefined;
    if (picked === none) break;
    names.push(picked.label);
  }
  return { [option]: asked.list ? names : names[0] };
}

type AnalysisItem = vscode.QuickPickItem & { info?: AnalysisInfo };

function item(info: AnalysisInfo, obstacle?: Problem | null): AnalysisItem {
  const role = info.options.find(({ name }) => name === obstacle?.question?.option);
  const description = role ? `found no column for: ${role.title}` : obstacle?.message;
  return { info, label: info.title, detail: info.question, description };
}

const section = (label: string, items: AnalysisItem[]): AnalysisItem[] =>
  items.length > 0 ? [{ label, kind: vscode.QuickPickItemKind.Separator }, ...items] : [];

/** Asks which question to put to a file, those that its columns can answer first. */
export async function pickAnalysis(
  services: Services,
  uri: vscode.Uri,
  roles: Options,
): Promise<AnalysisInfo | undefined> {
  const withInput = (wanted: AnalysisInfo['input']) => services.catalog.filter(({ input }) => input === wanted);
  const tabular = withInput('table');
  const input = { source: await sourceOf(uri), analyses: tabular.map(({ name }) => name), roles };
  const obstacles = await services.runJob(`Looking at ${nameOf(uri)}`, 'suggest', input);
  const items = tabular.map((info, i) => item(info, obstacles[i] && services.spelled(obstacles[i], info.name)));
  const offered = [
    ...section(
      'suits this file',
      items.filter((_, i) => !obstacles[i]),
    ),
    ...section(
      'needs no file',
      withInput('none').map((info) => item(info)),
    ),
    ...section(
      'needs more from you',
      items.filter((_, i) => obstacles[i]),
    ),
  ];
  const title = `What do you want to know about ${nameOf(uri)}?`;
  return (await vscode.window.showQuickPick(offered, { title, matchOnDetail: true }))?.info;
}
