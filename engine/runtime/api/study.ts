import type { RunEstimate } from '../../core/model-run.js';
import { InputError } from '../../core/problem.js';
import type { Source } from '../../core/request.js';
import { UNFINISHED } from '../../core/run-words.js';
import type { Outcome } from '../outcome.js';
import { chooseModel } from '../studies/choose.js';
import { runStudy } from '../studies/run-study.js';
import type { Call } from './calls.js';
import { estimateLines } from './estimate-lines.js';
import type { Options, RunOptions } from './types.js';

function unaccepted(estimate: RunEstimate): never {
  throw new InputError(
    'declined',
    `Nothing was sent. To accept this estimate, set the option yes.\n${estimateLines(estimate)}`,
  );
}

/** `source` is a study file, or the table. */
export async function callStudy(
  study: string,
  source: Source | undefined,
  given: Options & RunOptions,
  call: Call,
): Promise<Outcome> {
  const { model, baseUrl, provider, keyEnv, embeddingModel, price, ...others } = given;
  const { concurrency, maxCalls, maxCost, log, workspace, yes, ...options } = others;
  const flags = { model, baseUrl, provider, keyEnv, embeddingModel, price };
  const namesModel = Object.values(flags).some((value) => value != null);
  const chosen = namesModel ? undefined : await call.chosenModel?.();
  const ownLimits = Object.entries({ concurrency, maxCalls, maxCost }).filter(([, value]) => value != null);
  const request = {
    ...{ study, options, log, workspace, folder: call.folder },
    ...(source && 'path' in source ? { file: source.path } : { source }),
    model: chosen?.model ?? chooseModel(flags),
    limits: { ...chosen?.limits, ...Object.fromEntries(ownLimits) },
  };
  // The simulated model sends nothing and costs nothing, so there is nothing to accept.
  const confirm = (estimate: RunEstimate) =>
    yes === true || estimate.simulated || (call.confirm ?? unaccepted)(estimate);
  const { report, folder, stopped } = await runStudy(call.session, request, { ...call, confirm });
  if (stopped && stopped.code !== 'capped') throw new InputError(stopped.code, stopped.message);
  if (stopped) call.warn(`${stopped.message}\n${UNFINISHED}`);
  return { report, folder };
}
