import * as vscode from 'vscode';
import type { FromPage } from '../../engine/core/messages.js';
import { REPORT_TYPE } from '../../engine/core/notebook.js';
import type { ReportTable } from '../../engine/report/report.js';
import { saveFromView } from '../save-from-view.js';
import type { Services } from '../services.js';
import { registerAssistance } from './assistance.js';
import { Controller } from './controller.js';
import { cellsFor, starterCells } from './starters.js';

/** Every file name in quotes, in a cell or in a report that it shows: any of them may be the notebook's data. */
function filesNamedIn(notebook: vscode.NotebookDocument): string[] {
  return notebook.getCells().flatMap(({ document, outputs }) => {
    const reports = outputs.flatMap(({ items }) => items.filter(({ mime }) => mime === REPORT_TYPE));
    const text = [document.getText(), ...reports.map(({ data }) => new TextDecoder().decode(data))].join('\n');
    return Array.from(text.matchAll(/["'`/\\]([^"'`/\\\n]{1,250}\.\w+)(?=["'`])/g), ([, name]) => name);
  });
}

export function registerNotebooks(services: Services): void {
  const controller = new Controller(services);
  registerAssistance(services);
  services.command('fairset.newNotebook', () => controller.open(starterCells()));
  services.command('fairset.restartKernel', () => controller.restart(vscode.window.activeNotebookEditor?.notebook));
  services.dashboardActions.push({
    label: 'Open as Notebook',
    help: 'Write the cells that reproduce this page.',
    run: (shown) => controller.open(cellsFor(shown, services.catalog)),
  });

  const fromOutputs = vscode.notebooks
    .createRendererMessaging('fairset-renderer')
    .onDidReceiveMessage(({ editor, message }) =>
      services.guard(() =>
        saveFromView(message as FromPage<ReportTable>, editor.notebook.uri, filesNamedIn(editor.notebook)),
      ),
    );
  services.context.subscriptions.push(fromOutputs);
}
