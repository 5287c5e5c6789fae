// The first cells of a new notebook.
import { resolve, sep } from 'node:path';
import * as vscode from 'vscode';
import { functionName } from '../../engine/core/notebook.js';
import type { AnalysisInfo } from '../../engine/core/request.js';
import { isRoleOption } from '../../engine/core/roles.js';
import { literal } from '../../engine/report/markdown.js';
import { portablePath } from '../../engine/runtime/outcome.js';
import { isWithin } from '../../engine/runtime/project.js';
import { activeFile, folderOf, mayBeTable, nameOf } from '../files.js';
import type { ShownReport } from '../services.js';
import type { Workbench } from '../workbench.js';

const text = (markdown: string) => new vscode.NotebookCellData(vscode.NotebookCellKind.Markup, markdown, 'markdown');
const code = (...lines: string[]) =>
  new vscode.NotebookCellData(vscode.NotebookCellKind.Code, lines.join('\n'), 'typescript');
const PATHS = 'Paths start from the workspace, wherever this notebook is saved.';

/** A new notebook's cells are written before it has a folder, so its metadata say where their paths start. */
export const FROM_WORKSPACE = { fairset: { paths: 'workspace' } };

export function folderOfNotebook({ uri, metadata }: vscode.NotebookDocument): string {
  const own = metadata.metadata as Partial<typeof FROM_WORKSPACE> | undefined;
  return folderOf(own?.fairset?.paths === 'workspace' && vscode.workspace.workspaceFolders ? undefined : uri);
}

/** Relative where the file is in the workspace, so that the notebook works in another clone. */
const pathFor = (file: string) =>
  vscode.workspace.workspaceFolders && isWithin(folderOf(), file)
    ? portablePath(folderOf(), file)
    : file.split(sep).join('/');

function dataFor(uri: vscode.Uri, saved = uri.scheme === 'file'): string {
  return saved ? JSON.stringify(pathFor(uri.fsPath)) : `await fairset.openFile(${JSON.stringify(nameOf(uri))})`;
}

function callOf({ name, input, options: known }: AnalysisInfo, options: Record<string, unknown>): string {
  const fields = known.flatMap(({ name }) => {
    const value = options[name];
    return value == null
      ? []
      : `${name}: ${JSON.stringify(Array.isArray(value) && value.length === 1 ? value[0] : value)}`;
  });
  const values = [input !== 'none' && 'data', fields.length > 0 && `{ ${fields.join(', ')} }`];
  return `await fairset.${functionName(name)}(${values.filter(Boolean).join(', ')});`;
}

/** Starts from the table in view, or else from a sample. */
export function starterCells(): vscode.NotebookCellData[] {
  const active = activeFile();
  const own = active?.scheme === 'file' && mayBeTable(active) ? active : undefined;
  const data = own ? dataFor(own) : 'fairset.sample("wages.csv")';
  return [
    text(
      `# Fairset notebook\n\nCells are TypeScript. Type \`fairset.\` to list the analyses, or \`fairset-\` for snippets. ${PATHS}`,
    ),
    code(`const data = ${data};`, 'await fairset.frame(data);'),
    code(`const report = await fairset.audit(data${own ? '' : ', { group: "parttime" }'});`, 'report;'),
  ];
}

/** The cells that reproduce a dashboard. */
export function cellsFor({ outcome: { report }, uri, others = [], options }: ShownReport, workbench: Workbench) {
  const [info, clusters] = [workbench.infoOf(report.analysis)!, workbench.infoOf('clusters')!];
  const chosen: Record<string, unknown> = { group: report.options.group, ...options };
  for (const { option } of report.inputs) {
    if (option && typeof chosen[option] === 'string') chosen[option] = pathFor(resolve(folderOf(uri), chosen[option]));
  }
  const [firstTable] = Object.keys(report.tables);
  // The dashboard of an audit goes on to explain its size gap, where it has one that the sweep can read as it did.
  const takes = (name: string) => clusters.options.some((option) => option.name === name);
  const roles = info.options.filter((option) => isRoleOption(option) && chosen[option.name]);
  const explained =
    info.name === 'audit' && report.tables.decomposition?.rows.length > 0 && roles.every(({ name }) => takes(name));
  const files = [uri ?? [], others]
    .flat()
    .map((file, i) => dataFor(file, file.scheme === 'file' && report.inputs[i].path !== null));
  return [
    text(`# ${info.title}${uri ? `: ${literal(nameOf(uri))}` : ''}\n\n${info.question} ${PATHS}`),
    code(
      ...(uri ? [`const data = ${info.input === 'tables' ? `[${files.join(', ')}]` : files[0]};`] : []),
      `const report = ${callOf(info, chosen)}`,
      'report;',
    ),
    ...(explained ? [code(callOf(clusters, chosen))] : []),
    code(`await report.frame(${JSON.stringify(firstTable)});`),
  ];
}
