// The entry point of a thread that helps to read a large input.
import { statSync } from 'node:fs';
import { on } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { fileBytes, fileVersion } from './bytes.js';
import type { Plan } from './formats/delimited/columns.js';
import type { Hashed } from './threads.js';

const port = parentPort!;
const task = workerData as { hash: string[] } | { delimited: Plan } | { lines: true } | { parquet: string };

/** The memory of a result's typed arrays, which is handed over and not copied. What lies deeper is within cells. */
function buffersIn(value: unknown, depth = 3): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  if (typeof value !== 'object' || value === null || depth === 0) return [];
  return Object.values(value).flatMap((inner) => buffersIn(inner, depth - 1));
}

async function serve<Input>(work: (input: Input) => unknown): Promise<void> {
  port.postMessage('ready');
  for await (const [input] of on(port, 'message')) {
    const result = await work(input as Input);
    port.postMessage(result, [...new Set(buffersIn(result))]);
  }
}

if ('hash' in task) {
  const hashed: Hashed[] = [];
  for (const path of task.hash) {
    hashed.push({ sha256: await fileBytes(path).sha256(), version: fileVersion(statSync(path)) });
  }
  port.postMessage(hashed);
} else if ('delimited' in task) {
  const { parseBlock } = await import('./formats/delimited/parse-block.js');
  await serve((bytes: Uint8Array) => parseBlock(bytes, task.delimited));
} else if ('lines' in task) {
  await serve((await import('./formats/json.js')).parseLines);
} else {
  const { parquetDecoder } = await import('./formats/parquet.js');
  await serve((await parquetDecoder(fileBytes(task.parquet))).decode);
}
