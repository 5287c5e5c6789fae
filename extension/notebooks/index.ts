import * as vscode from 'vscode';
import type { Services } from '../services.js';
import { registerAssistance } from './assistance.js';
import { Controller } from './controller.js';
import { cellsFor, starterCells } from './starters.js';

export function registerNotebooks(services: Services): void {
  const controller = new Controller(services);
  registerAssistance(services);
  services.command('fairset.newNotebook', () => controller.open(starterCells()));
  services.command('fairset.restartKernel', () => controller.restart(vscode.window.activeNotebookEditor?.notebook));
  services.dashboardActions.push({
    label: 'Open as Notebook',
    help: 'Write the cells that reproduce this page.',
    run: (shown) => controller.open(cellsFor(shown, services)),
  });
}
