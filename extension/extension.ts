import type * as vscode from 'vscode';
import { registerDashboards } from './dashboard/index.js';
import { registerModels } from './models/index.js';
import { registerNotebooks } from './notebooks/index.js';
import { registerOutputs } from './notebooks/outputs.js';
import { registerPredict } from './predict.js';
import { registerReviewWithNode } from './review/with-node.js';
import { registerSamples } from './samples.js';
import { Services } from './services.js';

export function activate(context: vscode.ExtensionContext): void {
  const services = new Services(context);
  registerDashboards(services);
  registerPredict(services);
  registerReviewWithNode(services);
  registerSamples(services);
  registerNotebooks(services);
  registerOutputs(services);
  registerModels(services);
}
