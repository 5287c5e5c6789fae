// Reaching the model that the user chose.
import type { ModelChoice } from '../core/model-run.js';
import { InputError } from '../core/problem.js';
import type { Model } from './model.js';
import { Pacer } from './pacer.js';
import { type AskEditor, editorModel } from './providers/editor.js';

/** Makes no call. */
export async function openModel(choice: ModelChoice, askEditor?: AskEditor): Promise<Model> {
  if (choice.provider !== 'vscode') {
    const [{ serverModel }, { clientOf }] = await Promise.all([
      import('./providers/sdk.js'),
      import('./providers/look-up.js'),
    ]);
    return serverModel(clientOf(choice, askEditor));
  }
  if (askEditor) return editorModel(choice.name, askEditor);
  throw new InputError('no-model', "The editor's models can be asked only from within the editor.");
}

/** The names that a server offers, or none if it will not say. */
export async function listModels(choice: ModelChoice, askEditor?: AskEditor): Promise<string[]> {
  const { clientOf, modelsOf } = await import('./providers/look-up.js');
  return modelsOf(clientOf(choice, askEditor));
}

/** One short call that holds nothing of the user's. It gives the reply. */
export async function testModel(
  choice: ModelChoice,
  askEditor: AskEditor | undefined,
  signal: AbortSignal,
  tell: (waiting: string) => void,
): Promise<string> {
  const model = await openModel(choice, askEditor);
  const attempt = async () => {
    const { text, fault } = await model.ask(
      { prompt: 'Reply with the word "ready".', temperature: 1, maxTokens: 64 },
      signal,
    );
    if (fault) throw fault;
    return text;
  };
  const pacer = new Pacer(1, signal);
  const ticker = setInterval(() => pacer.waiting && tell(pacer.waiting), 1000);
  return pacer.send(attempt, (error) => error).finally(() => clearInterval(ticker));
}
