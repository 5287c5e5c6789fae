import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { fakeServer } from '../support/fake-server.js';
import { fairset, refusal, sample, scratch } from '../support/run.js';
import { command, run, SIMULATED, studyFolder } from './study.js';

const asking = ({ baseUrl }, ...more: string[]) => ['a.study.json', '--base-url', baseUrl, '--model', 'm', ...more];

it('runs the least study from any folder, and its report verifies with no model', async () => {
  const folder = scratch({
    'wages.csv': readFileSync(sample('wages.csv')),
    'least.study.json': '{"data": "wages.csv", "group": ["parttime"]}',
  });
  const elsewhere = scratch();
  const args = ['--model', 'simulated', '--yes', '--json', '--log', 'logs/d.csv', '--out', 'r.fairset.json'];
  const { status, stdout } = await command(elsewhere, [path.join(folder, 'least.study.json'), ...args]).ended;
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ analysis: 'impact', inputs: [{ path: 'd.csv', rows: 20_000 }] });
  expect(fairset(['verify', 'r.fairset.json'], { cwd: elsewhere }).status).toBe(0);
});

it('prints the estimate and exits 2 with no --yes and no terminal', async () => {
  const server = await fakeServer(() => 'c1');
  const folder = studyFolder({ items: 100 });
  const { status, stderr } = await command(folder, asking(server, '--price', '10,100')).ended;
  expect([status, server.requests, readdirSync(folder)]).toEqual([2, [], ['a.study.json', 'data.csv']]);
  for (const part of [
    /\| size: \d+/,
    /hold +size and/,
    `${server.baseUrl}, a server on this machine`,
    /New calls +200/,
  ]) {
    expect(stderr).toMatch(part);
  }
  expect(stderr).toMatch(/Tokens +about [\d,]+ in.*\nCost +\$0\.\d\d[^]*smallest maxROR[^]*add --yes/);
});

it('stops at a cap with status 0, and the same command goes on', async () => {
  const server = await fakeServer(() => 'c1');
  const folder = studyFolder({ items: 20 });
  const args = asking(server, '--yes', '--max-calls', '30');
  expect(await command(folder, args).ended).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('30 of 40 decisions'),
  });
  expect(await command(folder, args).ended).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/Done +40 of 40/),
  });
  expect(server.requests).toHaveLength(40);
});

it('stops at a cap with status 0 where there is too little for a report', async () => {
  const args = asking(await fakeServer(() => 'c1'), '--yes', '--max-calls', '1');
  expect(await command(studyFolder(), args).ended).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('no report yet'),
  });
});

it('refuses a name that it cannot save to before its first call', async () => {
  const server = await fakeServer(() => 'c1');
  for (const out of ['absent/r.fairset.json', 'r.doc', 'a.study.json']) {
    expect((await command(studyFolder(), asking(server, '--yes', '--out', out)).ended).status).toBe(2);
  }
  expect(server.requests).toEqual([]);
});

it('tells of a server that never answers, with no terminal too', async () => {
  const { child, ended } = command(studyFolder(), asking(await fakeServer(() => new Promise(() => {})), '--yes'));
  child.stderr.on('data', (piece) => String(piece).includes('No answer for') && child.kill('SIGINT'));
  expect((await ended).stderr.match(/No answer for 1\d s/g)).toHaveLength(1);
});

it('reports what is finished after Ctrl+C', async () => {
  const server = await fakeServer(({ number }) => {
    if (number === 40) child.kill('SIGINT');
    return sleep(number < 40 ? 0 : 200, 'c1');
  });
  const { child, ended } = command(studyFolder({ items: 200 }), asking(server, '--yes', '--json'));
  const { status, stdout, stderr } = await ended;
  expect([status, JSON.parse(stdout).analysis]).toEqual([2, 'impact']);
  expect(stderr).toContain('Run the study again');
});

it.each([
  [['a.study.json'], 'No model is named'],
  [['a.study.json', '--model', 'm'], '--base-url'],
  [['b.study.json', '--model', 'simulated'], 'There is no file'],
  [['a.study.json', '--model', 'simulated', '--concurrency', '0'], 'concurrency'],
])('explains %j', async (args, message) => {
  const env = { FAIRSET_MODEL: '', FAIRSET_BASE_URL: '' };
  expect(await command(studyFolder(), args, env).ended).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});

it('reads a study file as people save it', async () => {
  const text =
    '\uFEFF{\r\n// A note\r\n"$schema": "x", "data": "data.csv", "group": "team", "items": 2, "repeats": 1,\r\n}';
  for (const encoding of ['utf8', 'utf16le'] as const) {
    expect((await run(studyFolder({}, { 'a.study.json': Buffer.from(text, encoding) }), SIMULATED)).run.done).toBe(10);
  }
});

it.each([
  ['{\n"data": "data.csv"\n"items": 2}', 'line 3, is not JSON: comma expected'],
  ['[]', 'an object of options'],
  ['{"study": "counterfactual"}', 'a study for "counterfactual"'],
  ['{}', 'names no table'],
])('refuses the study %j', async (text, message) => {
  expect((await refusal(run(studyFolder({}, { 'a.study.json': text }), SIMULATED))).message).toContain(message);
});
