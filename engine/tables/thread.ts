// The entry point of a thread that helps to read a large file.
import { statSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { fileBytes, fileVersion } from './bytes.js';
import { parseBlock, type Plan } from './text/parse-block.js';

export type Task = { hash: string } | { parse: Plan };

export interface Hashed {
  sha256: string;
  /** The file's version once it had been hashed. */
  version: string;
}

const port = parentPort!;
const task = workerData as Task;

function parseAndReply(bytes: Uint8Array, plan: Plan): void {
  const block = parseBlock(bytes, plan);
  const arrays = [
    ...block.text.map(({ codes }) => codes),
    ...block.numbers,
    ...(block.matrix ? [block.matrix.values] : []),
  ];
  const buffers = arrays.map(({ buffer }) => buffer as ArrayBuffer);
  port.postMessage(block, buffers);
}

const hash = async (path: string): Promise<Hashed> => ({
  sha256: await fileBytes(path).sha256(),
  version: fileVersion(statSync(path)),
});

if ('hash' in task) port.postMessage(await hash(task.hash));
else port.on('message', (bytes: Uint8Array) => parseAndReply(bytes, task.parse));
