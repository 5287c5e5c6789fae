// The kernel's process: it runs one cell at a time for the KernelClient that started it.
import { Worker } from 'node:worker_threads';
import type { FromKernel, ToKernel } from '../../core/notebook.js';
import { Replies } from '../../core/replies.js';
import { loadDanfo } from '../frames/frames.js';
import { capturePrinting } from './capture.js';
import { Evaluator, Interrupted } from './evaluate.js';
import { CellLibrary } from './library.js';
import { outputOf } from './outputs.js';

const send = (message: FromKernel) => void process.send?.(message);
const replies = new Replies<unknown>();
const library = new CellLibrary(send, (question) => replies.ask((id) => send({ type: 'ask', id, question })));
const evaluator = new Evaluator(
  new Map<string, () => Promise<Record<string, unknown>>>([
    ['fairset', () => Promise.resolve({ ...library.fairset, default: library.fairset })],
    ['danfojs-node', () => loadDanfo().then((danfo) => ({ ...danfo, default: danfo }))],
  ]),
);
const display = (value: unknown) => send({ type: 'show', output: outputOf(value) });
const allowPrinting = capturePrinting(send);
let running: number | undefined;
let latest = 0;

function finish(run: number, failure?: { error: unknown }): void {
  if (run !== running) return;
  running = undefined;
  send({ type: 'done', error: failure && evaluator.describe(failure.error, run) });
}

async function runCell({ run, code, folder }: Extract<ToKernel, { type: 'run' }>): Promise<void> {
  running = latest = run;
  try {
    allowPrinting();
    process.chdir(folder);
    const value = await evaluator.run(run, code);
    if (value !== undefined && run === running) display(value);
    finish(run);
  } catch (error) {
    finish(run, { error });
  }
}

const answered = new Int32Array(new SharedArrayBuffer(4));
new Worker(new URL('kernel-watchdog.js', import.meta.url), { workerData: answered }).on('message', () => {
  // Work that was stopped dead may have left a table half read.
  library.calls.forgetTables();
  finish(latest, { error: new Interrupted() });
});

process.on('message', (message: ToKernel) => {
  if (message.type === 'run') return void runCell(message);
  if (message.type === 'answer') return replies.settle(message.id, message.value, message.problem);
  Atomics.add(answered, 0, 1);
  library.cancel();
  evaluator.interrupt();
});
// A timer or a promise that a cell left behind must not take the variables with it.
process.on('uncaughtException', (error) => {
  if (!(error instanceof Interrupted)) console.error(`Uncaught ${String(error)}`);
});
Error.stackTraceLimit = 50;
Object.assign(globalThis, { fairset: library.fairset, display });
