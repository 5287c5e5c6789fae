// The model that options and the environment name. A key goes only to the server that it was set for.
import { mention } from '../../core/mention.js';
import { type ModelChoice, SIMULATED } from '../../core/model-run.js';
import { InputError } from '../../core/problem.js';
import { cleanUrl, defaultServer, type Environment, serverOf } from '../../models/server.js';
import type { RunOptions } from '../api/types.js';

export { cleanUrl, defaultServer, serverOf };

const sameOrigin = (url: string, other = '') => URL.canParse(other) && new URL(other).origin === new URL(url).origin;

/** The key that the environment holds for the server at `url`. */
export function environmentKey(url: string, env: Environment): string | undefined {
  const keys = [
    [env.FAIRSET_BASE_URL, env.FAIRSET_API_KEY],
    // Beside a vendor's variable for another address, that vendor's key is for that address.
    [env.OPENAI_BASE_URL || 'https://api.openai.com', env.OPENAI_API_KEY],
    [defaultServer('anthropic', env), env.ANTHROPIC_API_KEY],
    [defaultServer('google', env), env.GEMINI_API_KEY || env.GOOGLE_GENERATIVE_AI_API_KEY],
  ];
  return keys.find(([server, key]) => key && sameOrigin(url, server))?.[1];
}

function keyIn(variable: string, env: Environment): string {
  if (env[variable]) return env[variable];
  // The name is not repeated: it may be the key itself, given by mistake.
  throw new InputError(
    'bad-key',
    `${mention('keyEnv')} takes the name of an environment variable, and that one is not set.`,
  );
}

/** `chosen` is the editor's model. Options that name no other server keep its server and its key. */
export function chooseModel(flags: RunOptions, env: Environment = process.env, chosen?: ModelChoice): ModelChoice {
  const keeps =
    chosen?.provider !== 'simulated' && !flags.baseUrl && (flags.provider ?? chosen?.provider) === chosen?.provider;
  const kept = keeps ? chosen : undefined;
  const name = flags.model || (flags.baseUrl || flags.provider ? kept : chosen)?.name || env.FAIRSET_MODEL;
  if (name === SIMULATED) return { provider: 'simulated', name };
  if (!name) {
    const remedy = `Give ${mention('model')} and ${mention('baseUrl')}, or try ${mention('model', SIMULATED)}, which needs no server.`;
    throw new InputError('no-model', `No model is named. ${remedy}`);
  }
  const provider = flags.provider ?? kept?.provider ?? 'openai-compatible';
  const price = flags.price ?? (name === kept?.name ? kept.price : undefined);
  if (provider === 'vscode') return { provider, name, price };
  const baseUrl = serverOf({ baseUrl: flags.baseUrl || kept?.baseUrl || defaultServer(provider, env) });
  const known = (sameOrigin(baseUrl, chosen?.baseUrl) && chosen?.key) || environmentKey(baseUrl, env);
  const key = flags.keyEnv === undefined ? known : keyIn(flags.keyEnv, env);
  const embeddingModel = flags.embeddingModel ?? kept?.embeddingModel;
  return { provider, name, baseUrl, key, embeddingModel, price };
}
