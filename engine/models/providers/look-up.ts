// Questions about a server itself, which the SDK has no calls for.
import * as z from 'zod';
import type { ModelChoice } from '../../core/model-run.js';
import { InputError } from '../../core/problem.js';
import { cannotTake, type MediaKind } from '../model.js';
import { endpoint, redactor, serverOf } from '../server.js';
import type { AskEditor } from './editor.js';
import { responseError, type Server, toCallError } from './failures.js';
import { transportTo } from './transport.js';

const TIMEOUT_MS = 5000;
const MOST_PAGES = 50;
const OLLAMA_PORT = '11434';

export interface Client extends Server {
  choice: ModelChoice;
  fetch: typeof fetch;
  /** Those that carry the key. */
  headers: Record<string, string>;
}

function keyHeaders(provider: ModelChoice['provider'], url: string, key: string): Record<string, string> {
  if (!key) return {};
  if (provider === 'anthropic') return { 'x-api-key': key, 'anthropic-version': '2023-06-01' };
  if (provider === 'google') return { 'x-goog-api-key': key };
  // Azure's versioned interface takes its keys in a header of its own, and only Entra's tokens as bearers.
  return url.includes('?api-version=') && !key.startsWith('eyJ')
    ? { 'api-key': key }
    : { authorization: `Bearer ${key}` };
}

/** Makes no call. */
export function clientOf(choice: ModelChoice, askEditor?: AskEditor): Client {
  const [url, key] = [serverOf(choice), choice.key?.trim() ?? ''];
  if (/[^ -~]/.test(key)) {
    throw new InputError('bad-key', 'The key holds a line break or another character that no key has. Copy it again.');
  }
  const [fetch, headers] = [transportTo(url, askEditor), keyHeaders(choice.provider, url, key)];
  return { choice, url, fetch, headers, hasKey: key !== '', reached: false, redact: redactor(key) };
}

const request = ({ fetch, headers }: Client, url: string, body?: object) =>
  fetch(url, {
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
    headers: { 'content-type': 'application/json', ...headers },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });

/** Undefined if the server has no such answer. */
async function lookUp<Shape extends z.ZodType>(client: Client, shape: Shape, path: string, body?: object) {
  const answer: unknown = await request(client, endpoint(client.url.replace(/\/v1$/, ''), path), body)
    .then((response) => response.json())
    .catch(() => undefined);
  return shape.safeParse(answer).data;
}

/** Some servers drop a file that their model cannot take, and answer anyway. Only Ollama and llama.cpp can be asked. */
export async function requireMedia(client: Client, kind: MediaKind): Promise<void> {
  const { provider, name } = client.choice;
  if (provider === 'anthropic' && kind === 'audio') throw cannotTake(name, kind);
  if (provider !== 'openai-compatible') return;
  const capability = kind === 'image' ? 'vision' : 'audio';
  const ollama = await lookUp(client, z.object({ capabilities: z.array(z.string()) }), '/api/show', { model: name });
  const takes =
    ollama?.capabilities.includes(capability) ??
    (await lookUp(client, z.object({ modalities: z.record(z.string(), z.boolean()) }), '/props'))?.modalities[
      capability
    ];
  if (takes === false) throw cannotTake(name, kind);
}

/** Where Ollama passes a cloud model's prompts on to. A copy of such a model may have any name, so Ollama is asked too. */
export async function cloudHost(client: Client): Promise<string | undefined> {
  const { name, embeddingModel } = client.choice;
  if ([name, embeddingModel].some((model) => /:(.*-)?cloud$|-cloud$/i.test(model ?? ''))) return "Ollama's cloud";
  if (new URL(client.url).port !== OLLAMA_PORT) return undefined;
  return (await lookUp(client, z.object({ remote_host: z.string().min(1) }), '/api/show', { model: name }))
    ?.remote_host;
}

/** A page of OpenAI's and Anthropic's form, or of Google's, and the query for the next. */
const pageShape = z.union([
  z
    .object({
      data: z.array(z.object({ id: z.string() })),
      has_more: z.boolean().nullish(),
      last_id: z.string().nullish(),
    })
    .transform((page) => ({
      names: page.data.map(({ id }) => id),
      next: page.has_more && page.last_id ? { after_id: page.last_id } : undefined,
    })),
  z
    .object({ models: z.array(z.object({ name: z.string() })), nextPageToken: z.string().optional() })
    .transform((page) => ({
      names: page.models.map(({ name }) => name.replace(/^models\//, '')),
      next: page.nextPageToken ? { pageToken: page.nextPageToken } : undefined,
    })),
]);

/** Undefined if the server will not list its models. It throws for a fault that every other call would meet too. */
async function modelPage(client: Client, query?: Record<string, string>) {
  const response = await request(client, endpoint(client.url, '/models', query)).catch((cause: unknown) => {
    const error = toCallError(cause, client);
    if (error.failure === 'fatal') throw error;
  });
  if (!response) return undefined;
  if (response.ok) return pageShape.safeParse(await response.json().catch(() => undefined)).data;
  const error = responseError({ status: response.status, body: await response.text() }, client);
  // A restricted key may ask a model and yet not list them.
  if (error.code === 'bad-key' && response.status !== 403 && !/scope/i.test(error.message)) throw error;
  return undefined;
}

export async function modelsOf(client: Client): Promise<string[]> {
  let page = await modelPage(client);
  const names = [...(page?.names ?? [])];
  for (let pages = 1; page?.next && pages < MOST_PAGES; pages++) {
    page = await modelPage(client, page.next);
    names.push(...(page?.names ?? []));
  }
  return [...new Set(names)].sort();
}
