import type * as vscode from 'vscode';
import { registerDashboards } from './dashboard/index.js';
import { registerModels } from './models/index.js';
import { registerNotebooks } from './notebooks/index.js';
import { registerPredict } from './predict.js';
import { registerReview } from './review/index.js';
import { registerSamples } from './samples.js';
import { Services } from './services.js';

export function activate(context: vscode.ExtensionContext): void {
  const services = new Services(context);
  registerDashboards(services);
  registerPredict(services);
  registerSamples(services);
  registerNotebooks(services);
  registerReview(services);
  registerModels(services);
}
