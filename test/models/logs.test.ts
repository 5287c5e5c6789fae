// No run destroys decisions that it does not hold itself, and what users stored still resumes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { fakeServer } from '../support/fake-server.js';
import { root } from '../support/needs.js';
import { analyse, cli, refusal, scratch } from '../support/run.js';
import { logRows, modelAt, predictions, run, SIMULATED, studyFolder } from './study.js';

const read = (file: string) => readFileSync(file, 'utf8');
const logsIn = (folder: string) => readdirSync(folder).filter((name) => name.includes('.log.'));

describe('a finished log', () => {
  it('outlives a trial, a changed study and a cancelled run', async () => {
    const server = await fakeServer(() => 'c1');
    const folder = studyFolder({ items: 20 });
    const logOf = async (request = {}) => path.basename((await run(folder, modelAt(server), request)).log);
    const finished = read(path.join(folder, await logOf()));
    const trial = { options: { items: 4 } };
    expect([await logOf(trial), await logOf(trial), await logOf()]).toEqual([
      'a.m.2.log.csv',
      'a.m.2.log.csv',
      'a.m.log.csv',
    ]);

    const cancel = new AbortController();
    const last = server.requests.length + 25;
    server.script = ({ number }) => (number === last && cancel.abort(), 'c10');
    const cancelled = await run(folder, modelAt(server), { options: { task: 'Choose.' } }, { signal: cancel.signal });
    expect([cancelled.stopped.code, path.basename(cancelled.log)]).toEqual(['cancelled', 'a.m.3.log.csv']);
    expect(read(path.join(folder, 'a.m.log.csv'))).toBe(finished);
  });

  it('outlives a second study of data in memory', async () => {
    const folder = scratch();
    const of = (csv: string) => ({
      file: undefined,
      source: { name: 'data.csv', text: csv },
      options: { group: 'team', items: 8 },
    });
    const first = await run(folder, SIMULATED, of(predictions()));
    const kept = read(first.log);
    await run(folder, SIMULATED, of(predictions().replaceAll('north', 'east')));
    expect([read(first.log), logsIn(folder).length]).toEqual([kept, 2]);
  });

  it('that the user named is defended before the first call', async () => {
    const server = await fakeServer(() => 'c1');
    const folder = studyFolder({ items: 8 });
    const into = (options = {}) => run(folder, modelAt(server), { log: 'mine.csv', options });
    await into();
    expect((await refusal(into({ task: 'Choose.' }))).code).toBe('bad-log');
    expect(server.requests).toHaveLength(16);
    expect(await logRows((await into({ items: 10 })).log)).toHaveLength(20);
  });
});

it('lets the rest of a stopped run take the place of its log', async () => {
  const [server, folder] = [await fakeServer(() => 'c1'), studyFolder({ items: 20 })];
  const stopped = await run(folder, modelAt(server), { limits: { maxCalls: 20 } });
  expect(stopped.report.verdict).toContain('The run stopped early');
  expect(stopped.report.findings[0]).toMatchObject({ code: 'unfinished', text: expect.stringContaining('20 of 40') });
  expect(await analyse('impact', stopped.log, stopped.report.options)).toEqual(stopped.report);
  const { log } = await run(folder, modelAt(server));
  expect([logsIn(folder), read(log).includes('run_stopped')]).toEqual([['a.m.log.csv'], false]);
});

it("puts a table's log and journal beside it, and still uses a journal in the folder that it was run from", async () => {
  const [server, folder] = [await fakeServer(() => 'c1'), scratch()];
  const beside = path.join(folder, 'tables');
  mkdirSync(beside);
  cpSync(studyFolder(), beside, { recursive: true });
  const request = { file: 'tables/data.csv', options: { group: 'team', items: 4, repeats: 1 } };
  await run(folder, modelAt(server), request);
  expect([readdirSync(folder), logsIn(beside)]).toEqual([['tables'], ['data.m.log.csv']]);
  renameSync(path.join(beside, '.fairset'), path.join(folder, '.fairset'));
  expect((await run(folder, modelAt(server), request)).run.calls).toBe(0);
});

it('resumes the journal of release 0.1.0, on a small table that it split at random, and replaces its log', async () => {
  const folder = scratch();
  cpSync(path.join(root, 'test/fixtures/studies'), folder, { recursive: true });
  renameSync(path.join(folder, 'journals'), path.join(folder, '.fairset'));
  renameSync(path.join(folder, 'log.csv'), path.join(folder, 'a.m.log.csv'));
  const before = await logRows(path.join(folder, 'a.m.log.csv'));
  // The estimate would be declined, so the address is only a part of each answer's key.
  const { log } = await run(folder, modelAt({ baseUrl: 'http://127.0.0.1:18731/v1' }), {}, { confirm: () => false });
  expect([path.basename(log), await logRows(log)]).toMatchObject(['a.m.log.csv', before]);
});

describe.runIf(process.platform === 'linux')('on a full disk', () => {
  async function limited(folder: string, kilobytes: number, args: string[]) {
    const script = `ulimit -f ${kilobytes}; exec "$@"`;
    const child = spawn(
      'bash',
      ['-c', script, '-', process.execPath, cli, 'evaluate', 'a.study.json', '--yes', ...args],
      { cwd: folder },
    );
    const [[status], stderr] = await Promise.all([once(child, 'exit'), text(child.stderr), text(child.stdout)]);
    return { status, stderr };
  }

  it('a log is whole or absent, and the run fails', async () => {
    const folder = studyFolder({ items: 200 });
    const { status, stderr } = await limited(folder, 4, ['--model', 'simulated']);
    expect([status, stderr, logsIn(folder)]).toEqual([2, expect.stringContaining('Cannot save'), []]);
  });

  it('a journal stops the run, which later goes on from what it holds', async () => {
    const [server, folder] = [await fakeServer(() => 'c1'), studyFolder({ items: 40 })];
    const { status, stderr } = await limited(folder, 8, ['--base-url', server.baseUrl, '--model', 'm']);
    expect([status, stderr]).toEqual([2, expect.stringContaining('Cannot write the journal')]);
    expect((await run(folder, modelAt(server))).run.done).toBe(80);
    expect(server.requests.length).toBeLessThanOrEqual(80 + 8);
  });
});
