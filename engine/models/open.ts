import type { ModelChoice } from '../core/model-run.js';
import { InputError } from '../core/problem.js';
import type { Model } from './model.js';
import type { AskEditor } from './providers/editor.js';

/** Makes no call. */
export async function openModel(choice: ModelChoice, askEditor?: AskEditor): Promise<Model> {
  if (choice.provider !== 'vscode') return (await import('./providers/sdk.js')).connect(choice);
  if (!askEditor) throw new InputError('no-model', "The editor's models can be asked only from within the editor.");
  return (await import('./providers/editor.js')).editorModel(choice.name, askEditor);
}
