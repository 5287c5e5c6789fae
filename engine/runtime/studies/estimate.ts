import type { Plan } from '../../analyses/study.js';
import { type Finding, info, warning } from '../../core/finding.js';
import type { ModelChoice, RunEstimate } from '../../core/model-run.js';
import { plural } from '../../core/words.js';
import { addTokens, costOf } from '../../models/model.js';
import type { DryRun } from '../../models/dry-run.js';
import { proxyFor } from '../../models/providers/transport.js';
import { isLocal, serverOf } from '../../models/server.js';
import type { StudyRequest } from './request.js';

interface Route {
  /** Where the server passes the prompts on to. */
  onward?: string;
  /** The editor makes the calls, by a proxy of its own choosing. */
  inEditor: boolean;
}

function destinationOf(model: ModelChoice, { onward, inEditor }: Route): { destination: string; notes: Finding[] } {
  if (model.provider === 'simulated') {
    const text = 'The model is simulated. Its answers are made up, and are no evidence about people or any real model.';
    return { destination: 'nowhere: nothing leaves this machine', notes: [warning('simulated', text)] };
  }
  if (model.provider === 'vscode') {
    return { destination: `the editor, which passes them to the provider of ${model.name}`, notes: [] };
  }
  const url = serverOf(model);
  if (onward) {
    const leaves = warning('cloud-model', `This is a cloud model: the prompts leave this machine, for ${onward}.`);
    return { destination: `${onward}, outside this machine, by way of ${url}`, notes: [leaves] };
  }
  if (isLocal(url)) return { destination: `${url}, a server on this machine`, notes: [] };
  const open = warning(
    'unencrypted',
    `The address is http, so prompts${model.key ? ' and the key' : ''} travel unencrypted.`,
  );
  const proxy = inEditor ? undefined : proxyFor(url);
  const destination = `${url}, outside this machine${proxy ? `, through the proxy ${proxy.host}` : ''}`;
  return { destination, notes: url.startsWith('http:') ? [open] : [] };
}

export function estimateOf(
  { model, limits = {} }: StudyRequest,
  plan: Plan,
  { example, answers, shared, recorded, calls, tokens, spent }: DryRun,
  embeddings: number,
  route: Route,
): RunEstimate {
  const { destination, notes } = destinationOf(model, route);
  const simulated = model.provider === 'simulated';
  const price = simulated ? undefined : model.price;
  const cost = price && costOf(tokens, price);
  const { maxCalls = Infinity, maxCost = Infinity } = limits;
  if (!simulated && calls > maxCalls) notes.push(info('capped', `This run stops after ${plural(maxCalls, 'call')}.`));
  if (price && costOf(spent.reduce(addTokens, { ...tokens }), price) > maxCost) {
    notes.push(info('capped', `The run will stop early, at the cap of $${maxCost}.`));
  }
  return {
    ...{ model: model.name, simulated, destination, sends: plan.sends, example },
    ...{ answers, shared, recorded, calls, embeddings, tokens, cost, notes: [...notes, ...plan.notes] },
  };
}
