// The operations that ask a model.
import { mention, withMentions } from '../../core/mention.js';
import {
  type Exchange,
  type ExchangeQuery,
  type ModelChoice,
  type RunEstimate,
  SIMULATED,
} from '../../core/model-run.js';
import { InputError } from '../../core/problem.js';
import type { Source } from '../../core/request.js';
import * as models from '../../models/connect.js';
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
  // The user is asked to choose a model only where the options name none.
  const chosen = model === SIMULATED ? undefined : await call.chosenModel?.(!model && !baseUrl && !provider);
  const ownLimits = Object.entries({ concurrency, maxCalls, maxCost }).filter(([, value]) => value != null);
  const request = {
    ...{ study: name, options, log, workspace, folder: call.folder },
    ...(source && 'path' in source ? { file: source.path } : { source }),
    model: chooseModel(flags, process.env, chosen?.model),
    limits: { ...chosen?.limits, ...Object.fromEntries(ownLimits) },
  };
  return run(request, yes === true ? { ...call, confirm: () => true } : call).catch((error: unknown) => {
    if (
      request.model.baseUrl === chosen?.model.baseUrl ||
      request.model.key ||
      !(error instanceof InputError) ||
      error.problem.code !== 'bad-key'
    )
      throw error;
    const remedy = `Put the key in an environment variable, and name that with ${mention('keyEnv')}.`;
    throw new InputError('bad-key', `${error.marked}\n${remedy}`);
  });
}

export const listModels = (choice: ModelChoice, { askEditor }: Call) => models.listModels(choice, askEditor);

export const testModel = (choice: ModelChoice, { askEditor, signal = new AbortController().signal, progress }: Call) =>
  models.testModel(choice, askEditor, signal, (stage) => progress({ stage }));
