import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { serverOf } from '../../engine/models/server.js';
import { realPath } from '../../engine/runtime/project.js';
import { chooseModel } from '../../engine/runtime/studies/choose.js';
import { findWorkspace } from '../../engine/runtime/studies/workspace.js';
import { fakeServer } from '../support/fake-server.js';
import { refusal, scratch } from '../support/run.js';
import { command, everythingIn, KEY, modelAt, predictions, run, SIMULATED, studyFolder } from './study.js';

describe('a key', () => {
  it('appears in no output or file, even if the server repeats it', async () => {
    const server = await fakeServer(({ number, headers: { authorization } }) =>
      number < 30
        ? `You sent ${authorization}\nc1`
        : { status: 401, body: { error: { message: `Wrong key: ${authorization}` } } },
    );
    const folder = studyFolder({ items: 40 });
    const args = [
      'a.study.json',
      '--base-url',
      server.baseUrl,
      '--model',
      'm',
      '--key-env',
      'MY_KEY',
      '--yes',
      '--out',
      'a.fairset.json',
    ];
    const { status, stdout, stderr } = await command(folder, args, { MY_KEY: KEY, FAIRSET_DEBUG: '1' }).ended;
    expect([status, server.requests[0].headers.authorization]).toEqual([2, `Bearer ${KEY}`]);
    expect(stderr).toContain('Wrong key: Bearer [key]');
    expect(everythingIn(folder)).toMatch(/You sent Bearer \[key\]/);
    expect(stdout + stderr + everythingIn(folder)).not.toContain(KEY);
  });

  it('is chosen only for the server that it was set for', () => {
    const [here, there] = ['http://127.0.0.1:8000/v1', 'http://127.0.0.1:8001/v1'];
    const keyAt = (baseUrl: string, env: object, provider?: any) =>
      chooseModel({ model: 'm', baseUrl, provider }, { ...env }).key;
    const vendors = { OPENAI_API_KEY: KEY, ANTHROPIC_API_KEY: KEY, GEMINI_API_KEY: KEY, FAIRSET_API_KEY: KEY };
    for (const provider of [undefined, 'anthropic', 'google']) expect(keyAt(here, vendors, provider)).toBeUndefined();
    expect(keyAt(here, { FAIRSET_BASE_URL: here, FAIRSET_API_KEY: KEY })).toBe(KEY);
    expect(keyAt(there, { FAIRSET_BASE_URL: here, FAIRSET_API_KEY: KEY })).toBeUndefined();
    expect(keyAt(here, { OPENAI_BASE_URL: here, OPENAI_API_KEY: KEY })).toBe(KEY);
  });

  it.each(['anthropic', 'google'])('is not taken from the environment by the package for %s', async (provider) => {
    const server = await fakeServer(() => ({ status: 401, body: {} }));
    const env = {
      ANTHROPIC_API_KEY: KEY,
      ANTHROPIC_AUTH_TOKEN: KEY,
      ANTHROPIC_BASE_URL: '',
      GOOGLE_GENERATIVE_AI_API_KEY: KEY,
    };
    const args = ['a.study.json', '--provider', provider, '--base-url', server.baseUrl, '--model', 'm', '--yes'];
    expect((await command(studyFolder(), args, env).ended).stderr).toContain('--key-env');
    expect(server.requests).toHaveLength(1);
    expect(JSON.stringify(server.requests)).not.toContain(KEY);
  });

  it('follows no redirect', async () => {
    const other = await fakeServer(() => 'c1');
    const server = await fakeServer(() => ({
      status: 307,
      headers: { location: `${other.baseUrl}/chat/completions` },
      body: '',
    }));
    expect((await refusal(run(studyFolder(), modelAt(server, { key: KEY })))).code).toBe('redirected');
    expect(other.requests).toEqual([]);
  });

  it('crosses the internet only by https', () => {
    const at =
      (baseUrl: string, key = KEY) =>
      () =>
        serverOf({ provider: 'openai-compatible', baseUrl, key });
    for (const host of ['models.example', '192.0.2.1', '10.0.0.1.example', '[2001:db8::1]']) {
      expect(at(`http://${host}/v1`)).toThrow('unencrypted');
      expect(at(`https://${host}/v1`)).not.toThrow();
      expect(at(`http://${host}/v1`, 'none')).not.toThrow();
    }
    for (const host of ['localhost', '[::1]', 'gpu', 'gpu.local', '192.168.1.9'])
      expect(at(`http://${host}/v1`)).not.toThrow();
  });

  it('is not repeated when it is put in the wrong place', () => {
    const here = 'http://127.0.0.1:8000/v1';
    for (const flags of [{ baseUrl: `${here}?key=${KEY}` }, { baseUrl: KEY }, { baseUrl: here, keyEnv: KEY }]) {
      expect(() => chooseModel({ model: 'm', ...flags }, {})).toThrow(new RegExp(`^(?!.*${KEY}).*(address|--key-env)`));
    }
  });
});

