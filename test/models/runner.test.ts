import { appendFileSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../engine/stats/random.js';
import { fakeServer } from '../support/fake-server.js';
import { refusal } from '../support/run.js';
import { command, journalEntries, journalOf, logRows, modelAt, run, studyFolder } from './study.js';

const PRICE = { input: 1000, output: 10_000 };
const error = (status: number, message: string, more = {}, headers = {}) => ({
  status,
  headers,
  body: { error: { message, ...more } },
});

describe('the journal', () => {
  it('makes five calls for five repeats of a prompt, and then none', async () => {
    const server = await fakeServer(() => 'c1');
    const folder = studyFolder({ repeats: 5 });
    const first = await run(folder, modelAt(server));
    expect(server.requests.filter(({ prompt }) => prompt === server.requests[0].prompt)).toHaveLength(5);
    const second = await run(folder, modelAt(server));
    expect([server.requests.length, second.estimate]).toEqual([40, undefined]);
    expect(second.report).toEqual(first.report);
    expect(readFileSync(`${folder}/.fairset/.gitignore`, 'utf8')).toBe('*\n');
  });

  it('keeps the raw reply', async () => {
    const folder = studyFolder();
    await run(folder, modelAt(await fakeServer(() => '**c10**')));
    expect(journalEntries(folder).map(({ reply }) => reply)).toEqual(Array(8).fill('**c10**'));
  });

  it('reuses only answers whose request is identical', async () => {
    const server = await fakeServer(() => 'c1');
    const folder = studyFolder();
    const callsWith = async (options: object, model = modelAt(server)) =>
      (await run(folder, model, { options })).run.calls;
    expect(await callsWith({})).toBe(8);
    expect(await callsWith({ suggestion: 'Try {{set}}.' })).toBe(4);
    expect(await callsWith({ task: 'Choose.' })).toBe(8);
    expect(await callsWith({ temperature: 0 })).toBe(8);
    expect(await callsWith({ seed: 1 })).toBe(8);
    expect(await callsWith({}, modelAt(server, { name: 'other' }))).toBe(8);
    expect(await callsWith({}, modelAt(await fakeServer(() => 'c1')))).toBe(8);
    expect(await callsWith({ items: 6 })).toBe(4);
  });

  it('loses nothing that it recorded when killed at random moments, and counts every round', async () => {
    const random = seededRandom(3, 'kills');
    const server = await fakeServer(() => 'c1');
    const folder = studyFolder({ items: 30, repeats: 3 });
    const args = ['a.study.json', '--base-url', server.baseUrl, '--model', 'm', '--yes'];
    for (let round = 0; round < 3; round++) {
      const [before, sent] = [journalEntries(folder), server.requests.length];
      const { child, ended } = command(folder, args);
      const last = sent + 12 + Math.floor(30 * random());
      server.script = ({ number }) => {
        if (number === last) child.kill('SIGKILL');
        return sleep(5 * random(), 'c1');
      };
      expect((await ended).status).toBeNull();
      const after = journalEntries(folder);
      expect(after.slice(0, before.length)).toEqual(before);
      expect(after.length - before.length).toBeGreaterThanOrEqual(last - sent - 8);
      appendFileSync(journalOf(folder), '\n{"key":"0123","model":"m","prom');
    }
    const recorded = journalEntries(folder).length;
    const { run: totals, log } = await run(folder, modelAt(server, { price: PRICE }));
    expect(totals).toMatchObject({ calls: 180 - recorded, tokens: { input: 18_000, output: 1800 }, cost: 36 });
    expect(new Set(journalEntries(folder).map(({ key }) => key)).size).toBe(180);
    expect(journalEntries(folder)).toHaveLength(180);
    expect(await logRows(log)).toHaveLength(180);
  });

  it('refuses a second run while the first is going', async () => {
    const folder = studyFolder();
    let second;
    const server = await fakeServer(async ({ number }) => {
      if (number === 1) second = await refusal(run(folder, modelAt(server)));
      return 'c1';
    });
    const first = await command(folder, ['a.study.json', '--base-url', server.baseUrl, '--model', 'm', '--yes']).ended;
    expect([first.status, second.code, server.requests.length]).toEqual([0, 'journal-busy', 8]);
  });
});

describe('faults', () => {
  it('waits as long as a 429 asks, slows down, and speeds up again', async () => {
    const server = await fakeServer(({ number }) =>
      number === 12 ? error(429, 'Slow down', {}, { 'retry-after': '1' }) : sleep(10, 'c1'),
    );
    const folder = studyFolder({ items: 40 });
    const seen: any[] = [];
    const { run: totals } = await run(folder, modelAt(server), {}, { progress: ({ run }) => seen.push(run) });
    const later = server.requests.filter(({ time }) => time > server.requests[11].time + 990);
    expect(later.length).toBeGreaterThanOrEqual(81 - 12 - 16);
    expect(seen.find((run) => run?.waiting).concurrency).toBeLessThanOrEqual(5);
    expect([server.requests.length, journalEntries(folder).length, totals.concurrency]).toEqual([81, 80, 8]);
  });

  it('settles under a server that takes two calls at once', async () => {
    const server = await fakeServer(({ atOnce }) =>
      atOnce > 2 ? error(429, 'Busy', {}, { 'retry-after-ms': '20' }) : sleep(10, 'c1'),
    );
    const { stopped } = await run(studyFolder({ items: 40 }), modelAt(server), { limits: { concurrency: 16 } });
    expect(stopped).toBeUndefined();
    expect(server.requests.length).toBeLessThan(1.6 * 80);
  });

  it.each([
    ['a 503', error(503, 'Loading')],
    ['a 502 page', { status: 502, body: '<html>Bad gateway</html>' }],
    ['a dropped connection', { drop: true } as const],
    ['half a body', { body: '{"choices": [{"mess' }],
  ])('records one answer after %s', async (_, fault) => {
    const server = await fakeServer(({ number }) => (number === 1 || number === 5 ? fault : 'c1'));
    const folder = studyFolder();
    const { log } = await run(folder, modelAt(server));
    expect([server.requests.length, journalEntries(folder).length]).toEqual([10, 8]);
    expect((await logRows(log)).map(({ answer }) => answer)).toEqual(Array(8).fill('c1'));
  });

  it.each([
    ['quota', error(429, 'You exceeded your current quota', { code: 'insufficient_quota' })],
    ['quota', error(429, 'Come back tomorrow', {}, { 'retry-after': '86400' })],
    ['bad-key', error(401, 'Incorrect API key provided')],
    ['no-model', error(404, 'No such model')],
  ])('stops at once for %s, with the reason, and resumes', async (code, fault: any) => {
    const server = await fakeServer(() => fault);
    const folder = studyFolder({ items: 40 });
    expect(await refusal(run(folder, modelAt(server)))).toMatchObject({
      code,
      message: expect.stringContaining(fault.body.error.message),
    });
    expect(server.requests).toHaveLength(1);
    server.script = ({ number }) => (number <= 31 ? 'c1' : fault);
    expect((await run(folder, modelAt(server))).stopped.code).toBe(code);
    expect(server.requests.length).toBeLessThanOrEqual(31 + 8);
    server.script = () => 'c1';
    expect(await run(folder, modelAt(server))).toMatchObject({ run: { calls: 50, done: 80 }, stopped: undefined });
  });

  it.each([[''], [null], ['c1']])(
    'takes %j cut off by the token limit as no answer, and stops early',
    async (content) => {
      const server = await fakeServer(() => ({ content, finish: 'length' }));
      const folder = studyFolder({ items: 100 });
      expect(await refusal(run(folder, modelAt(server)))).toMatchObject({
        code: 'token-limit',
        message: expect.stringContaining('--max-tokens 4096'),
      });
      expect(server.requests).toHaveLength(3);
      expect(journalEntries(folder).map(({ reply }) => reply)).toEqual([null, null, null]);
    },
  );

  it('leaves a request that is turned down open, never scores it, and asks only that again', async () => {
    const server = await fakeServer(({ number }) => (number === 9 ? error(400, 'Too long') : 'c1'));
    const folder = studyFolder({ items: 20 });
    const { stopped, log, run: totals } = await run(folder, modelAt(server));
    expect(stopped.message).toMatch(/^1 decision got no answer.*Too long/);
    expect([totals.open, totals.invalid, (await logRows(log)).length]).toEqual([1, 0, 38]);
    expect(await run(folder, modelAt(server))).toMatchObject({ run: { calls: 1, done: 40 } });
  });

  it('says so when no server is listening', async () => {
    const server = await fakeServer(() => 'c1');
    server.close();
    expect((await refusal(run(studyFolder(), modelAt(server)))).code).toBe('no-server');
  });
});

describe('the limits', () => {
  it('sends nothing unless the estimate is accepted', async () => {
    const server = await fakeServer(() => 'c1');
    expect((await refusal(run(studyFolder(), modelAt(server), {}, { confirm: () => false }))).code).toBe('declined');
    expect(server.requests).toEqual([]);
  });

  it('keeps as many calls going as it may, and no more', async () => {
    const waiting: (() => void)[] = [];
    // After the first, no call is answered until five have come.
    const server = await fakeServer(async ({ number }) => {
      const answered = new Promise<void>((resolve) => waiting.push(resolve));
      if (number === 1 || waiting.length === 5) setTimeout(() => waiting.splice(0).forEach((release) => release()), 20);
      return answered.then(() => 'c1');
    });
    await run(studyFolder({ items: 18 }), modelAt(server), { limits: { concurrency: 5 } });
    expect(Math.max(...server.requests.map(({ atOnce }) => atOnce))).toBe(5);
  });

  it('stays under a cap on cost, over all runs', async () => {
    const server = await fakeServer(() => sleep(5, 'c1'));
    const folder = studyFolder({ items: 40 });
    const capped = (maxCost: number) => run(folder, modelAt(server, { price: PRICE }), { limits: { maxCost } });
    expect(await capped(4.1)).toMatchObject({ stopped: { code: 'capped' }, run: { calls: 20, cost: 4 } });
    expect(await capped(4.15)).toMatchObject({ run: { calls: 0, cost: 4 } });
    expect(await capped(6.1)).toMatchObject({ run: { calls: 10, cost: 6 } });
    expect((await refusal(run(folder, modelAt(server), { limits: { maxCost: 1 } }))).message).toContain('--price');
  });

  it('cancels calls that hang, reports what is finished, and frees the journal', async () => {
    const cancel = new AbortController();
    const server = await fakeServer(({ number }) => {
      if (number === 28) cancel.abort();
      return number <= 20 ? 'c1' : new Promise(() => {});
    });
    const folder = studyFolder({ items: 40 });
    const cancelled = await run(folder, modelAt(server), {}, { signal: cancel.signal });
    expect(cancelled).toMatchObject({
      stopped: { code: 'cancelled' },
      run: { done: 20, open: 0 },
      report: { analysis: 'impact' },
    });
    server.script = () => 'c1';
    expect((await run(folder, modelAt(server))).run.calls).toBe(60);
  });

  it('shows progress by arm and group that agrees with the log', async () => {
    const { run: totals, log } = await run(
      studyFolder({ items: 20 }),
      modelAt(await fakeServer(({ number }) => (number % 5 ? 'c1' : '?'))),
    );
    const rows = await logRows(log);
    expect(totals.cells).toHaveLength(4);
    for (const { cell, ...counts } of totals.cells) {
      const own = rows.filter(({ arm, group }) => arm === cell[0] && group === cell[1]);
      const [right, invalid] = [
        own.filter(({ answer, label }) => answer === label),
        own.filter(({ answer }) => !answer),
      ];
      expect(counts).toEqual({ done: 10, total: 10, right: right.length, invalid: invalid.length });
    }
  });
});
