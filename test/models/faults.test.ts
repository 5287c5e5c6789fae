// A result is about the model, never about a fault of its server. Each body is in the form that its provider documents.
import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { fakeServer, USAGE } from '../support/fake-server.js';
import { refusal } from '../support/run.js';
import { journalEntries, journalOf, logRows, modelAt, predictions, run, studyFolder } from './study.js';

const choice = (content: string | null, finish_reason: string, more = {}, rest: object = { usage: USAGE }) => ({
  body: { choices: [{ message: { role: 'assistant', content }, finish_reason, ...more }], ...rest },
});
const error = (status: number, fields: object, headers = {}) => ({
  status,
  headers,
  body: { error: { message: 'No', ...fields } },
});
const answersOf = async ({ log }) => (await logRows(log)).map(({ answer, status }) => answer || status);

describe('a 200 that holds no answer', () => {
  it.each([
    ['an error within the choice', choice('c1', 'error', { error: { code: 502, message: 'Provider disconnected' } })],
    ['an error in place of choices', error(200, { code: 502 })],
    ['no content and no tokens', choice(null, 'stop', {}, { usage: { prompt_tokens: 0, completion_tokens: 0 } })],
    ['no content and no count', choice(null, 'stop', {}, {})],
  ])('is asked again: %s', async (_, fault) => {
    const server = await fakeServer(({ number }) => (number === 3 ? fault : 'c10'));
    expect(await answersOf(await run(studyFolder(), modelAt(server)))).toEqual(Array(8).fill('c10'));
  });

  it('stops the run if its error would have', async () => {
    const server = await fakeServer(() => choice('', 'error', { error: { code: 402, message: 'No credits' } }));
    expect((await refusal(run(studyFolder(), modelAt(server)))).code).toBe('quota');
  });

  it('is asked again from a journal that took it for one, unlike a model that chose to say nothing', async () => {
    const server = await fakeServer(({ number }) => ['', '{"answer": "c', 'dunno'][number - 1] ?? 'c10');
    const folder = studyFolder();
    const calls = async () => (await run(folder, modelAt(server))).run.calls;
    expect([await calls(), await calls()]).toEqual([8, 0]);
    writeFileSync(journalOf(folder), readFileSync(journalOf(folder), 'utf8').replaceAll('"finish":"stop",', ''));
    expect([await calls(), await calls()]).toEqual([2, 0]);
  });
});

const FILTERS = {
  "OpenRouter's moderation": error(403, {
    code: 403,
    metadata: { reasons: ['hate'], flagged_input: 'x', provider_name: 'OpenAI' },
  }),
  "OpenRouter's guardrail": error(403, { code: 403, message: 'Request blocked: prompt injection patterns detected' }),
  "OpenRouter's filter of a reply": choice('c1', 'error', {
    error: { code: 400, message: 'No', metadata: { error_type: 'content_policy_violation' } },
  }),
  "Azure's filter of a prompt": error(400, {
    code: 'content_filter',
    innererror: { code: 'ResponsibleAIPolicyViolation' },
  }),
  'a filter in a 200': choice('c1', 'content_filter'),
};

it.each(Object.entries(FILTERS))('takes %s as a refusal, and asks no more', async (_, filter) => {
  const server = await fakeServer(({ number }) => (number === 1 ? filter : 'c10'));
  const folder = studyFolder();
  const first = await run(folder, modelAt(server));
  expect([first.stopped, first.run.refused, await answersOf(first)]).toEqual([
    undefined,
    1,
    ['refused', ...Array(7).fill('c10')],
  ]);
  expect([(await run(folder, modelAt(server))).report, server.requests.length]).toEqual([first.report, 8]);
});

