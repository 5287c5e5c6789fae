import type { ModelChoice } from '../../../core/model-run.js';
import { InputError } from '../../../core/problem.js';
import { CallError } from '../../../models/model.js';
import { openModel } from '../../../models/open.js';
import type { EditorReply } from '../../../models/providers/editor.js';
import type { JobContext } from '../job.js';

/** One short call that holds nothing of the user's. It gives the reply. */
export default async function testModel(choice: ModelChoice, { signal, ask }: JobContext): Promise<string> {
  const model = await openModel(choice, (request) => ask(request) as Promise<EditorReply>);
  try {
    return (await model.ask({ prompt: 'Reply with the word "ready".', temperature: 1, maxTokens: 64 }, signal)).text;
  } catch (error) {
    throw error instanceof CallError ? new InputError(error.code, error.message) : error;
  }
}
