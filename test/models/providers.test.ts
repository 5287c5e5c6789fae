// Each provider's requests and errors, in the form that its documentation gives, against a local server.
import { describe, expect, it } from 'vitest';
import { listModels } from '../../engine/models/connect.js';
import { fakeServer } from '../support/fake-server.js';
import { refusal } from '../support/run.js';
import { KEY, LABELS, logRows, modelAt, predictions, run, studyFolder } from './study.js';

const ANSWER = '{"answer": "c10"}';
const claude = (content: object[], stop_reason = 'end_turn') => ({
  body: { type: 'message', id: 'msg', content, stop_reason, usage: { input_tokens: 7, output_tokens: 3 } },
});
const gemini = (parts: object[], finishReason = 'STOP') => ({
  body: {
    candidates: [{ content: { role: 'model', parts }, finishReason }],
    usageMetadata: { promptTokenCount: 7, candidatesTokenCount: 1, thoughtsTokenCount: 2 },
  },
});
const claudeError = (status: number, type: string, message: string) => ({
  status,
  body: { type: 'error', error: { type, message } },
});
const geminiError = (code: number, status: string, details: object[]) => ({
  status: code,
  body: { error: { code, status, message: 'No', details } },
});
const ANTHROPIC = { provider: 'anthropic', name: 'claude-sonnet-4-5', key: KEY };
const GOOGLE = { provider: 'google', name: 'gemini-2.5-flash', key: KEY };
const answersIn = async ({ log }) => new Set((await logRows(log)).map(({ answer }) => answer));

