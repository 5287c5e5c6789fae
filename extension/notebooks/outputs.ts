// Saves a chart or a table from a notebook's output, which needs no kernel.
import * as vscode from 'vscode';
import type { ViewFile } from '../../engine/core/messages.js';
import { REPORT_TYPE } from '../../engine/core/notebook.js';
import type { Workbench } from '../workbench.js';

/** Every file name in quotes, in a cell or in a report that it shows: any of them may be the notebook's data. */
function filesNamedIn(notebook: vscode.NotebookDocument): string[] {
  return notebook.getCells().flatMap(({ document, outputs }) => {
    const reports = outputs.flatMap(({ items }) => items.filter(({ mime }) => mime === REPORT_TYPE));
    const text = [document.getText(), ...reports.map(({ data }) => new TextDecoder().decode(data))].join('\n');
    return Array.from(text.matchAll(/["'`/\\]([^"'`/\\\n]{1,250}\.\w+)(?=["'`])/g), ([, name]) => name);
  });
}

export function registerOutputs(workbench: Workbench): void {
  const messages = vscode.notebooks.createRendererMessaging('fairset-renderer');
  workbench.context.subscriptions.push(
    messages.onDidReceiveMessage(({ editor: { notebook }, message }) =>
      workbench.guard(() => workbench.saveFromView(message as ViewFile, notebook.uri, filesNamedIn(notebook))),
    ),
  );
}
