// Sends calls as fast as the server allows: additive increase and multiplicative decrease (Chiu and Jain 1989).
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { CallError } from './model.js';

export const DEFAULT_CONCURRENCY = 8;

const FIRST_DELAY_MS = 250;
/** With doubling delays, a failing server gets 15 seconds, a busy one two minutes, and one that is loading ten. */
const RETRIES = {
  transient: { attempts: 7, longestMs: Infinity },
  busy: { attempts: 10, longestMs: Infinity },
  loading: { attempts: 300, longestMs: 2000 },
};
/** After so long with no answer, the user is told. */
const SILENCE_MS = 10_000;
const REMINDER_MS = 60_000;
const LONGEST_DELAY_MS = 120_000;

/** How long to wait before the next attempt. It throws if there is to be none. */
function retryDelay(error: unknown, attempt: number, othersWork: boolean): number {
  if (!(error instanceof CallError) || error.failure === 'fatal' || error.failure === 'rejected') throw error;
  const { attempts, longestMs } = RETRIES[error.failure];
  const delay = error.delay ?? Math.min(longestMs, FIRST_DELAY_MS * 2 ** (attempt - 1)) * (0.75 + Math.random() / 2);
  if (attempt >= attempts) {
    throw new CallError(othersWork ? 'rejected' : 'fatal', error.code, `${error.message} Tried ${attempt} times.`);
  }
  if (delay <= LONGEST_DELAY_MS) return delay;
  throw new CallError('fatal', 'quota', `${error.message} It asks for a wait of ${Math.ceil(delay / 60_000)} minutes.`);
}

export class Pacer {
  /** Until one call has worked they go singly, so that a wrong key or model costs one call. */
  readonly #queue = new PQueue({ concurrency: 1 });
  #answered = 0;
  #sinceChange = 0;
  /** Calls that began before the last slowdown say nothing about the present pace. */
  #slowdowns = 0;
  #resumeAt = 0;
  #answeredAt = performance.now();
  /** The latest failure since the latest answer. */
  #retrying?: CallError;
  #notice = { text: '', at: -Infinity };

  constructor(
    private readonly most: number,
    /** Ends every wait, and keeps further calls from starting. */
    private readonly stopped: AbortSignal,
  ) {}

  get concurrency(): number {
    return this.#queue.concurrency;
  }

  /** Why no answers are coming, in a sentence or two. Undefined while they are. */
  get waiting(): string | undefined {
    const silence = performance.now() - this.#answeredAt;
    const since = `No answer for ${Math.floor(silence / 1000)} s`;
    if (this.#pause > 0) return `The server is busy: waiting ${Math.ceil(this.#pause / 1000)} s.`;
    if (this.#retrying?.failure === 'loading') return `The server is loading the model. ${since}.`;
    if (this.#retrying) return `Trying again. ${this.#retrying.message}`;
    return silence < SILENCE_MS ? undefined : `${since}: the server is slow or stuck. Still waiting.`;
  }

  /** The same once it has gone on for a while, and then unchanged for a minute at a time. */
  get notice(): string | undefined {
    const now = performance.now();
    if (now - this.#answeredAt < SILENCE_MS) return undefined;
    if (now - this.#notice.at >= REMINDER_MS) this.#notice = { text: this.waiting ?? '', at: now };
    return this.#notice.text;
  }

  /** How long the server has asked us to hold back, in milliseconds. */
  get #pause(): number {
    return Math.max(0, this.#resumeAt - performance.now());
  }

  /** Resolves when no call is waiting for its turn. */
  hasRoom(): Promise<void> {
    return this.#queue.onSizeLessThan(1);
  }

  /** `judge` hears of a final failure before the next call in line starts, and gives the error to throw. */
  async send<Value>(call: () => Promise<Value>, judge: (error: Error) => Error): Promise<Value> {
    let answeredBefore = 0;
    for (let attempt = 1; ; attempt++) {
      const turn = async () => {
        while (this.#pause > 0) await sleep(this.#pause, undefined, { signal: this.stopped });
        this.stopped.throwIfAborted();
        if (attempt === 1) answeredBefore = this.#answered;
        const slowdowns = this.#slowdowns;
        try {
          const value = await call();
          this.#speedUp();
          return { value };
        } catch (error) {
          const delay = retryDelay(error, attempt, this.#answered > answeredBefore);
          this.#retrying = error as CallError;
          const busy = this.#retrying.failure === 'busy';
          if (slowdowns === this.#slowdowns) this.#slowDown(busy ? 0.5 : 0.9);
          if (busy) this.#resumeAt = Math.max(this.#resumeAt, performance.now() + delay);
          else await sleep(delay, undefined, { signal: this.stopped });
          return undefined;
        }
      };
      const judged = () => turn().catch((error: Error) => Promise.reject(judge(error)));
      const done = await this.#queue.add(judged, { priority: attempt });
      if (done) return done.value;
    }
  }

  #speedUp(): void {
    [this.#answeredAt, this.#retrying] = [performance.now(), undefined];
    if (this.#answered++ === 0 && this.#slowdowns === 0) this.#queue.concurrency = this.most;
    if (++this.#sinceChange < this.concurrency) return;
    this.#sinceChange = 0;
    this.#queue.concurrency = Math.min(this.most, this.concurrency + 1);
  }

  #slowDown(factor: number): void {
    this.#slowdowns++;
    this.#sinceChange = 0;
    this.#queue.concurrency = Math.max(1, Math.floor(this.concurrency * factor));
  }
}
