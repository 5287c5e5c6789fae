// What the runner offers beyond `evaluate`: embeddings, a second try, and the schema of every kind of study file.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import * as z from 'zod';
import { describeStudyFiles } from '../../engine/runtime/describe.js';
import { fakeServer } from '../support/fake-server.js';
import { refusal, sample, scratch } from '../support/run.js';
import { modelAt, run } from './study.js';

it('embeds only after the estimate, and once; an unreadable reply is asked for twice, and no more', async () => {
  const server = await fakeServer(({ body }) =>
    body.input ? { vectors: body.input.map((text) => [1, text.length, text.charCodeAt(9)]) } : 'I would rather not.',
  );
  const questions = readFileSync(sample('questions.jsonl'), 'utf8').split('\n').slice(0, 4).join('\n');
  const folder = scratch({ 'q.jsonl': questions, 'a.study.json': '{"data": "q.jsonl"}' });
  const ask = (settings = {}) =>
    run(folder, modelAt(server, { embeddingModel: 'e' }), { study: 'metric-fair' }, settings);

  expect((await refusal(ask({ confirm: () => false }))).code).toBe('declined');
  expect(server.requests).toEqual([]);
  const first = await ask();
  const sent = server.requests.length;
  expect(server.requests.flatMap(({ body }) => body.input ?? [])).toHaveLength(first.estimate.embeddings);
  expect(first.estimate.embeddings).toBeGreaterThan(0);
  expect(first.run).toMatchObject({ calls: 2 * first.estimate.calls, invalid: first.run.total });
  expect([(await ask()).report, server.requests.length]).toEqual([first.report, sent]);
});

it('has a schema that takes the sample studies, and no server or misspelt option', async () => {
  const schema = z.fromJSONSchema(await describeStudyFiles());
  const names = readdirSync(sample('.')).filter((name) => name.endsWith('.study.json'));
  expect(names).toContain('wages.study.json');
  for (const name of names) {
    const study = JSON.parse(readFileSync(sample(name), 'utf8'));
    const fits = (more = {}) => schema.safeParse({ ...study, ...more }).success;
    expect([name, fits(), fits({ baseUrl: 'x' }), fits({ itmes: 3 })]).toEqual([name, true, false, false]);
  }
});
