import type { ModelChoice } from '../../core/model-run.js';
import { transport } from './transport.js';

const TIMEOUT_MS = 5000;

function keyHeaders({ provider, key }: ModelChoice): Record<string, string> {
  if (!key) return {};
  if (provider === 'anthropic') return { 'x-api-key': key.trim(), 'anthropic-version': '2023-06-01' };
  return provider === 'google' ? { 'x-goog-api-key': key.trim() } : { authorization: `Bearer ${key.trim()}` };
}

/** A question about the server itself, which the SDK has no call for. It gives undefined if there is no JSON answer. */
export const lookUp = (choice: ModelChoice, url: string, body?: object): Promise<unknown> =>
  transport(url, {
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
    headers: { 'content-type': 'application/json', ...keyHeaders(choice) },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  })
    .then((response) => response.json())
    .catch(() => undefined);
