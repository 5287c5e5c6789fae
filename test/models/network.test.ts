// Proxies, certificates and addresses. Every server and proxy here is a local one.
import { afterEach, describe, expect, it, vi } from 'vitest';
import { listModels } from '../../engine/models/connect.js';
import { proxyFor } from '../../engine/models/providers/transport.js';
import { chooseModel } from '../../engine/runtime/studies/choose.js';
import { fakeServer } from '../support/fake-server.js';
import { fakeProxy, HOST, selfSigned } from '../support/proxy.js';
import { refusal } from '../support/run.js';
import { command, KEY, modelAt, run, studyFolder } from './study.js';

const proxied = (url: string) => ({ https_proxy: url, http_proxy: url, no_proxy: '', NO_PROXY: '' });
const stub = (env: object) => Object.entries(env).forEach(([name, value]) => vi.stubEnv(name, value));
afterEach(() => void vi.unstubAllEnvs());

describe('a proxy', () => {
  it("carries https, with the company's certificate, and is named in the estimate without its password", async () => {
    const tls = selfSigned();
    const server = await fakeServer(() => 'c1', { tls });
    const proxy = await fakeProxy(server);
    const env = { ...proxied(proxy.url.replace('//', '//me:hunter2@')), NODE_EXTRA_CA_CERTS: tls.file };
    const args = ['a.study.json', '--base-url', `https://${HOST}/v1`, '--model', 'm', '--yes'];
    const { status, stderr } = await command(studyFolder(), args, env).ended;
    expect([status, server.requests.length, new Set(proxy.asked)]).toEqual([0, 8, new Set([`${HOST}:443`])]);
    expect(stderr).toContain(`through the proxy ${new URL(proxy.url).host}`);
    expect(stderr).not.toContain('hunter2');
  });

  it('carries http', async () => {
    const proxy = await fakeProxy(await fakeServer(() => 'c1'));
    stub(proxied(proxy.url));
    await run(studyFolder(), modelAt({ baseUrl: `http://${HOST}/v1` }));
    expect(proxy.asked).toEqual(Array(8).fill(`http://${HOST}/v1/chat/completions`));
  });

  it.each([403, 407])('that answers %i is not taken for a refused key', async (status) => {
    const proxy = await fakeProxy(await fakeServer(() => 'c1'), status);
    stub(proxied(proxy.url));
    expect(await refusal(run(studyFolder(), modelAt({ baseUrl: `https://${HOST}/v1` }, { key: KEY })))).toMatchObject({
      code: 'proxy',
      message: expect.stringContaining(`answered ${status}`),
    });
  });

  it('is not used for this machine, or for what NO_PROXY lists', () => {
    stub({ ...proxied('http://127.0.0.1:1'), no_proxy: `inside.${HOST}` });
    const hosts = ['localhost:11434', '127.0.0.1', `inside.${HOST}`, HOST];
    expect(hosts.map((host) => proxyFor(`http://${host}/v1`)?.port)).toEqual([undefined, undefined, undefined, '1']);
  });
});

it('names a certificate that is not trusted, and sends nothing', async () => {
  const server = await fakeServer(() => 'c1', { tls: selfSigned() });
  expect(await refusal(run(studyFolder(), modelAt(server)))).toMatchObject({
    code: 'certificate',
    message: expect.stringMatching(/self.signed.*NODE_EXTRA_CA_CERTS/),
  });
  expect(server.requests).toEqual([]);
});

describe('the choice of model', () => {
  const here = 'http://127.0.0.1:8000';

  it.each([
    ['anthropic', { ANTHROPIC_BASE_URL: here, ANTHROPIC_API_KEY: KEY }, '/v1'],
    ['anthropic', { ANTHROPIC_BASE_URL: `${here}/gateway/v1/`, ANTHROPIC_API_KEY: KEY }, '/gateway/v1'],
    ['google', { GOOGLE_GEMINI_BASE_URL: here, GEMINI_API_KEY: KEY }, '/v1beta'],
    [undefined, { OPENAI_BASE_URL: `${here}/v1`, OPENAI_API_KEY: KEY }, '/v1'],
  ])("follows the address in %s's own variable", (provider: any, env, path) => {
    expect(chooseModel({ model: 'm', provider }, env)).toMatchObject({ baseUrl: here + path, key: KEY });
  });

  it("keeps the editor's server and key unless another server is named, and a price only with its model", () => {
    const [price, other] = [1, 2].map((input) => ({ input, output: 3 }));
    const chosen: any = { provider: 'anthropic', name: 'm', baseUrl: `${here}/v1`, key: KEY, price };
    const choose = (flags: object) => chooseModel(flags, {}, chosen);
    expect(choose({})).toEqual(chosen);
    expect(choose({ price: other })).toEqual({ ...chosen, price: other });
    expect(choose({ model: 'n' })).toEqual({ ...chosen, name: 'n', price: undefined });
    const baseUrl = 'http://127.0.0.1:8001/v1';
    expect(choose({ model: 'n', baseUrl })).toEqual({ provider: 'openai-compatible', name: 'n', baseUrl });
  });
});

it("keeps Azure's api-version, and gives the key in its header", async () => {
  const server = await fakeServer(() => 'c1');
  const path = '/openai/deployments/d/chat/completions?api-version=2024-10-21';
  await run(studyFolder(), modelAt({ baseUrl: server.baseUrl.replace('/v1', path) }, { key: KEY }));
  expect(server.requests[0]).toMatchObject({ path, headers: { 'api-key': KEY } });
  expect(server.requests[0].headers.authorization).toBeUndefined();
});

describe('the list of models', () => {
  it.each([
    [
      'anthropic',
      '?after_id=b',
      { data: [{ id: 'b' }], has_more: true, last_id: 'b' },
      { data: [{ id: 'a' }], has_more: false },
    ],
    [
      'google',
      '?pageToken=t',
      { models: [{ name: 'models/b' }], nextPageToken: 't' },
      { models: [{ name: 'models/a' }] },
    ],
  ])('has every page from %s', async (provider, next, first, second) => {
    const server = await fakeServer(({ path }) => ({ body: path.endsWith(next) ? second : first }));
    expect(await listModels(modelAt(server, { provider }) as any)).toEqual(['a', 'b']);
  });

  it('says that a key is refused, and is empty where a server will not list', async () => {
    const server = await fakeServer(({ number }) => ({ status: [401, 403, 404][number - 1], body: {} }));
    const list = () => listModels(modelAt(server, { key: KEY }) as any);
    expect([(await refusal(list())).code, await list(), await list()]).toEqual(['bad-key', [], []]);
  });
});

describe('a cloud model of Ollama', () => {
  it.each(['gpt-oss:120b-cloud', 'glm-4.6:cloud'])('is known by its name, %s', async (name) => {
    const { estimate } = await run(studyFolder(), modelAt(await fakeServer(() => 'c1'), { name }));
    expect(estimate.destination).toMatch(/^Ollama's cloud, outside this machine/);
  });

  it.runIf(process.platform === 'linux')('is known under another name, from Ollama itself', async () => {
    const shown = { body: { remote_host: `https://${HOST}:443` } };
    const server = await fakeServer(({ path }) => (path === '/api/show' ? shown : 'c1'), {
      host: '127.0.0.77',
      port: 11434,
    });
    const { estimate } = await run(studyFolder(), modelAt(server));
    expect(estimate.notes[0]).toMatchObject({ code: 'cloud-model', text: expect.stringContaining(HOST) });
  });
});
