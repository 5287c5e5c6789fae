// Sharing the reading of a large input between threads. What they give is the same for any number of them.
import { statSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import { type Bytes, changedWhileRead, fileVersion } from './bytes.js';
import type { ReadSettings } from './table.js';

/** More would wait on the one thread that reads and joins. */
const MOST_THREADS = 8;
/** Less is hashed before a thread could start. */
const LEAST_HASHED = 32 * 2 ** 20;

/** `task` is one of those in thread.ts. */
async function startThread(task: object, { threadScript }: ReadSettings): Promise<Worker> {
  const { Worker } = await import('node:worker_threads');
  // The caller's own flags, such as --input-type, may not suit a worker.
  return new Worker(threadScript!, { workerData: task, execArgv: [] });
}

const usableThreads = ({ threads, threadScript }: ReadSettings) => (threadScript ? Math.min(threads, MOST_THREADS) : 1);

interface Sharing {
  /** What makes another thread do the same as `work`. */
  task: object;
  /** How many threads the input is large enough for. */
  threads: number;
  /** How many jobs a thread is given ahead. */
  queue: number;
  /** How many jobs may be under way or done before the first of them is taken. */
  backlog: number;
}

/** A thread takes about as long to start and warm up as this much text takes to parse. */
const TEXT_PER_THREAD = 6 * 2 ** 20;

/** For blocks of text, which are small and many. */
export const textSharing = (task: object, { size }: Bytes): Sharing => ({
  task,
  threads: size / TEXT_PER_THREAD,
  queue: 4,
  backlog: 160,
});

/** Does each job's `input` on whichever thread is free, this one included, and gives the results in the jobs' order. */
export async function* inOrder<Job extends { input: unknown }, Result>(
  jobs: AsyncIterable<Job> | Iterable<Job>,
  work: (input: Job['input']) => Result | Promise<Result>,
  { task, threads, queue, backlog }: Sharing,
  settings: ReadSettings,
): AsyncGenerator<[Job, Result]> {
  type Slot = { job: Job; result?: Result };
  const helpers: { worker: Worker; slots: Slot[]; isReady: boolean }[] = [];
  const waiting: Slot[] = [];
  let wake = () => {};

  while (helpers.length + 2 <= Math.min(usableThreads(settings), threads)) {
    const helper = { worker: await startThread(task, settings), slots: [] as Slot[], isReady: false };
    helper.worker.on('message', (result: Result) => {
      // Its first message only says that it has started. Jobs given before then would hold up all that follow.
      if (helper.isReady) helper.slots.shift()!.result = result;
      helper.isReady = true;
      wake();
    });
    // Its jobs are then done here, which fails in the same way as with one thread.
    helper.worker.on('error', () => {
      helpers.splice(helpers.indexOf(helper), 1);
      wake();
    });
    helpers.push(helper);
  }

  async function next(): Promise<[Job, Result]> {
    const slot = waiting.shift()!;
    while (!slot.result) {
      if (helpers.some(({ slots }) => slots.includes(slot))) await new Promise<void>((done) => (wake = done));
      else slot.result = await work(slot.job.input);
    }
    return [slot.job, slot.result];
  }
  const freeHelper = () => helpers.find(({ slots, isReady }) => isReady && slots.length < queue);

  try {
    for await (const job of jobs) {
      // This thread first keeps the others busy, then hands on what is done, and only then does a job itself.
      while (waiting.length >= backlog || (waiting[0]?.result && !freeHelper())) yield await next();
      const slot: Slot = { job };
      const helper = freeHelper();
      waiting.push(slot);
      if (helper) {
        helper.slots.push(slot);
        helper.worker.postMessage(job.input);
      } else {
        slot.result = await work(job.input);
        await nextTurn();
      }
    }
    while (waiting.length > 0) yield await next();
  } finally {
    for (const { worker } of helpers) void worker.terminate();
  }
}

export interface Hashed {
  sha256: string;
  /** The file's version once it had been hashed. */
  version: string;
}

/** Hashes files on one other thread, if that pays. Until a hash is asked for, that does not keep the process alive. */
export function threadHasher(paths: string[], settings: ReadSettings) {
  const stats = paths.map((path) => statSync(path, { throwIfNoEntry: false }));
  const size = stats.reduce((total, file) => total + (file?.size ?? 0), 0);
  if (size <= LEAST_HASHED || usableThreads(settings) < 2 || settings.streaming) return undefined;
  let running: Promise<{ worker: Worker; result: Promise<Hashed[]> }> | undefined;

  const start = () =>
    (running ??= startThread({ hash: paths }, settings).then((worker) => {
      const result = new Promise<Hashed[]>((resolve, reject) => worker.once('message', resolve).once('error', reject));
      result.catch(() => {});
      worker.unref();
      return { worker, result };
    }));

  async function sha256(path: string): Promise<string> {
    const { worker, result } = await start();
    worker.ref();
    const index = paths.indexOf(path);
    const hashed = (await result)[index];
    // The thread reads for itself, so it may have seen other bytes than those that were parsed.
    if (hashed.version !== fileVersion(stats[index]!)) throw changedWhileRead(path);
    return hashed.sha256;
  }
  return { start, sha256 };
}
