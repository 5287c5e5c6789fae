import * as vscode from 'vscode';
import type { ModelChoice, RunLimits } from '../../engine/core/model-run.js';
import { InputError } from '../../engine/core/problem.js';
import type { Services } from '../services.js';
import { chooseModel } from './choose-model.js';
import { savedLimits, savedModel } from './settings.js';

/** What a run needs of the user's settings. If no model is set it offers to choose one, which the user may decline. */
export async function currentModel(services: Services): Promise<{ model: ModelChoice; limits: RunLimits } | undefined> {
  if (!vscode.workspace.isTrusted) {
    throw new InputError('untrusted', 'A study sends its files to a model, so it runs only in a trusted workspace.');
  }
  const model =
    (await savedModel(services)) ?? ((await chooseModel(services)) ? await savedModel(services) : undefined);
  return model && { model, limits: savedLimits() };
}