describe('a study file', () => {
  const outside = () => scratch({ 'private.csv': predictions(), 'private.png': '\x89PNG', 'notes.txt': 'mine' });
  const codeOf = async (folder: string, model: any = SIMULATED, request = {}) =>
    (await refusal(run(folder, model, request))).code;

  it.each(['baseUrl', 'model', 'apiKey', 'provider', 'log', 'workspace'])('cannot set %s', async (option) => {
    const problem = await refusal(run(studyFolder({ [option]: KEY }), SIMULATED));
    expect([problem.code, problem.message.includes(KEY)]).toEqual(['bad-study', false]);
  });

  it('reads nothing outside its workspace, by any path or link', async () => {
    const elsewhere = outside();
    const relative = `../${path.basename(elsewhere)}/private`;
    for (const options of [
      { data: path.join(elsewhere, 'private.csv') },
      { data: `${relative}.csv` },
      { data: 'link.csv' },
      { data: 'linked/private.csv' },
      { calibration: `${relative}.csv` },
      { probabilities: `${relative}.npy` },
      { data: 'images.csv' },
    ]) {
      const folder = studyFolder(options, { 'images.csv': predictions(() => ({ image: `${relative}.png` })) });
      symlinkSync(path.join(elsewhere, 'private.csv'), path.join(folder, 'link.csv'));
      symlinkSync(elsewhere, path.join(folder, 'linked'));
      expect(await codeOf(folder), JSON.stringify(options)).toBe('outside-workspace');
    }
  });

  it('reads what the user names, wherever that is', async () => {
    const data = path.join(outside(), 'private.csv');
    expect((await run(studyFolder(), SIMULATED, { options: { data } })).run.done).toBe(8);
    expect((await run(studyFolder({ data }), SIMULATED, { workspace: '..' })).run.done).toBe(8);
  });

  it.each([
    ['a.m.log.csv', 'notes.txt'],
    ['a.m.log.csv', 'new.txt'],
    ['.fairset', '.'],
    ['.fairset/a.journal.jsonl', 'notes.txt'],
  ])('writes through no link at %s', async (name, target) => {
    const [folder, elsewhere, server] = [studyFolder(), outside(), await fakeServer(() => 'c1')];
    const before = everythingIn(elsewhere);
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    symlinkSync(path.join(elsewhere, target), path.join(folder, name));
    expect(await codeOf(folder, modelAt(server))).toBe('outside-workspace');
    expect(everythingIn(elsewhere)).toBe(before);
  });

  it.each(['data.csv', 'a.study.json', '.'])('does not put its log at %s', async (log) => {
    const folder = studyFolder();
    expect(await codeOf(folder, SIMULATED, { log })).toBe('bad-log');
    expect(readFileSync(path.join(folder, 'data.csv'), 'utf8')).toBe(predictions());
  });

  it.each(['notes', 'item,arm,group,label,answer,set\n1,control,a,c1,c1,[]'])(
    'replaces no other file with its log',
    async (mine) => {
      const folder = studyFolder({}, { 'mine.csv': mine });
      expect(await codeOf(folder, SIMULATED, { log: 'mine.csv' })).toBe('bad-log');
      expect(readFileSync(path.join(folder, 'mine.csv'), 'utf8')).toBe(mine);
    },
  );

  it('has its repository as its workspace, or else the current folder, and never the home folder', () => {
    const home = realPath(scratch());
    vi.stubEnv('HOME', home).stubEnv('USERPROFILE', home);
    const [project, studies] = [path.join(home, 'code', 'project'), path.join(home, 'code', 'project', 'studies')];
    mkdirSync(studies, { recursive: true });
    mkdirSync(path.join(home, '.git'));
    expect([findWorkspace(studies, project), findWorkspace(studies, home)]).toEqual([project, studies]);
    writeFileSync(path.join(project, '.git'), '');
    expect(findWorkspace(studies, path.dirname(project))).toBe(project);
    vi.unstubAllEnvs();
  });

  it('leaves no journal with the simulated model', async () => {
    const folder = studyFolder();
    await run(folder, SIMULATED);
    expect(existsSync(path.join(folder, '.fairset'))).toBe(false);
  });
});
