// Addresses and keys.
import { mention } from '../core/mention.js';
import type { ModelChoice, Provider } from '../core/model-run.js';
import { InputError } from '../core/problem.js';

export type Environment = Record<string, string | undefined>;

/** Each vendor's own address, and the variable by which its libraries take another. */
const VENDORS: Partial<Record<Provider, { home: string; version: string; variable: string }>> = {
  anthropic: { home: 'https://api.anthropic.com', version: '/v1', variable: 'ANTHROPIC_BASE_URL' },
  google: { home: 'https://generativelanguage.googleapis.com', version: '/v1beta', variable: 'GOOGLE_GEMINI_BASE_URL' },
};

/** Where a provider is asked if the user gives no address. */
export function defaultServer(provider: Provider, env: Environment): string | undefined {
  const vendor = VENDORS[provider];
  if (!vendor) return env.FAIRSET_BASE_URL || env.OPENAI_BASE_URL;
  const root = (env[vendor.variable]?.trim() || vendor.home).replace(/\/+$/, '');
  return root.endsWith(vendor.version) ? root : root + vendor.version;
}

/** The address in one spelling. No message repeats it, since a mistaken one may hold a key. */
export function cleanUrl(text: string): string {
  const url = URL.canParse(text.trim()) ? new URL(text.trim()) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new InputError(
      'bad-server',
      "A server's address starts with http:// or https://, as http://localhost:11434/v1.",
    );
  }
  if (url.username || url.password || url.hash || !/^(\?api-version=[\w.-]+)?$/.test(url.search)) {
    const rule = "A server's address cannot hold a password, a #, or anything after a ? but Azure's api-version";
    throw new InputError('bad-server', `${rule}. Give the key separately.`);
  }
  return url.origin + url.pathname.replace(/(\/chat\/completions)?\/*$/, '') + url.search;
}

/** The address of `path` on a server, with the server's own query. */
export function endpoint(server: string, path: string, query: Record<string, string> = {}): string {
  const url = new URL(server);
  url.pathname = url.pathname.replace(/\/$/, '') + path;
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  return url.href;
}

/** Local servers take placeholders such as "x" or "ollama". Those are no secret, and hiding them would spoil answers. */
const isSecret = (key: string) => key.trim().length >= 8;

/** Names and addresses that the internet does not route, and those of overlay networks. */
const PRIVATE_HOST =
  /^([^.:]+|.+\.(local|localhost|internal|lan|home\.arpa)|(10|127)(\.\d+){3}|(192\.168|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))(\.\d+){2}|\[(::1|f[cd][\da-f]{2}:.*)\])$/;

export function serverOf({ baseUrl, key = '' }: Pick<ModelChoice, 'baseUrl' | 'key'>): string {
  if (!baseUrl) {
    const remedy = `Give ${mention('baseUrl', 'http://localhost:11434/v1')} for Ollama, another address, or ${mention('provider', 'anthropic')} or google.`;
    throw new InputError('no-server', `No server is named for the model. ${remedy}`);
  }
  const url = cleanUrl(baseUrl);
  if (isSecret(key) && url.startsWith('http:') && !PRIVATE_HOST.test(new URL(url).hostname)) {
    const remedy = "Use https, or the server's address on your own network.";
    throw new InputError('bad-server', `The key would travel to ${url} unencrypted, so nothing was sent. ${remedy}`);
  }
  return url;
}

export const isLocal = (url: string): boolean => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);

export const redactor =
  (key = '') =>
  (text: string): string =>
    isSecret(key) ? text.replaceAll(key.trim(), '[key]') : text;
