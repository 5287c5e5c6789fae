import { type ChildProcess, fork } from 'node:child_process';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import type { CellError, CellEvent, FromKernel, ToKernel } from '../../core/notebook.js';
import { toProblem } from '../../core/problem.js';

interface CellHost {
  /** The folder that the cell's relative paths start from. */
  folder: string;
  event: (event: CellEvent) => void;
  /** Answers what only the editor knows or can do. */
  answer: (question: never) => unknown;
}

/** How long an interrupted cell has to stop before its process is ended. */
const GRACE_MS = 4000;
const LOST = 'Variables are lost; the next cell starts a new kernel.';

/** A kernel, seen from outside. Its process starts with the first cell, and again after it has ended. */
export class KernelClient {
  readonly #script: string;
  readonly #env: NodeJS.ProcessEnv;
  #process?: ChildProcess;
  /** The last cell's, which also gets what a timer prints after the cell has finished. */
  #host?: CellHost;
  #finish?: (error?: CellError) => void;
  #deadline?: NodeJS.Timeout;
  #runs = 0;

  constructor(dist: string, env: NodeJS.ProcessEnv = {}) {
    this.#script = join(dist, 'kernel.js');
    this.#env = env;
  }

  /** The execution count that the next cell gets. */
  get nextRun(): number {
    return this.#runs + 1;
  }

  /** Runs a cell, and gives its error if it fails. Wait for one before running the next. */
  run(code: string, host: CellHost): Promise<CellError | undefined> {
    this.#host = host;
    this.#process ??= this.#start();
    this.#send({ type: 'run', run: ++this.#runs, code, folder: host.folder });
    return new Promise((resolve) => {
      this.#finish = (error) => {
        clearTimeout(this.#deadline);
        this.#finish = this.#deadline = undefined;
        resolve(error);
      };
    });
  }

  interrupt(): void {
    if (!this.#finish || this.#deadline) return;
    this.#send({ type: 'interrupt' });
    (this.#process?.stdio[4] as Writable).write('!');
    this.#deadline = setTimeout(() => this.stop('The cell would not stop, so the kernel was ended.'), GRACE_MS);
  }

  stop(reason = 'The kernel was restarted.'): void {
    this.#process?.kill('SIGKILL');
    this.#process = undefined;
    this.#runs = 0;
    this.#finish?.({ name: 'Kernel ended', message: `${reason} ${LOST}`, frames: [] });
  }

  #send(message: ToKernel): void {
    this.#process?.send(message);
  }

  #start(): ChildProcess {
    const child = fork(this.#script, {
      env: { ...process.env, ...this.#env },
      execArgv: ['--disable-warning=ExperimentalWarning'],
      serialization: 'advanced',
      stdio: ['ignore', 'pipe', 'pipe', 'ipc', 'pipe'],
    });
    const ifCurrent =
      <Values extends unknown[]>(act: (...values: Values) => void) =>
      (...values: Values) => {
        if (child === this.#process) act(...values);
      };
    // Programs that a cell starts write here, and so does Node when it runs out of memory.
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream]?.setEncoding('utf8').on(
        'data',
        ifCurrent((text: string) => this.#host?.event({ type: 'print', stream, text })),
      );
    }
    const failed = ifCurrent((error: Error) => this.stop(`The kernel failed (${error.message}).`));
    child.stdio[4]?.on('error', failed);
    return child
      .on(
        'message',
        ifCurrent((message: FromKernel) => this.#receive(message, child)),
      )
      .on('error', failed)
      .on(
        'exit',
        ifCurrent((code, signal) => this.stop(`The kernel ended with ${signal ?? `status ${code}`}.`)),
      );
  }

  #receive(message: FromKernel, child: ChildProcess): void {
    if (message.type === 'done') return this.#finish?.(message.error);
    if (message.type !== 'ask') return this.#host?.event(message);
    void new Promise((resolve) => resolve(this.#host?.answer(message.question as never)))
      .then(
        (value) => ({ value }),
        (error) => ({ problem: toProblem(error) }),
      )
      .then((reply) => child === this.#process && this.#send({ type: 'answer', id: message.id, ...reply }));
  }
}