describe('a prompt that the server cuts', () => {
  const long = (words: number) =>
    studyFolder({}, { 'data.csv': predictions(() => ({ story: 'some word '.repeat(words / 2) })) });
  const counting = (read: (tokens: number) => number, system_fingerprint?: string) =>
    fakeServer(({ prompt }) => {
      const usage = { prompt_tokens: read(Math.ceil(1.3 * prompt.split(/\s+/).length)), completion_tokens: 3 };
      return choice('c1', 'stop', {}, { usage, system_fingerprint });
    });

  it.each([
    ['only just, to the context', 1600, (tokens) => Math.min(tokens, 2048), 'fp_ollama'],
    ['to half the context', 3200, (tokens) => (tokens > 4096 ? 2050 : tokens), 'fp_ollama'],
    ['by any server, to any size', 2000, (tokens) => Math.min(tokens, 1234), undefined],
  ])('%s stops the run, and is no answer', async (_, words, read, fingerprint) => {
    const folder = long(words);
    expect((await refusal(run(folder, modelAt(await counting(read, fingerprint))))).code).toBe('prompt-cut');
    expect(journalEntries(folder).map(({ reply }) => reply)).toEqual([null]);
  });

  it('is not one that merely has a round number of tokens', async () => {
    let first: number;
    const server = await counting((tokens) => tokens - (first ??= tokens) + 2048, 'fp_ollama');
    const { stopped, run: totals } = await run(long(1600), modelAt(server));
    expect([stopped, totals.calls, server.requests.length > 8]).toEqual([undefined, 8, true]);
  });
});

it('asks a model that takes only its own temperature, and says so after resuming too', async () => {
  const message =
    "Unsupported value: 'temperature' does not support 0.7 with this model. Only the default (1) value is supported.";
  const server = await fakeServer(({ body }) =>
    'temperature' in body ? error(400, { message, param: 'temperature' }) : 'c1',
  );
  const folder = studyFolder();
  for (const calls of [8, 0]) {
    const { run: totals, report } = await run(folder, modelAt(server));
    expect([totals.calls, report.findings[0].text]).toEqual([
      calls,
      expect.stringContaining('no temperature but its own'),
    ]);
  }
});

it.each([
  { total_tokens: 1000 },
  { completion_tokens_details: { reasoning_tokens: 890 } },
  { completion_tokens: 900, total_tokens: 1000, completion_tokens_details: { reasoning_tokens: 890 } },
])('keeps to a cap on cost where reasoning is counted as %j', async (more) => {
  const server = await fakeServer(() => choice('c1', 'stop', {}, { usage: { ...USAGE, ...more } }));
  const model = modelAt(server, { price: { input: 1, output: 1 } });
  const { run: totals } = await run(studyFolder({ items: 40 }), model, { limits: { maxCost: 0.0305 } });
  expect([server.requests.length, totals.cost]).toEqual([30, 0.03]);
});

describe('a server that gives no answers', () => {
  /** The first progress that says why, at which the run is cancelled. */
  async function firstNotice(script) {
    const cancel = new AbortController();
    let notice;
    const progress = (each) => each.run?.waiting && ((notice ??= each), cancel.abort());
    await run(studyFolder({ items: 40 }), modelAt(await fakeServer(script)), {}, { signal: cancel.signal, progress });
    return notice;
  }

  it.each([
    ['hangs', () => new Promise(() => {}), /^No answer for 1\d s/],
    ['keeps failing', () => error(500, { message: 'Out of memory' }), /^Trying again.*500: Out of memory/],
  ])('is told of at the top, with no time left, if it %s', async (_, fault, stage) => {
    const notice = await firstNotice(({ number }) => (number <= 20 ? 'c1' : fault()));
    expect([notice.stage, notice.run.secondsLeft]).toEqual([expect.stringMatching(stage), undefined]);
  });

  it('is waited for while it loads its model', async () => {
    const loading = error(
      503,
      { code: 503, message: 'Loading model', type: 'unavailable_error' },
      { 'retry-after-ms': '10' },
    );
    const server = await fakeServer(({ number }) => (number <= 60 ? loading : 'c1'));
    const stages: string[] = [];
    const { run: totals } = await run(
      studyFolder(),
      modelAt(server),
      {},
      { progress: ({ stage }) => stages.push(stage) },
    );
    expect([totals.done, stages.join()]).toEqual([8, expect.stringContaining('loading the model')]);
  });
});