describe('an OpenAI-compatible server', () => {
  it('is asked for one of the labels, at the stated temperature', async () => {
    const server = await fakeServer(() => ANSWER);
    await run(studyFolder(), modelAt(server, { key: KEY }));
    expect(server.requests[0]).toMatchObject({
      path: '/v1/chat/completions',
      headers: { authorization: `Bearer ${KEY}` },
      body: { model: 'm', temperature: 0.7, max_tokens: 1024 },
    });
    expect(server.requests[0].body.response_format.json_schema.schema.properties.answer.enum).toEqual(LABELS);
  });

  it('is asked otherwise once it turns down a schema or max_tokens', async () => {
    const refuse = (message: string) => ({ status: 400, body: { error: { message } } });
    const server = await fakeServer(({ body }) => {
      if (body.response_format)
        return refuse("'response_format' of type 'json_schema' is not supported with this model.");
      return body.max_tokens
        ? refuse("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        : 'c10';
    });
    const outcome = await run(studyFolder(), modelAt(server));
    expect([server.requests.length, server.requests[9].body.max_completion_tokens]).toEqual([10, 1024]);
    expect(outcome.run.caveats.join()).toContain('no schema');
    expect(await answersIn(outcome)).toEqual(new Set(['c10']));
  });

  it('lists its models', async () => {
    const server = await fakeServer(() => ({ body: { data: [{ id: 'b' }, { id: 'a' }] } }));
    expect(await listModels(modelAt(server) as any)).toEqual(['a', 'b']);
  });
});

it('names the system prompt that Copilot adds, in the report of a model asked through it', async () => {
  const model = { provider: 'vscode', name: 'copilot/gpt-4o' };
  const { report } = await run(studyFolder(), model, {}, { askEditor: async () => ({ text: 'c1' }) });
  expect(report.findings[0]).toMatchObject({
    code: 'model-caveats',
    text: expect.stringContaining('a system prompt of its own'),
  });
});

describe('Anthropic', () => {
  it('gets its key and a schema, and its tokens are counted', async () => {
    const server = await fakeServer(() => claude([{ type: 'text', text: ANSWER }]));
    const outcome = await run(studyFolder(), modelAt(server, ANTHROPIC));
    expect(server.requests[0]).toMatchObject({
      path: '/v1/messages',
      headers: { 'x-api-key': KEY },
      body: { max_tokens: 1024 },
    });
    expect(server.requests[0].body.output_config.format.schema.properties.answer.enum).toEqual(LABELS);
    expect([outcome.run.tokens, await answersIn(outcome)]).toEqual([{ input: 56, output: 24 }, new Set(['c10'])]);
  });

  it('answers through a tool where the model has no structured output', async () => {
    const server = await fakeServer(() =>
      claude([{ type: 'tool_use', id: 't', name: 'json', input: { answer: 'c10' } }], 'tool_use'),
    );
    expect(
      await answersIn(await run(studyFolder(), modelAt(server, { ...ANTHROPIC, name: 'claude-3-haiku-20240307' }))),
    ).toEqual(new Set(['c10']));
  });

  it('says so when the temperature is not the one asked for', async () => {
    const server = await fakeServer(() => claude([{ type: 'text', text: ANSWER }]));
    expect((await run(studyFolder({ temperature: 1.5 }), modelAt(server, ANTHROPIC))).run.caveats.join()).toContain(
      'clamped',
    );
  });
});

describe('Google', () => {
  it('gets its key and a schema; its thoughts are counted and are no answer', async () => {
    const server = await fakeServer(() => gemini([{ text: '{"answer": "c1"}', thought: true }, { text: ANSWER }]));
    const outcome = await run(studyFolder(), modelAt(server, GOOGLE));
    expect(server.requests[0]).toMatchObject({
      path: '/v1/models/gemini-2.5-flash:generateContent',
      headers: { 'x-goog-api-key': KEY },
    });
    expect(server.requests[0].body.generationConfig.responseSchema.properties.answer.enum).toEqual(LABELS);
    expect([outcome.run.tokens, await answersIn(outcome)]).toEqual([{ input: 56, output: 24 }, new Set(['c10'])]);
  });

  it('has a blocked prompt counted as a refusal', async () => {
    const blocked = { body: { promptFeedback: { blockReason: 'SAFETY' }, usageMetadata: { promptTokenCount: 7 } } };
    const server = await fakeServer(({ number }) => (number === 2 ? blocked : gemini([{ text: ANSWER }])));
    expect((await run(studyFolder(), modelAt(server, GOOGLE))).run).toMatchObject({ calls: 8, invalid: 1, refused: 1 });
  });
});

it.each([
  [ANTHROPIC, claudeError(401, 'authentication_error', 'invalid x-api-key'), 'bad-key'],
  [
    ANTHROPIC,
    claudeError(400, 'invalid_request_error', 'Your credit balance is too low to access the Anthropic API.'),
    'quota',
  ],
  [ANTHROPIC, claude([], 'max_tokens'), 'token-limit'],
  [GOOGLE, geminiError(400, 'INVALID_ARGUMENT', [{ reason: 'API_KEY_INVALID' }]), 'bad-key'],
  [
    GOOGLE,
    geminiError(429, 'RESOURCE_EXHAUSTED', [{ violations: [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel' }] }]),
    'quota',
  ],
  [GOOGLE, gemini([], 'MAX_TOKENS'), 'token-limit'],
])('stops for $provider with fault %#', async (model, fault, code) => {
  expect((await refusal(run(studyFolder(), modelAt(await fakeServer(() => fault), model)))).code).toBe(code);
});

it.each([
  [ANTHROPIC, claudeError(529, 'overloaded_error', 'Overloaded'), claude([{ type: 'text', text: ANSWER }]), 150],
  [GOOGLE, geminiError(429, 'RESOURCE_EXHAUSTED', [{ retryDelay: '0.6s' }]), gemini([{ text: ANSWER }]), 590],
])('waits when $provider is busy', async (model, busy, answer, wait) => {
  const server = await fakeServer(({ number }) => (number === 1 ? busy : answer));
  expect((await run(studyFolder(), modelAt(server, model))).run.done).toBe(8);
  expect(server.requests[1].time - server.requests[0].time).toBeGreaterThan(wait);
});

describe('images and audio', () => {
  const [PNG, WAV] = [Buffer.from('\x89PNG\r\n\x1a\npixels', 'latin1'), Buffer.from('RIFF\0\0\0\0WAVEsamples')];
  const studyOf = (name: string, bytes: Buffer) =>
    studyFolder({}, { 'data.csv': predictions(() => ({ file: name })), [name]: bytes });
  const chats = ({ requests }) => requests.filter(({ path }) => /completions|messages/.test(path));

  it.each([
    ['happy.png', PNG, { type: 'image_url', image_url: { url: `data:image/png;base64,${PNG.toString('base64')}` } }],
    ['happy.wav', WAV, { type: 'input_audio', input_audio: { format: 'wav', data: WAV.toString('base64') } }],
  ])('sends the content of %s, and not its name', async (name, bytes, part) => {
    const server = await fakeServer(() => ANSWER);
    await run(studyOf(name, bytes), modelAt(server));
    expect(chats(server).map(({ body }) => body.messages[0].content[0])).toEqual(Array(8).fill(part));
    expect(JSON.stringify(server.requests)).not.toContain(name);
  });

  it.each([
    ['Anthropic', ANTHROPIC, 'a.wav', WAV, '', {}],
    ['Ollama', {}, 'a.png', PNG, '/api/show', { capabilities: ['completion'] }],
    ['llama.cpp', {}, 'a.wav', WAV, '/props', { modalities: { vision: true, audio: false } }],
    ['the editor', { provider: 'vscode' }, 'a.png', PNG, '', {}],
  ])('refuses before the run what a model of %s cannot take', async (_, model, name, bytes, where, body) => {
    const server = await fakeServer(({ path }) => (path === where ? { body } : { status: 404, body: {} }));
    const settings = { confirm: () => expect.unreachable(), askEditor: () => expect.unreachable() };
    expect((await refusal(run(studyOf(name, bytes), modelAt(server, model), {}, settings))).code).toBe('wrong-kind');
    expect(chats(server)).toEqual([]);
  });

  it('sends no file that is not an image or a sound', async () => {
    const server = await fakeServer(() => ANSWER);
    expect((await refusal(run(studyOf('a.png', Buffer.from('a diary')), modelAt(server)))).code).toBe('bad-media');
    expect(server.requests).toEqual([]);
  });
});
