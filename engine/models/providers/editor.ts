// What only the extension can do: ask the editor's own models, and reach a server by the editor's proxy and certificates.
import { CallError, cannotTake, type Failure, type Model, type Reply } from '../model.js';

export interface ChatRequest {
  model: string;
  prompt: string;
  temperature: number;
}

export interface HttpRequest {
  url: string;
  method?: string;
  headers?: Record<string, string>;
  body?: string;
}

export type ChatReply = Pick<Reply, 'text' | 'filtered'> | { failure: Failure; code: string; message: string };
export type HttpReply = { status: number; headers: Record<string, string>; body: string } | { error: string };

export type EditorRequest = ChatRequest | HttpRequest;
export type EditorReply = ChatReply | HttpReply;
export type AskEditor = (request: EditorRequest) => Promise<EditorReply>;

const NO_COUNT = 'The editor counts no tokens, so those shown are estimates';
const COPILOT_PROMPT =
  'Copilot puts a system prompt of its own, with its safety and formatting rules, before every prompt, so the answers are not those of the bare model';

export const editorModel = (name: string, askEditor: AskEditor): Model => ({
  identity: `vscode ${name}`,
  caveats: name.startsWith('copilot/') ? [COPILOT_PROMPT, NO_COUNT] : [NO_COUNT],
  async ask({ system, prompt, temperature }) {
    // The editor's interface has no system messages and no schemas.
    const request = { model: name, prompt: [system, prompt].filter(Boolean).join('\n\n'), temperature };
    const reply = (await askEditor(request)) as ChatReply;
    if ('failure' in reply) throw new CallError(reply.failure, reply.code, reply.message);
    return reply;
  },
  requireMedia: (kind) => Promise.reject(cannotTake(`${name}, asked through the editor,`, kind)),
});
