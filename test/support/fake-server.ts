// A scripted model server on a free loopback port. It speaks OpenAI's interface unless the script gives a body.
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type RequestListener } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export interface Received {
  /** From 1, in order of arrival. */
  number: number;
  time: number;
  /** How many requests were under way, this one included. */
  atOnce: number;
  path: string;
  headers: IncomingHttpHeaders;
  body: any;
  /** The text of a chat request's last message. */
  prompt: string;
}

/** A text is a finished chat reply. */
export type Scripted =
  | string
  | { content: string | null; finish: string }
  | { vectors: number[][] }
  | { status?: number; headers?: Record<string, string>; body: unknown }
  | { drop: true };

export const USAGE = { prompt_tokens: 100, completion_tokens: 10 };

function responseTo(scripted: Exclude<Scripted, { drop: true }>): { status?: number; headers?: object; body: unknown } {
  if (typeof scripted === 'string') return responseTo({ content: scripted, finish: 'stop' });
  if ('body' in scripted) return scripted;
  if ('vectors' in scripted) return { body: { data: scripted.vectors.map((embedding) => ({ embedding })) } };
  const choice = { message: { role: 'assistant', content: scripted.content }, finish_reason: scripted.finish };
  return { body: { choices: [choice], usage: USAGE } };
}

/** To be called within a test, at whose end it closes. `script` may be replaced between runs. */
export async function fakeServer(
  script: (request: Received) => Scripted | Promise<Scripted>,
  { host = '127.0.0.1', port = 0, tls }: { host?: string; port?: number; tls?: { key: Buffer; cert: Buffer } } = {},
) {
  let atOnce = 0;
  const answer: RequestListener = async (request, response) => {
    const sent = await text(request).catch(() => '');
    const body = sent ? JSON.parse(sent) : undefined;
    const content = body?.messages?.at(-1).content ?? '';
    const received = {
      ...{ number: fake.requests.length + 1, time: performance.now(), atOnce: ++atOnce },
      ...{ path: request.url ?? '', headers: request.headers, body },
      prompt: typeof content === 'string' ? content : content.at(-1).text,
    };
    fake.requests.push(received);
    const scripted = await fake.script(received);
    atOnce--;
    if (typeof scripted === 'object' && 'drop' in scripted) return void request.socket.destroy();
    const reply = responseTo(scripted);
    response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...reply.headers });
    response.end(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body));
  };
  const server = (tls ? createTlsServer(tls, answer) : createServer(answer)).listen(port, host);
  await once(server, 'listening');
  const close = () => server.close().closeAllConnections();
  const baseUrl = `${tls ? 'https' : 'http'}://${host}:${(server.address() as AddressInfo).port}/v1`;
  const fake = { baseUrl, script, requests: [] as Received[], close };
  onTestFinished(close);
  return fake;
}
