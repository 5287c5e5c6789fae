import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { FromWorker, ToWorker } from '../../core/messages.js';
import { InputError, toProblem } from '../../core/problem.js';
import type { Progress } from '../../core/progress.js';
import type { Job } from './job.js';

export interface JobSettings {
  progress?: (progress: Progress) => void;
  signal?: AbortSignal;
  /** How many milliseconds a cancelled job has to finish by itself before its thread is ended. */
  grace?: number;
  /** Once cancelled, the job stops at its next step of progress, and the thread keeps its tables. */
  interruptible?: boolean;
  /** Answers the job's `ask`. */
  answer?: (question: never) => unknown;
}

const cancelled = () => new InputError('cancelled', 'Cancelled.');

export const isCancelled = (error: unknown): boolean => toProblem(error).code === 'cancelled';

/** Runs the jobs of jobs/ in turn, on a thread that starts with the first and keeps the tables it has read. */
export class WorkerClient {
  readonly #script: string;
  readonly #env: NodeJS.ProcessEnv;
  /** Shared with the thread, which reads no message while it computes. It is 1 when the running job should stop. */
  readonly #interrupt = new Int32Array(new SharedArrayBuffer(4));
  #worker?: Worker;
  #queue: Promise<unknown> = Promise.resolve();
  /** Goes up at each `stop`, which is how a job that was asked for earlier knows. */
  #stops = 0;

  constructor(dist: string, env: NodeJS.ProcessEnv = {}) {
    this.#script = join(dist, 'worker.js');
    this.#env = env;
  }

  /** `run<typeof job>('name', input)`, with the job imported as a type only. It rejects with an `InputError`. */
  run<Named extends Job>(job: string, input: Parameters<Named>[0], settings: JobSettings = {}) {
    const stops = this.#stops;
    const result = this.#queue.then(() => this.#start(job, input, settings, () => stops !== this.#stops));
    this.#queue = result.catch(() => {});
    return result as Promise<Awaited<ReturnType<Named>>>;
  }

  /** Cancels every job that was asked for, and frees the thread. A later job starts another. */
  stop(): void {
    this.#stops++;
    void this.#worker?.terminate();
    this.#worker = undefined;
  }

  #thread(): Worker {
    if (this.#worker) return this.#worker;
    const env = { ...process.env, ...this.#env };
    const worker = new Worker(this.#script, { env, execArgv: [], workerData: this.#interrupt });
    for (const event of ['error', 'exit']) worker.on(event, () => this.#forget(worker));
    return (this.#worker = worker);
  }

  #forget(worker: Worker): void {
    if (this.#worker === worker) this.#worker = undefined;
  }

  #start(job: string, input: unknown, settings: JobSettings, stopped: () => boolean): Promise<unknown> {
    const { progress, signal, grace = 0, interruptible, answer } = settings;
    if (stopped() || signal?.aborted) throw cancelled();
    const worker = this.#thread();
    const send = (message: ToWorker) => worker.postMessage(message);
    const { promise, resolve, reject } = deferred();
    let deadline: NodeJS.Timeout | undefined;

    const reply = (id: number, question: unknown) =>
      new Promise((answered) => answered(answer?.(question as never))).then(
        (value) => send({ type: 'answer', id, value }),
        (error) => send({ type: 'answer', id, problem: toProblem(error) }),
      );
    const onMessage = (message: FromWorker) => {
      if (message.type === 'progress') progress?.(message.progress);
      else if (message.type === 'ask') void reply(message.id, message.question);
      else if (message.type === 'done') resolve(message.value);
      else if (signal?.aborted) reject(cancelled());
      else {
        const error = new InputError(message.problem.code, message.problem.message, message.problem);
        reject(Object.assign(error, { stack: message.stack }));
      }
    };
    const onExit = () => reject(stopped() ? cancelled() : new Error('Its worker thread ended.'));
    // A computation never yields, so the only sure way to stop it is to end its thread.
    const end = () => {
      this.#forget(worker);
      void worker.terminate();
      reject(cancelled());
    };
    const onAbort = () => {
      if (interruptible) Atomics.store(this.#interrupt, 0, 1);
      send({ type: 'cancel' });
      deadline = setTimeout(end, grace);
    };

    Atomics.store(this.#interrupt, 0, 0);
    send({ type: 'run', job, input });
    worker.on('message', onMessage).on('error', reject).on('exit', onExit);
    signal?.addEventListener('abort', onAbort);
    return promise.finally(() => {
      clearTimeout(deadline);
      worker.off('message', onMessage).off('error', reject).off('exit', onExit);
      signal?.removeEventListener('abort', onAbort);
    });
  }
}

/** `Promise.withResolvers`, which Node 20 lacks. */
function deferred() {
  let resolve!: (value: unknown) => void;
  let reject!: (error: Error) => void;
  const promise = new Promise((...settlers) => ([resolve, reject] = settlers));
  return { promise, resolve, reject };
}
