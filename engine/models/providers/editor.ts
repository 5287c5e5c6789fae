// The editor's own models. Only the extension can reach them, so each request is handed to it.
import { CallError, type Failure, type Model, type Reply } from '../model.js';
import { cannotTake } from './media.js';

export interface EditorRequest {
  model: string;
  prompt: string;
  temperature: number;
}

export type EditorReply = Reply | { failure: Failure; code: string; message: string };
export type AskEditor = (request: EditorRequest) => Promise<EditorReply>;

export const editorModel = (name: string, askEditor: AskEditor): Model => ({
  identity: `vscode ${name}`,
  async ask({ system, prompt, temperature }) {
    // The editor's interface has no system messages and no schemas.
    const reply = await askEditor({ model: name, prompt: [system, prompt].filter(Boolean).join('\n\n'), temperature });
    if ('failure' in reply) throw new CallError(reply.failure, reply.code, reply.message);
    return reply;
  },
  requireMedia: (kind) => Promise.reject(cannotTake(`${name}, asked through the editor,`, kind)),
});
