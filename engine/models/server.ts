// Addresses and keys.
import type { ModelChoice, Provider } from '../core/model-run.js';
import { InputError } from '../core/problem.js';

export const HOME_SERVERS: Partial<Record<Provider, string>> = {
  anthropic: 'https://api.anthropic.com/v1',
  google: 'https://generativelanguage.googleapis.com/v1beta',
};

/** The address in one spelling. No message repeats it, since a mistaken one may hold a key. */
export function cleanUrl(text: string): string {
  const url = URL.canParse(text.trim()) ? new URL(text.trim()) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new InputError(
      'bad-server',
      "A server's address starts with http:// or https://, as http://localhost:11434/v1.",
    );
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new InputError(
      'bad-server',
      "A server's address cannot hold a password, a ? or a #. Give the key separately.",
    );
  }
  return url.origin + url.pathname.replace(/(\/chat\/completions)?\/*$/, '');
}

/** Local servers take placeholders such as "x" or "ollama". Those are no secret, and hiding them would spoil answers. */
const isSecret = (key: string) => key.trim().length >= 8;

/** Names and addresses that the internet does not route, and those of overlay networks. */
const PRIVATE_HOST =
  /^([^.:]+|.+\.(local|localhost|internal|lan|home\.arpa)|(10|127)(\.\d+){3}|(192\.168|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))(\.\d+){2}|\[(::1|f[cd][\da-f]{2}:.*)\])$/;

export function serverOf({ provider, baseUrl, key = '' }: Pick<ModelChoice, 'provider' | 'baseUrl' | 'key'>): string {
  const given = baseUrl || HOME_SERVERS[provider];
  if (!given) {
    const remedy = 'Give --base-url, such as http://localhost:11434/v1 for Ollama, or --provider anthropic or google.';
    throw new InputError('no-server', `No server is named for the model. ${remedy}`);
  }
  const url = cleanUrl(given);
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
