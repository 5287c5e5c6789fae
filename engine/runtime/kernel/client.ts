import { type ChildProcess, fork } from 'node:child_process';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { Link } from '../../core/link.js';
import type { CellError, CellEvent } from '../../core/notebook.js';
import type { EditorSide, KernelSide, Question } from './protocol.js';

interface CellHost {
  /** The folder that the cell's relative paths start from. */
  folder: string;
  event: (event: CellEvent) => void;
  /** Answers what only the editor knows or can do. */
  answer: (question: Question) => unknown;
}

/** How long an interrupted cell has to stop before its process is ended. */
const GRACE_MS = 4000;
const LOST = 'Variables are lost; the next cell starts a new kernel.';

/** A kernel, seen from outside. Its process starts with the first cell, and again after it has ended. */
export class KernelClient {
  readonly #script: string;
  readonly #env: NodeJS.ProcessEnv;
  #kernel?: { child: ChildProcess; link: Link<KernelSide> };
  /** The last cell's, which also gets what a timer prints after the cell has finished. */
  #host?: CellHost;
  #running = false;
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
  async run(code: string, host: CellHost): Promise<CellError | undefined> {
    [this.#host, this.#running] = [host, true];
    const { link } = (this.#kernel ??= this.#start());
    try {
      return (await link.call('run', { run: ++this.#runs, code, folder: host.folder })) ?? undefined;
    } catch (error) {
      return { name: 'Kernel ended', message: `${(error as Error).message} ${LOST}`, frames: [] };
    } finally {
      clearTimeout(this.#deadline);
      [this.#running, this.#deadline] = [false, undefined];
    }
  }

  interrupt(): void {
    if (!this.#kernel || !this.#running || this.#deadline) return;
    this.#kernel.link.notify('interrupt', {});
    (this.#kernel.child.stdio[4] as Writable).write('!');
    this.#deadline = setTimeout(() => this.stop('The cell would not stop, so the kernel was ended.'), GRACE_MS);
  }

  stop(reason = 'The kernel was restarted.'): void {
    this.#kernel?.child.kill('SIGKILL');
    this.#kernel?.link.close(new Error(reason));
    this.#kernel = undefined;
    this.#runs = 0;
  }

  #start() {
    const child = fork(this.#script, {
      env: { ...process.env, ...this.#env },
      execArgv: ['--disable-warning=ExperimentalWarning'],
      serialization: 'advanced',
      stdio: ['ignore', 'pipe', 'pipe', 'ipc', 'pipe'],
    });
    const ifCurrent =
      <Values extends unknown[]>(act: (...values: Values) => void) =>
      (...values: Values) => {
        if (child === this.#kernel?.child) act(...values);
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
    const link = new Link<KernelSide>((message) => child.connected && child.send(message), {
      event: (event) => this.#host?.event(event),
      ask: (question) => this.#host?.answer(question),
    } satisfies EditorSide);
    const ended = (code: number | null, signal: string | null) =>
      this.stop(`The kernel ended with ${signal ?? `status ${code}`}.`);
    child.on('message', ifCurrent(link.receive)).on('error', failed).on('exit', ifCurrent(ended));
    return { child, link };
  }
}
