import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { WorkerClient } from '../../engine/runtime/worker/client.js';
import { root } from '../support/needs.js';
import { analyse, sample } from '../support/run.js';

const isCancelled = (error) => error.problem?.code === 'cancelled';

const worker = new WorkerClient(path.join(root, 'dist'));
afterAll(() => worker.stop());

const source = { path: sample('wages.csv') };
const audit = (options = {}, settings = {}, from: object = source): Promise<any> =>
  worker.run(
    'analyse',
    { analysis: 'audit', source: from, options: { group: 'parttime', ...options }, folder: root },
    settings,
  );
const ENDLESS = { repeats: 10_000 };

it('gives the report that this thread would', async () => {
  expect((await audit()).report).toEqual(await analyse('audit', source, { group: 'parttime' }));
});

it('carries a problem across whole', async () => {
  const { problem } = await audit({ group: null }).catch((error) => error);
  expect(problem.question).toEqual({ option: 'group', candidates: expect.arrayContaining(['parttime', 'region']) });
});

it('reads unsaved text once, and again when it changes', async () => {
  const text = readFileSync(source.path, 'utf8');
  async function reads(content: string) {
    const stages: string[] = [];
    await audit({}, { progress: ({ stage }) => stages.push(stage) }, { name: 'unsaved.csv', text: content });
    return stages.some((stage) => stage.startsWith('Reading'));
  }
  expect([await reads(text), await reads(text), await reads(text.replace('West', 'East'))]).toEqual([
    true,
    false,
    true,
  ]);
});

it('ends a computation on cancel, and runs the job that was waiting', async () => {
  const cancel = new AbortController();
  const endless = audit(ENDLESS, { signal: cancel.signal, progress: () => cancel.abort() }).catch(isCancelled);
  const next = audit({ alpha: 0.2 });
  expect([await endless, (await next).report.options.alpha]).toEqual([true, 0.2]);
});

it('interrupts a computation without losing the table that it read', async () => {
  const [cancel, stages] = [new AbortController(), []];
  const unread = { name: 'unread.csv', text: readFileSync(source.path, 'utf8') };
  const settings = { signal: cancel.signal, progress: () => cancel.abort(), grace: 600_000 };
  expect(await audit(ENDLESS, settings, unread).catch(isCancelled)).toBe(true);
  await audit({}, { progress: ({ stage }) => stages.push(stage) }, unread);
  expect(stages).toContain('Measuring the sets');
  expect(stages).not.toContain('Reading unread.csv');
});

it('drops the running job and the waiting ones when it is stopped', async () => {
  const jobs = [audit(ENDLESS, { progress: () => worker.stop() }), audit(ENDLESS)];
  expect(await Promise.all(jobs.map((job) => job.catch(isCancelled)))).toEqual([true, true]);
});

it.each([
  ['wages.csv', ['audit', 'clusters', 'scan', 'diagnose'], ['intervals', 'impact', 'flips']],

  ['flights_drift.csv', ['audit', 'monitor'], ['intervals', 'impact']],
  ['earnings_intervals.csv', ['intervals'], ['audit', 'impact']],
  ['decisions.csv', ['impact'], ['audit']],
])('suggests what suits %s', async (name, suited, unsuited) => {
  const analyses = [...suited, ...unsuited];
  const obstacles: any = await worker.run('suggest', { source: { path: sample(name) }, analyses });
  expect(analyses.filter((_, i) => obstacles[i] === null)).toEqual(suited);
});
