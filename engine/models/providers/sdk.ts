// Every server is asked through the AI SDK's provider packages, each loaded only when it is chosen.
import type { LanguageModelV3CallOptions, LanguageModelV3GenerateResult, ProviderV3 } from '@ai-sdk/provider';
import { InputError } from '../../core/problem.js';
import { count } from '../../core/words.js';
import { addTokens, CallError, guessTokens, type Model, noTokens, type Reply, type Request } from '../model.js';
import { SMALLEST_CONTEXT, tooFewTokens } from '../model.js';
import { type ErrorResponse, filterIn, responseError, responseOf, toCallError } from './failures.js';
import { type Client, cloudHost, requireMedia } from './look-up.js';

/** The parts of a request that a server may turn down, how it says so, and what doing without them means. */
const OPTIONAL = {
  // OpenAI's reasoning models want this in place of `max_tokens`. Ollama ignores it.
  maxTokens: { refusal: /max_completion_tokens/, caveat: undefined },
  schema: {
    refusal: /response_?(format|schema)|json.?(schema|mode)|output_(format|config)|structured output/i,
    caveat: 'The server takes no schema, so only the prompt asks for JSON',
  },
  temperature: {
    refusal: /^(?=.*temperature).*(unsupported|not support|only |deprecated)/is,
    caveat: "The model takes no temperature but its own, usually 1, so the study's was not used",
  },
};

type Part = keyof typeof OPTIONAL;

function turnedDown({ status, body }: ErrorResponse, dropped: ReadonlySet<Part>): Part | undefined {
  if (![400, 422, 500, 501].includes(status)) return undefined;
  return (Object.keys(OPTIONAL) as Part[]).find((part) => !dropped.has(part) && OPTIONAL[part].refusal.test(body));
}

async function providerOf({ choice, url, fetch, headers }: Client, dropped: ReadonlySet<Part>): Promise<ProviderV3> {
  const [baseURL, query] = url.split('?');
  // With the key or the address left undefined, a package would take one from the environment.
  const settings = { baseURL, apiKey: '', headers, fetch };
  if (choice.provider === 'anthropic') return (await import('@ai-sdk/anthropic')).createAnthropic(settings);
  if (choice.provider === 'google') return (await import('@ai-sdk/google')).createGoogleGenerativeAI(settings);
  return (await import('@ai-sdk/openai-compatible')).createOpenAICompatible({
    ...settings,
    name: 'server',
    queryParams: Object.fromEntries(new URLSearchParams(query)),
    supportsStructuredOutputs: true,
    transformRequestBody: ({ max_tokens: limit, ...body }: Record<string, unknown>) => ({
      ...body,
      [dropped.has('maxTokens') ? 'max_completion_tokens' : 'max_tokens']: limit,
    }),
  });
}

async function callOptions(request: Request, dropped: ReadonlySet<Part>): Promise<LanguageModelV3CallOptions> {
  const { system, prompt, media, schema, temperature, maxTokens } = request;
  const files = media ? [{ type: 'file' as const, mediaType: media.mediaType, data: await media.read() }] : [];
  return {
    prompt: [
      ...(system ? [{ role: 'system' as const, content: system }] : []),
      { role: 'user', content: [...files, { type: 'text', text: prompt }] },
    ],
    temperature: dropped.has('temperature') ? undefined : temperature,
    maxOutputTokens: maxTokens,
    responseFormat: schema && !dropped.has('schema') ? { type: 'json', schema } : undefined,
  };
}

/** xAI, and Google's OpenAI interface, count reasoning in the total and not in `completion_tokens`. */
function tokensOf({ usage }: LanguageModelV3GenerateResult): Reply['tokens'] {
  const input = usage.inputTokens.total;
  const { total = 0, reasoning = 0 } = usage.outputTokens;
  const output = reasoning > total ? reasoning + total : total;
  return input ? { input, output: Math.max(output, Number(usage.raw?.total_tokens ?? 0) - input) } : undefined;
}

const filteredReply = (reason: string): Reply => ({ text: `[Filtered] ${reason}`, filtered: true });

