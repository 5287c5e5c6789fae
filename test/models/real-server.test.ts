import { afterAll, beforeAll, expect, it } from 'vitest';
import { startModelServer } from '../support/model-server.js';
import { describeWith } from '../support/needs.js';
import { codesOf, refusal } from '../support/run.js';
import { LABELS, logRows, modelAt, predictions, run, studyFolder } from './study.js';

describeWith(['modelServer', 'python'], 'a real model, served by Ollama', () => {
  let server: Awaited<ReturnType<typeof startModelServer>>;
  beforeAll(async () => void (server = await startModelServer()), 600_000);
  afterAll(() => server?.stop());
  const model = (name = server.chatModel) => modelAt(server, { name });

  it('answers a short study with labels, over two runs', { timeout: 300_000 }, async () => {
    const folder = studyFolder();
    const capped = await run(folder, model(), { limits: { maxCalls: 4 } });
    const { report, log, run: totals } = await run(folder, model());
    expect([capped.stopped.code, totals.calls, totals.invalid]).toEqual(['capped', 4, 0]);
    expect(totals.tokens.input).toBeGreaterThan(capped.run.tokens.input);
    expect((await logRows(log)).filter(({ answer }) => LABELS.includes(answer))).toHaveLength(8);
    expect(codesOf(report)).toContain('llm-decisions');
    expect((await run(folder, model())).run.calls).toBe(0);
  });

  it('has its own errors understood', { timeout: 300_000 }, async () => {
    const images = { 'data.csv': predictions(() => ({ image: 'a.png' })), 'a.png': Buffer.from('\x89PNG', 'latin1') };
    expect((await refusal(run(studyFolder({ maxTokens: 2 }), model()))).code).toBe('token-limit');
    expect((await refusal(run(studyFolder(), model('absent')))).code).toBe('no-model');
    const long = { 'data.csv': predictions(() => ({ story: 'a long story, '.repeat(550) })) };
    expect((await refusal(run(studyFolder({}, long), model()))).code).toBe('prompt-cut');
    expect((await refusal(run(studyFolder({}, images), model()))).code).toBe('wrong-kind');
  });
});
