// The part of `fetch` that the providers use. It follows no redirect, which would carry the key to a server that nobody named.
import { type Agent, request as http } from 'node:http';
import { request as https } from 'node:https';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { getProxyForUrl } from 'proxy-from-env';
import { InputError } from '../../core/problem.js';
import { CallError } from '../model.js';
import { isLocal } from '../server.js';
import type { AskEditor, HttpReply } from './editor.js';

/** A slow local model may keep a call waiting behind several others. */
const SILENCE_MS = 300_000;

/** The proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY give a server. Prompts for this machine never pass through one. */
export function proxyFor(url: string): URL | undefined {
  const proxy = isLocal(url) ? '' : getProxyForUrl(url);
  if (proxy === '') return undefined;
  if (/^https?:/i.test(proxy) && URL.canParse(proxy)) return new URL(proxy);
  throw new InputError(
    'proxy',
    'The proxy that the environment names is no http:// or https:// address, so nothing was sent.',
  );
}

/** Node's own `fetch` makes a call cost half as much again, which holds back a run of many at once. */
const direct =
  (proxy?: URL, agent?: Agent): typeof fetch =>
  (address, { method, headers, body, signal } = {}) =>
    new Promise((resolve, reject) => {
      const url = new URL(address as string);
      const options = { method, agent, headers: headers as Record<string, string>, signal: signal ?? undefined };
      const request = (url.protocol === 'https:' ? https : http)(url, options, (response) => {
        const pieces: Buffer[] = [];
        response.on('data', (piece: Buffer) => pieces.push(piece)).on('error', reject);
        response.on('end', () => {
          const init = { status: response.statusCode, headers: response.headers as Record<string, string> };
          try {
            resolve(new Response(pieces.length > 0 ? Buffer.concat(pieces) : null, init));
          } catch (error) {
            reject(new Error('Its reply is not HTTP.', { cause: error }));
          }
        });
      });
      // Otherwise the proxy's refusal would pass for the server's.
      request.on('proxyConnect', ({ statusCode: status }: { statusCode: number }) => {
        const message = `The proxy ${proxy?.host} answered ${status} when asked to connect to ${url.host}.`;
        if (status !== 200) reject(new CallError(status < 500 ? 'fatal' : 'transient', 'proxy', message));
      });
      request.setTimeout(SILENCE_MS, () => request.destroy(new Error('It was silent for five minutes.')));
      request.on('error', (error) => {
        reject(proxy ? new Error(`${error.message}, through the proxy ${proxy.host}`, { cause: error }) : error);
      });
      request.end(body);
    });

const relayed =
  (askEditor: AskEditor): typeof fetch =>
  async (url, { method, headers, body } = {}) => {
    const request = { url: url as string, method, headers: headers as Record<string, string>, body: body as string };
    const reply = (await askEditor(request)) as HttpReply;
    if ('error' in reply) throw new Error(reply.error);
    return new Response(reply.body || null, reply);
  };

/** The editor applies its proxy and the system's certificates on its own thread alone, so it makes the calls that leave. */
export function transportTo(url: string, askEditor?: AskEditor): typeof fetch {
  if (askEditor && !isLocal(url)) return relayed(askEditor);
  const proxy = proxyFor(url);
  if (!proxy) return direct();
  return direct(
    proxy,
    url.startsWith('https:') ? new HttpsProxyAgent(proxy, { keepAlive: true }) : new HttpProxyAgent(proxy),
  );
}
