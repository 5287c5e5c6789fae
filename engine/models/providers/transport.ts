import { request as http } from 'node:http';
import { request as https } from 'node:https';

/** A slow local model may keep a call waiting behind several others. */
const SILENCE_MS = 300_000;

/**
 * The part of `fetch` that the providers use. Node's own makes a call cost half as much again, which holds back a
 * run of many at once. This one also follows no redirect, which would carry the key to a server that nobody named.
 */
export const transport: typeof fetch = (address, { method, headers, body, signal } = {}) =>
  new Promise((resolve, reject) => {
    const url = new URL(address as string);
    const options = { method, headers: headers as Record<string, string>, signal: signal ?? undefined };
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
    request.setTimeout(SILENCE_MS, () => request.destroy(new Error('It was silent for five minutes.')));
    request.on('error', reject).end(body);
  });