function replyOf(result: LanguageModelV3GenerateResult, client: Client): Reply {
  const { content, finishReason } = result;
  const text = client.redact(content.map((part) => (part.type === 'text' ? part.text : '')).join(''));
  const tokens = tokensOf(result);
  if (finishReason.unified === 'content-filter')
    return { ...filteredReply(`${finishReason.raw} ${text}`.trim()), tokens };
  if (finishReason.unified === 'length') return { text, tokens, cutOff: true };
  const failed = finishReason.unified === 'error' || finishReason.raw === 'error';
  // A model that spent tokens and ended properly with no words has answered, if badly.
  if (!failed && (text.trim() !== '' || (tokens?.output && finishReason.unified === 'stop'))) return { text, tokens };
  const response = { status: 200, body: JSON.stringify(result.response?.body) };
  const filter = filterIn(response, client);
  if (filter) return { ...filteredReply(filter), tokens };
  const empty = new CallError('transient', 'server-fault', `${client.url} gave an empty reply.`);
  return { text, tokens: tokens ?? noTokens(), fault: failed ? responseError(response, client) : empty };
}

/** Ollama cuts a prompt that is too long to its context, or to half of that, and says nothing. Contexts are round numbers. */
function mayBeCut(request: Request, read: number, isOllama: boolean): boolean {
  const isRound = read >= SMALLEST_CONTEXT && [256, 500].some((step) => (read + 4) % step <= 8);
  const expected = guessTokens({ ...request, media: undefined }, '').input;
  return (isRound && (isOllama || expected > read)) || tooFewTokens(`${request.system ?? ''} ${request.prompt}`, read);
}

const PADDING = ' and so on'.repeat(8);

export async function serverModel(client: Client): Promise<Model> {
  const { provider: kind, name, embeddingModel } = client.choice;
  if (embeddingModel && kind === 'anthropic') {
    throw new InputError('no-embeddings', 'Anthropic has no embedding models. Leave the embedding model out.');
  }
  const dropped = new Set<Part>();
  const provider = await providerOf(client, dropped);
  const chat = provider.languageModel(name);
  let isOllama = false;

  async function generate(request: Request, abortSignal: AbortSignal): Promise<Reply> {
    const without = new Set(dropped);
    const options = await callOptions(request, without);
    try {
      const result = await chat.doGenerate({ ...options, abortSignal });
      client.reached = true;
      isOllama = (result.response?.body as { system_fingerprint?: string }).system_fingerprint === 'fp_ollama';
      const caveats = [
        ...result.warnings.flatMap((each) => (each.type === 'unsupported' ? (each.details ?? each.feature) : [])),
        ...[...without].flatMap((part) => OPTIONAL[part].caveat ?? []),
      ];
      return { ...replyOf(result, client), ...(caveats.length > 0 && { caveats }) };
    } catch (error) {
      const response = responseOf(error);
      const filter = response && filterIn(response, client);
      if (filter) return { ...filteredReply(filter), tokens: noTokens() };
      const part = response && turnedDown(response, without);
      if (!part) throw toCallError(error, client);
      dropped.add(part);
      return generate(request, abortSignal);
    }
  }

  /** A suspect count is put to the test: if a longer prompt is counted no higher, the server cuts them. */
  async function ask(request: Request, signal: AbortSignal): Promise<Reply> {
    const reply = await generate(request, signal);
    const read = reply.tokens?.input ?? 0;
    if (reply.fault || !mayBeCut(request, read, isOllama)) return reply;
    const { tokens = noTokens() } = await generate(
      { ...request, prompt: request.prompt + PADDING, maxTokens: 16 },
      signal,
    );
    const isCut = tokens.input > 0 && tokens.input <= read;
    const found = `${name} read only ${count(read)} tokens of a longer prompt: its server cuts prompts to fit its context.`;
    const remedy = 'Give it a larger context (in Ollama, with OLLAMA_CONTEXT_LENGTH), or shorten the prompts.';
    const fault = isCut ? new CallError('fatal', 'prompt-cut', `${found} ${remedy}`) : undefined;
    return { ...reply, fault, tokens: addTokens(tokens, reply.tokens!) };
  }

  async function embed(values: string[], abortSignal: AbortSignal): Promise<number[][]> {
    try {
      return (await provider.embeddingModel(embeddingModel as string).doEmbed({ values, abortSignal })).embeddings;
    } catch (error) {
      throw toCallError(error, client);
    }
  }

  const identify = (model: string) => `${kind} ${client.url} ${model}`;
  return {
    identity: identify(name),
    ask,
    requireMedia: (media) => requireMedia(client, media),
    passesOnTo: () => cloudHost(client),
    embedder: embeddingModel ? { identity: identify(embeddingModel), embed } : undefined,
  };
}
