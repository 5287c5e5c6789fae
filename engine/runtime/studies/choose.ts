// The model that flags and the environment name. A key goes only to the server that it was set for.
import { type ModelChoice, type Provider, SIMULATED, type Tokens } from '../../core/model-run.js';
import { InputError } from '../../core/problem.js';
import { cleanUrl, HOME_SERVERS, serverOf } from '../../models/server.js';

export { cleanUrl, HOME_SERVERS, serverOf };

export interface ModelFlags {
  model?: string;
  provider?: Provider;
  baseUrl?: string;
  /** The environment variable that holds the key for this server. */
  keyEnv?: string;
  embeddingModel?: string;
  price?: Tokens;
}

type Environment = Record<string, string | undefined>;

/** The key that the environment holds for the server at `url`. */
export function environmentKey(url: string, env: Environment): string | undefined {
  const keys = [
    [env.FAIRSET_BASE_URL, env.FAIRSET_API_KEY],
    // Beside a vendor's variable for another address, that vendor's key is for that address.
    [env.OPENAI_BASE_URL || 'https://api.openai.com', env.OPENAI_API_KEY],
    [env.ANTHROPIC_BASE_URL || HOME_SERVERS.anthropic, env.ANTHROPIC_API_KEY],
    [HOME_SERVERS.google, env.GEMINI_API_KEY || env.GOOGLE_GENERATIVE_AI_API_KEY],
  ];
  const isHere = (server = '') => URL.canParse(server) && new URL(server).origin === new URL(url).origin;
  return keys.find(([server, key]) => key && isHere(server))?.[1];
}

export function chooseModel(flags: ModelFlags, env: Environment = process.env): ModelChoice {
  const { provider = 'openai-compatible', keyEnv, embeddingModel, price } = flags;
  const name = flags.model || env.FAIRSET_MODEL;
  if (name === SIMULATED) return { provider: 'simulated', name };
  if (!name) {
    const remedy = 'Give --model and --base-url, or try --model simulated, which needs no server.';
    throw new InputError('no-model', `No model is named. ${remedy}`);
  }
  const given = flags.baseUrl ?? (provider === 'openai-compatible' ? env.FAIRSET_BASE_URL : undefined);
  const baseUrl = serverOf({ provider, baseUrl: given });
  const key = keyEnv === undefined ? environmentKey(baseUrl, env) : env[keyEnv];
  if (keyEnv !== undefined && !key) {
    // The name is not repeated: it may be the key itself, given by mistake.
    throw new InputError('bad-key', '--key-env takes the name of an environment variable, and that one is not set.');
  }
  return { provider, name, baseUrl, key, embeddingModel, price };
}
