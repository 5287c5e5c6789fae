// Every server is asked through the AI SDK's provider packages, each loaded only when it is chosen.
import { APICallError, type LanguageModelV3CallOptions, type ProviderV3 } from '@ai-sdk/provider';
import type { ModelChoice } from '../../core/model-run.js';
import { InputError } from '../../core/problem.js';
import type { Model, Reply, Request } from '../model.js';
import { redactor, serverOf } from '../server.js';
import { type Server, toCallError } from './failures.js';
import { requireMedia } from './media.js';
import { transport } from './transport.js';

/** What a server has turned down, and so is no longer sent. */
interface Dialect {
  schema: boolean;
  /** OpenAI's reasoning models want `max_completion_tokens`, which Ollama ignores. */
  maxTokens: boolean;
}

async function providerOf(choice: ModelChoice, baseURL: string, dialect: Dialect): Promise<ProviderV3> {
  // With the key or the address left undefined, a package would take one from the environment.
  const settings = { baseURL, apiKey: choice.key?.trim() ?? '', fetch: transport };
  if (choice.provider === 'anthropic') return (await import('@ai-sdk/anthropic')).createAnthropic(settings);
  if (choice.provider === 'google') return (await import('@ai-sdk/google')).createGoogleGenerativeAI(settings);
  return (await import('@ai-sdk/openai-compatible')).createOpenAICompatible({
    ...settings,
    name: 'server',
    supportsStructuredOutputs: true,
    transformRequestBody: ({ max_tokens: limit, ...body }: Record<string, unknown>) => ({
      ...body,
      [dialect.maxTokens ? 'max_tokens' : 'max_completion_tokens']: limit,
    }),
  });
}

async function callOptions(request: Request, dialect: Dialect): Promise<LanguageModelV3CallOptions> {
  const { system, prompt, media, schema, temperature, maxTokens } = request;
  const files = media ? [{ type: 'file' as const, mediaType: media.mediaType, data: await media.read() }] : [];
  return {
    prompt: [
      ...(system ? [{ role: 'system' as const, content: system }] : []),
      { role: 'user', content: [...files, { type: 'text', text: prompt }] },
    ],
    temperature,
    maxOutputTokens: maxTokens,
    responseFormat: schema && dialect.schema ? { type: 'json', schema } : undefined,
  };
}

/** The part of the request that an error turns down, if we can do without it. */
function turnedDown(error: unknown): keyof Dialect | undefined {
  if (!APICallError.isInstance(error) || ![400, 422, 500, 501].includes(error.statusCode ?? 0)) return undefined;
  const body = error.responseBody ?? '';
  if (body.includes('max_completion_tokens')) return 'maxTokens';
  return /response_?(format|schema)|json.?(schema|mode)|output_(format|config)|structured output/i.test(body)
    ? 'schema'
    : undefined;
}

export async function connect(choice: ModelChoice): Promise<Model> {
  const { name, embeddingModel } = choice;
  const url = serverOf(choice);
  if (/[^ -~]/.test(choice.key?.trim() ?? '')) {
    throw new InputError('bad-key', 'The key holds a line break or another character that no key has. Copy it again.');
  }
  if (embeddingModel && choice.provider === 'anthropic') {
    throw new InputError('no-embeddings', 'Anthropic has no embedding models. Leave the embedding model out.');
  }
  const server: Server = { url, hasKey: Boolean(choice.key), reached: false, redact: redactor(choice.key) };
  const dialect: Dialect = { schema: true, maxTokens: true };
  const provider = await providerOf(choice, url, dialect);
  const chat = provider.languageModel(name);

  async function ask(request: Request, abortSignal: AbortSignal): Promise<Reply> {
    const used = { ...dialect };
    const options = await callOptions(request, used);
    try {
      const { content, finishReason, usage, warnings } = await chat.doGenerate({ ...options, abortSignal });
      server.reached = true;
      const [input, output = 0] = [usage.inputTokens.total, usage.outputTokens.total];
      return {
        text: server.redact(content.map((part) => (part.type === 'text' ? part.text : '')).join('')),
        cutOff: finishReason.unified === 'length',
        tokens: input ? { input, output } : undefined,
        caveats: [
          ...warnings.flatMap((warning) =>
            warning.type === 'unsupported' ? [warning.details ?? warning.feature] : [],
          ),
          ...(used.schema ? [] : ['The server takes no schema, so only the prompt asks for JSON']),
        ],
      };
    } catch (error) {
      const part = turnedDown(error);
      if (!part || !used[part]) throw toCallError(error, server);
      dialect[part] = false;
      return ask(request, abortSignal);
    }
  }

  async function embed(values: string[], abortSignal: AbortSignal): Promise<number[][]> {
    try {
      return (await provider.embeddingModel(embeddingModel as string).doEmbed({ values, abortSignal })).embeddings;
    } catch (error) {
      throw toCallError(error, server);
    }
  }

  const identify = (model: string) => `${choice.provider} ${url} ${model}`;
  return {
    identity: identify(name),
    ask,
    requireMedia: (kind) => requireMedia(choice, url, kind),
    embedder: embeddingModel ? { identity: identify(embeddingModel), embed } : undefined,
  };
}
