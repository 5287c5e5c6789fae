// The operations that ask a model.
import type { Exchange, ExchangeQuery, ModelChoice, RunEstimate } from '../../core/model-run.js';
import { mention, withMentions } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import type { Source } from '../../core/request.js';
import { CallError } from '../../models/model.js';
import { openModel } from '../../models/connect.js';
import { estimateLines } from '../api/estimate-lines.js';
import type { RunOptions } from '../api/types.js';
import { chooseModel } from '../studies/choose.js';
import { findExchanges, latestExchanges } from '../studies/exchanges.js';
import type { StudyRequest } from '../studies/request.js';
import { runStudy } from '../studies/run-study.js';
import type { Call } from './operation.js';

function unaccepted(estimate: RunEstimate): never {
  const remedy = `To accept this estimate, add ${mention('yes', true)}.`;
  throw new InputError('declined', `Nothing was sent. ${remedy}\n${estimateLines(estimate)}`);
}

async function run(request: StudyRequest, call: Call, onExchange?: (exchange: Exchange) => void) {
  const { session, progress, signal, askEditor, confirm = unaccepted } = call;
  const accept = (estimate: RunEstimate) =>
    (estimate.simulated && call.acceptsSimulated) || confirm(withMentions(estimate));
  const outcome = await runStudy(session, request, { progress, signal, askEditor, onExchange, confirm: accept });
  return { ...outcome, stopped: outcome.stopped && withMentions(outcome.stopped) };
}

/** For the editor, which has chosen the model, and can browse the prompts and replies afterwards. */
export function study(request: StudyRequest, call: Call) {
  latestExchanges.length = 0;
  return run(request, call, (exchange) => latestExchanges.push(exchange));
}

export const exchanges = (query: ExchangeQuery) => findExchanges(latestExchanges, query);

/** `source` is a study file, or the table. `given` holds the study's options beside those of the model and the run. */
export async function studyCommand(name: string, source: Source | undefined, given: RunOptions, call: Call) {
  const { model, baseUrl, provider, keyEnv, embeddingModel, price, ...others } = given;
  const { concurrency, maxCalls, maxCost, log, workspace, yes, ...options } = others;
  const flags = { model, baseUrl, provider, keyEnv, embeddingModel, price };
  const chosen = Object.values(flags).some((value) => value != null) ? undefined : await call.chosenModel?.();
  const ownLimits = Object.entries({ concurrency, maxCalls, maxCost }).filter(([, value]) => value != null);
  const request = {
    ...{ study: name, options, log, workspace, folder: call.folder },
    ...(source && 'path' in source ? { file: source.path } : { source }),
    model: chosen?.model ?? chooseModel(flags),
    limits: { ...chosen?.limits, ...Object.fromEntries(ownLimits) },
  };
  return run(request, yes === true ? { ...call, confirm: () => true } : call).catch((error: unknown) => {
    if (chosen || request.model.key || !(error instanceof InputError) || error.problem.code !== 'bad-key') throw error;
    const remedy = `Put the key in an environment variable, and name that with ${mention('keyEnv')}.`;
    throw new InputError('bad-key', `${error.marked}\n${remedy}`);
  });
}

/** One short call that holds nothing of the user's. It gives the reply. */
export async function testModel(choice: ModelChoice, { signal, askEditor }: Call): Promise<string> {
  const model = await openModel(choice, askEditor);
  const question = { prompt: 'Reply with the word "ready".', temperature: 1, maxTokens: 64 };
  try {
    return (await model.ask(question, signal ?? new AbortController().signal)).text;
  } catch (error) {
    throw error instanceof CallError ? new InputError(error.code, error.message) : error;
  }
}
