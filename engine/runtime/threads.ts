// A job on all cores. This thread works too and never waits, so a helper that is slow to start, or fails, costs nothing.
import { existsSync } from 'node:fs';
import type { MessagePort } from 'node:worker_threads';
import { isShared, oneThread, type Threads } from '../core/jobs.js';

const MOST_THREADS = 8;
/** A helper takes about a third of this to start and warm up. */
const WORTH_A_HELPER_MS = 300;

export interface Assignment {
  job: string;
  input: unknown;
  pieces: number;
  /** The number of the next piece that nobody has taken. */
  next: Int32Array;
  port: MessagePort;
}

/** The same value with its typed arrays in shared memory: one copy, however many threads read it. */
function shared(value: unknown): unknown {
  if (ArrayBuffer.isView(value)) {
    if (isShared(value)) return value;
    const copy = new (value.constructor as Uint8ArrayConstructor)(new SharedArrayBuffer(value.byteLength));
    copy.set(value as Uint8Array);
    return copy;
  }
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(shared);
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, shared(inner)]));
}

/** The build puts the helpers' script beside this code. Run from source there is none, and one thread works. */
export function threadsOf(
  count: number,
  script = new URL('job-thread.js', import.meta.url),
  worth = WORTH_A_HELPER_MS,
): Threads {
  return <Input, Result>(...call: Parameters<typeof oneThread<Input, Result>>) => {
    const [job, input, pieces, onProgress] = call;
    if (count < 2 || !existsSync(script)) return oneThread(...call);
    const { MessageChannel, receiveMessageOnPort, Worker } = process.getBuiltinModule('node:worker_threads');
    const work = job.start(input);
    const next = new Int32Array(new SharedArrayBuffer(4));
    const results = new Map<number, Result>();
    const helpers: { stop: () => void; port: MessagePort }[] = [];

    function startHelpers(wanted: number): void {
      const copy = shared(input);
      while (helpers.length < wanted) {
        const { port1, port2: port } = new MessageChannel();
        const workerData: Assignment = { job: job.name, input: copy, pieces, next, port };
        // The caller's own flags, such as --input-type, may not suit a worker.
        const worker = new Worker(script, { workerData, transferList: [port], execArgv: [] });
        // Its piece is then done here, which fails in the same way as with one thread.
        worker.on('error', () => {});
        helpers.push({ stop: () => void worker.terminate(), port: port1 });
      }
    }
    function collect(): void {
      for (const { port } of helpers) {
        for (let sent; (sent = receiveMessageOnPort(port));) results.set(...(sent.message as [number, Result]));
      }
    }

    try {
      for (let piece; (piece = Atomics.add(next, 0, 1)) < pieces;) {
        onProgress?.(piece / pieces);
        const [started, used] = [performance.now(), process.cpuUsage()];
        results.set(piece, work(piece));
        // The clock overstates the work on a busy machine, and processor time while the compiler runs beside it.
        const took = Math.min(performance.now() - started, process.cpuUsage(used).user / 1000);
        const left = pieces - piece - 1;
        const wanted = Math.min(count - 1, MOST_THREADS - 1, left - 1, Math.floor((took * left) / worth));
        // The first piece is slow while its code is compiled, and so tells little of the others.
        if (piece > 0 && helpers.length === 0 && wanted > 0) startHelpers(wanted);
      }
      return Array.from({ length: pieces }, (_, piece) => {
        if (!results.has(piece)) collect();
        return results.has(piece) ? results.get(piece)! : work(piece);
      });
    } finally {
      for (const { stop, port } of helpers) {
        stop();
        port.close();
      }
    }
  };
}
