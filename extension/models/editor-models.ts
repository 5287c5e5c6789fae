// The language models that other extensions offer through the editor.
import * as vscode from 'vscode';
import type { EditorReply, EditorRequest } from '../../engine/runtime/studies/request.js';

export const editorModelName = ({ vendor, id }: vscode.LanguageModelChat): string => `${vendor}/${id}`;

/** The codes of `LanguageModelError` that no retry can mend. */
const FINAL = new Map([
  ['NoPermissions', { code: 'bad-key', says: 'Fairset was not allowed to use' }],
  ['Blocked', { code: 'quota', says: 'The quota is spent for' }],
  ['NotFound', { code: 'no-model', says: 'The editor no longer offers' }],
]);

/** Finding a model makes its provider list them all, which is too slow to do for every call. */
const found = new Map<string, vscode.LanguageModelChat>();

async function findModel(name: string): Promise<vscode.LanguageModelChat> {
  const offered = found.has(name) ? [] : await vscode.lm.selectChatModels({ vendor: name.split('/')[0] });
  for (const model of offered) found.set(editorModelName(model), model);
  const model = found.get(name);
  if (model) return model;
  throw vscode.LanguageModelError.NotFound('Choose another with Fairset: Choose Model.');
}

function failureOf(error: Error, model: string): EditorReply {
  const final = error instanceof vscode.LanguageModelError ? FINAL.get(error.code) : undefined;
  if (final) return { failure: 'fatal', code: final.code, message: `${final.says} ${model}. ${error.message}` };
  const message = `${model} failed: ${error.message.replace(/\.?$/, '.')}`;
  return /rate.?limit/i.test(`${error.name} ${error.message}`)
    ? { failure: 'busy', code: 'rate-limit', message }
    : { failure: 'transient', code: 'server-fault', message };
}

export async function askEditor(request: EditorRequest, signal?: AbortSignal): Promise<EditorReply> {
  const cancellation = new vscode.CancellationTokenSource();
  const cancel = () => cancellation.cancel();
  signal?.addEventListener('abort', cancel);
  try {
    const response = await (
      await findModel(request.model)
    ).sendRequest(
      [vscode.LanguageModelChatMessage.User(request.prompt)],
      {
        justification: 'Fairset asks the model for the decisions of your study.',
        modelOptions: { temperature: request.temperature },
      },
      cancellation.token,
    );
    let text = '';
    for await (const piece of response.text) text += piece;
    // A cancelled stream may just end, and half a reply must not be recorded as a whole one.
    signal?.throwIfAborted();
    // The editor does not say why a reply ended, and an empty one is most likely a thought that ran out of room.
    if (text.trim() === '')
      return { failure: 'rejected', code: 'empty-reply', message: `${request.model} gave an empty reply.` };
    return { text, cutOff: false, caveats: ['The editor counts no tokens, so those shown are estimates'] };
  } catch (error) {
    found.delete(request.model);
    return failureOf(error instanceof Error ? error : new Error(String(error)), request.model);
  } finally {
    signal?.removeEventListener('abort', cancel);
    cancellation.dispose();
  }
}
