// What a run asks of the editor: the language models that other extensions offer, and its way to a server.
import * as vscode from 'vscode';
import type {
  ChatReply,
  ChatRequest,
  EditorReply,
  EditorRequest,
  HttpReply,
  HttpRequest,
} from '../../engine/runtime/studies/request.js';

export const editorModelName = ({ vendor, id }: vscode.LanguageModelChat): string => `${vendor}/${id}`;

/** What no retry can mend: the codes of `LanguageModelError`, and the name that Copilot gives one that has no code. */
const FINAL = new Map([
  ['NoPermissions', { code: 'bad-key', says: 'Fairset was not allowed to use' }],
  ['Blocked', { code: 'blocked', says: 'Fairset is blocked for now, as happens after many requests, from using' }],
  ['ChatQuotaExceeded', { code: 'quota', says: 'The quota is spent for' }],
  ['NotFound', { code: 'no-model', says: 'The editor no longer offers' }],
]);

/** Copilot's words for a reply and for a prompt that its filters stopped. */
const FILTERED = /got filtered|filtered by|content.?filter/i;

/** Finding a model makes its provider list them all, which is too slow to do for every call. */
const found = new Map<string, vscode.LanguageModelChat>();

async function findModel(name: string): Promise<vscode.LanguageModelChat> {
  const offered = found.has(name) ? [] : await vscode.lm.selectChatModels({ vendor: name.split('/')[0] });
  for (const model of offered) found.set(editorModelName(model), model);
  const model = found.get(name);
  if (model) return model;
  throw vscode.LanguageModelError.NotFound('Choose another with Fairset: Choose Model.');
}

function failureOf(error: Error & { code?: string }, model: string): ChatReply {
  const final = FINAL.get(error.code || error.name);
  if (final) return { failure: 'fatal', code: final.code, message: `${final.says} ${model}. ${error.message}` };
  if (FILTERED.test(error.message)) return { text: `[Filtered] ${error.message}`, filtered: true };
  const message = `${model} failed: ${error.message.replace(/\.?$/, '.')}`;
  return /rate.?limit/i.test(`${error.name} ${error.message}`)
    ? { failure: 'busy', code: 'rate-limit', message }
    : { failure: 'transient', code: 'server-fault', message };
}

async function chat(request: ChatRequest, signal?: AbortSignal): Promise<ChatReply> {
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
    return { text };
  } catch (error) {
    found.delete(request.model);
    return failureOf(error instanceof Error ? error : new Error(String(error)), request.model);
  } finally {
    signal?.removeEventListener('abort', cancel);
    cancellation.dispose();
  }
}

/** Here `fetch` follows the editor's proxy settings, and trusts the system's certificates. */
async function relay({ url, ...request }: HttpRequest, signal?: AbortSignal): Promise<HttpReply> {
  try {
    const response = await fetch(url, { ...request, redirect: 'manual', signal });
    return { status: response.status, headers: Object.fromEntries(response.headers), body: await response.text() };
  } catch (error) {
    let cause = error as NodeJS.ErrnoException;
    while (cause.cause instanceof Error) cause = cause.cause;
    return { error: cause.code ? `${cause.message} (${cause.code})` : cause.message };
  }
}

export const askEditor = (request: EditorRequest, signal?: AbortSignal): Promise<EditorReply> =>
  'url' in request ? relay(request, signal) : chat(request, signal);
