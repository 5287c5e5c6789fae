import * as vscode from 'vscode';
import type { Problem } from '../../engine/core/problem.js';
import type { AnalysisInfo } from '../../engine/core/request.js';
import { nameOf, sourceOf } from '../files.js';
import type { Services } from '../services.js';

type Item = vscode.QuickPickItem & { info?: AnalysisInfo };

function item(info: AnalysisInfo, obstacle?: Problem | null): Item {
  const role = info.options.find(({ name }) => name === obstacle?.question?.option);
  const description = role ? `found no column for: ${role.title}` : obstacle?.message;
  return { info, label: info.title, detail: info.question, description };
}

const section = (label: string, items: Item[]): Item[] =>
  items.length > 0 ? [{ label, kind: vscode.QuickPickItemKind.Separator }, ...items] : [];

/** Asks which question to put to a file, those that its columns can answer first. */
export async function pickAnalysis(services: Services, uri: vscode.Uri): Promise<AnalysisInfo | undefined> {
  const withInput = (wanted: AnalysisInfo['input']) => services.catalog.filter(({ input }) => input === wanted);
  const tabular = withInput('table');
  const input = { source: await sourceOf(uri), analyses: tabular.map(({ name }) => name) };
  const obstacles = await services.runJob(`Looking at ${nameOf(uri)}`, 'suggest', input);
  const items = tabular.map((info, i) => item(info, obstacles[i]));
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
