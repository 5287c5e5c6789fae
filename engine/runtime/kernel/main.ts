// The kernel's process: it runs one cell at a time for the KernelClient that started it.
import { Worker } from 'node:worker_threads';
import { viewOf } from '../../../views/report-sections.js';
import { Link } from '../../core/link.js';
import type { CellError, CellEvent } from '../../core/notebook.js';
import { REVIEWS } from '../../report/review.js';
import { readCatalog } from '../catalog.js';
import { loadDanfo } from '../frames/frames.js';
import { capturePrinting } from './capture.js';
import { Evaluator, Interrupted } from './evaluate.js';
import { CellLibrary } from './library.js';
import { outputOf } from './outputs.js';
import type { EditorSide, KernelSide } from './protocol.js';

/** How many interrupts this thread has answered by itself. */
const answered = new Int32Array(new SharedArrayBuffer(4));
const link = new Link<EditorSide>((message) => process.send?.(message), {
  run: runCell,
  interrupt() {
    Atomics.add(answered, 0, 1);
    interrupt();
  },
} satisfies KernelSide);
const send = (event: CellEvent) => link.notify('event', event);
const library = new CellLibrary(send, (question) => link.call('ask', question));
const evaluator = new Evaluator(
  new Map<string, () => Promise<Record<string, unknown>>>([
    ['fairset', () => Promise.resolve({ ...library.fairset, default: library.fairset })],
    ['danfojs-node', () => loadDanfo().then((danfo) => ({ ...danfo, default: danfo }))],
  ]),
);
const kinds = [...readCatalog(import.meta.dirname).map(({ name }) => name), ...REVIEWS];
const views = new Map(await Promise.all(kinds.map(async (name) => [name, await viewOf(name)] as const)));
const display = (value: unknown) => send({ type: 'show', output: outputOf(value, views) });
const allowPrinting = capturePrinting(send);
/** The cell that is running, and how to end it. */
let running: { run: number; end: (error: CellError | null) => void } | undefined;

function finish(run: number, failure?: { error: unknown }): void {
  if (run !== running?.run) return;
  running.end(failure ? evaluator.describe(failure.error, run) : null);
  running = undefined;
}

function runCell({ run, code, folder }: Parameters<KernelSide['run']>[0]): Promise<CellError | null> {
  const evaluate = async () => {
    allowPrinting();
    library.beginCell();
    process.chdir(folder);
    const value = await evaluator.run(run, code);
    if (value !== undefined && run === running?.run) display(value);
  };
  return new Promise((end) => {
    running = { run, end };
    // On a stack of its own, which the watchdog can end without ending the reply too.
    Promise.resolve()
      .then(evaluate)
      .then(
        () => finish(run),
        (error: unknown) => finish(run, { error }),
      );
  });
}

function interrupt(): void {
  library.cancel();
  evaluator.interrupt();
  if (running) finish(running.run, { error: new Interrupted() });
}

new Worker(new URL('kernel-watchdog.js', import.meta.url), { workerData: answered }).on('message', () => {
  // Work that was stopped dead may have left a table half read.
  library.calls.forgetTables();
  interrupt();
});

process.on('message', link.receive);
// A timer or a promise that a cell left behind must not take the variables with it.
process.on('uncaughtException', (error) => {
  if (!(error instanceof Interrupted)) console.error(`Uncaught ${String(error)}`);
});
Error.stackTraceLimit = 50;
Object.assign(globalThis, { fairset: library.fairset, display });
