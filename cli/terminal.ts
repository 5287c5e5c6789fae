// Standard output and standard error.
import { fstatSync, writeFileSync } from 'node:fs';
import { InputError } from '../engine/core/problem.js';
import type { Progress } from '../engine/core/progress.js';
import { percent } from '../engine/core/words.js';
import { printable, printableLines } from '../engine/runtime/printable.js';
import type { Content } from '../engine/runtime/write.js';

const QUIET_MS = 500;
const CLEAR_LINE = '\r\x1b[K';

// A reader such as `head` may close a pipe early. The work goes on, and its status stands.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

async function write(chunk: string | Uint8Array): Promise<void> {
  // Node's own stream for a file takes a short write for a whole one.
  if (fstatSync(1).isFile()) return writeFileSync(1, chunk);
  await new Promise((done, fail) => process.stdout.write(chunk, (error) => (error ? fail(error) : done(null))));
}

/** Writes to standard output, until its reader has gone. Any other failure is thrown. */
export async function print(content: Content): Promise<void> {
  for await (const chunk of typeof content === 'string' || content instanceof Uint8Array ? [content] : content) {
    try {
      await write(chunk);
    } catch (error) {
      const fault = error as NodeJS.ErrnoException;
      if (['EPIPE', 'EOF', 'ERR_STREAM_DESTROYED'].includes(fault.code ?? '')) return;
      const { writeFault } = await import('../engine/runtime/write.js');
      throw new InputError('not-saved', `The output is cut short: ${writeFault(fault)}.`);
    }
  }
}

/** Data, such as a CSV file: exact for a file or a program, and made harmless for a terminal. */
export async function* asData(content: Content): AsyncIterable<string | Uint8Array> {
  const decoder = new TextDecoder();
  for await (const chunk of typeof content === 'string' || content instanceof Uint8Array ? [content] : content) {
    if (!process.stdout.isTTY) yield chunk;
    else yield printableLines(typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true }));
  }
}

/** Says something on standard error. */
export const remark = (text: string): void => console.error(printableLines(text));

/** The progress of slow work, on one line of standard error, on a terminal only. */
export class ProgressLine {
  readonly #start = performance.now();

  show({ stage, fraction }: Progress): void {
    if (!process.stderr.isTTY || performance.now() - this.#start < QUIET_MS) return;
    process.stderr.write(`${CLEAR_LINE}${printable(stage)}${fraction === undefined ? '' : ` ${percent(fraction, 0)}`}`);
  }

  clear(): void {
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
  }
}
