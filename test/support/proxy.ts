// A proxy on a loopback port. It passes calls for one name to a local server and drops all others, so no name is looked up.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { scratch } from './run.js';

/** A reserved name, which only the proxy can reach. */
export const HOST = 'models.invalid';

/** A certificate for that name and for loopback, which no authority signed. */
export function selfSigned() {
  const [keyFile, file] = ['key.pem', 'cert.pem'].map((name) => path.join(scratch(), name));
  const subject = ['-subj', `/CN=${HOST}`, '-addext', `subjectAltName=DNS:${HOST},IP:127.0.0.1`];
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes', '-keyout', keyFile];
  execFileSync('openssl', ['req', '-x509', '-days', '1', ...key, ...subject, '-out', file], { stdio: 'ignore' });
  return { file, key: readFileSync(keyFile), cert: readFileSync(file) };
}

/** With `status` it refuses to open tunnels. */
export async function fakeProxy({ baseUrl }: { baseUrl: string }, status = 200) {
  const target = { host: '127.0.0.1', port: Number(new URL(baseUrl).port) };
  const asked: string[] = [];
  const proxy = createServer((incoming, response) => {
    if (!incoming.url!.includes(HOST)) return void response.destroy();
    asked.push(incoming.url!);
    const { method, headers } = incoming;
    const passed = request({ ...target, method, headers, path: new URL(incoming.url!).pathname }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
    );
    incoming.pipe(passed.on('error', () => response.destroy()));
  }).listen(0, '127.0.0.1');
  proxy.on('connect', ({ url }, socket) => {
    if (!url!.startsWith(HOST)) return void socket.destroy();
    asked.push(url!);
    socket.on('error', () => {}).write(`HTTP/1.1 ${status} Proxy\r\n\r\n`);
    if (status !== 200) return void socket.end();
    socket.pipe(connect(target).on('error', () => socket.destroy())).pipe(socket);
  });
  await once(proxy, 'listening');
  onTestFinished(() => void proxy.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`, asked };
}
