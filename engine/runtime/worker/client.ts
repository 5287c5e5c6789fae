import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Link } from '../../core/link.js';
import { cancellation } from '../../core/problem.js';
import type { InputOf, OperationName, ResultOf } from '../operations/index.js';
import type { Host } from '../operations/operation.js';
import type { ClientSide, WorkerSide } from './protocol.js';

export interface WorkerCall extends Pick<Host, 'folder' | 'progress' | 'signal' | 'confirm' | 'askEditor'> {
  /** Files that the call must not save over, besides those that it reads. */
  keep?: string[];
  /** How many milliseconds a cancelled call has to stop by itself, before its thread is ended and its tables lost. */
  grace?: number;
}

/** Runs operations in turn, on a thread that starts with the first and keeps the tables that it has read. */
export class WorkerClient {
  readonly #script: string;
  readonly #env: NodeJS.ProcessEnv;
  readonly #calls = new Map<number, WorkerCall>();
  #thread?: { link: Link<WorkerSide>; end: (reason: Error) => void };
  #queue: Promise<unknown> = Promise.resolve();
  #asked = 0;
  /** The calls up to this one were dropped by `stop`. */
  #dropped = 0;

  constructor(dist: string, env: NodeJS.ProcessEnv = {}) {
    this.#script = join(dist, 'worker.js');
    this.#env = env;
  }

  /** It rejects with an `InputError`. */
  run<Name extends OperationName>(name: Name, input: InputOf<Name>, call: WorkerCall = {}): Promise<ResultOf<Name>> {
    const id = ++this.#asked;
    const result = this.#queue.then(() => this.#perform(id, name, input, call));
    this.#queue = result.catch(() => {});
    return result as Promise<ResultOf<Name>>;
  }

  /** Cancels every call that was asked for, and frees the thread. A later call starts another. */
  stop(): void {
    this.#dropped = this.#asked;
    this.#thread?.end(cancellation());
  }

  #start() {
    const worker = new Worker(this.#script, { env: { ...process.env, ...this.#env }, execArgv: [] });
    const link = new Link<WorkerSide>((message) => worker.postMessage(message), {
      progress: ({ id, progress }) => this.#calls.get(id)?.progress?.(progress),
      confirm: ({ id, estimate }) => this.#calls.get(id)?.confirm?.(estimate) ?? false,
      askEditor: ({ id, request }) => this.#calls.get(id)?.askEditor?.(request) ?? Promise.reject(cancellation()),
    } satisfies ClientSide);
    const end = (reason: Error) => {
      if (this.#thread?.link === link) this.#thread = undefined;
      link.close(reason);
      void worker.terminate();
    };
    worker.on('message', link.receive).on('error', end);
    worker.on('exit', () => end(new Error('Its worker thread ended.')));
    return { link, end };
  }

  async #perform(id: number, name: OperationName, input: unknown, call: WorkerCall): Promise<unknown> {
    const { folder, keep, signal, grace = 0 } = call;
    if (id <= this.#dropped || signal?.aborted) throw cancellation();
    const { link, end } = (this.#thread ??= this.#start());
    const stop = new Int32Array(new SharedArrayBuffer(4));
    let deadline: NodeJS.Timeout | undefined;
    const cancel = () => {
      Atomics.store(stop, 0, 1);
      link.notify('cancel', { id });
      deadline = setTimeout(() => end(cancellation()), grace);
    };
    this.#calls.set(id, call);
    signal?.addEventListener('abort', cancel);
    try {
      return await link.call('perform', { id, name, input, folder, keep, stop });
    } catch (error) {
      throw signal?.aborted ? cancellation() : error;
    } finally {
      clearTimeout(deadline);
      signal?.removeEventListener('abort', cancel);
      this.#calls.delete(id);
    }
  }
}
