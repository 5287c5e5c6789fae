// Gets each reply from the journal or else from the model, within the user's caps.
import { setMaxListeners } from 'node:events';
import type { ModelChoice, RunLimits, Tokens } from '../core/model-run.js';
import { InputError } from '../core/problem.js';
import { count, plural } from '../core/words.js';
import type { Journal } from './journal.js';
import { addTokens, CallError, costOf, guessTokens, type Model, noTokens } from './model.js';
import { DEFAULT_CONCURRENCY, Pacer } from './pacer.js';
import { jsonIn } from './reply.js';
import { type Call, keyOf, showPrompt } from './task.js';

/** A model, and what is kept of its answers. */
export interface Connection {
  choice: ModelChoice;
  model: Model;
  journal: Journal;
}

/** The run stops when at least so many requests got no answer, and more than one for every ten that did. */
const TOLERATED = { failures: 3, share: 0.1 };

export class Caller {
  readonly pacer: Pacer;
  /** This sitting's. */
  calls = 0;
  /** The latest request that got no answer. */
  failure?: CallError;
  readonly tokens = noTokens();
  readonly caveats = new Set<string>();
  readonly #stop = new AbortController();
  readonly #underWay = new Map<string, Promise<string>>();
  #answered = 0;
  #failures = 0;
  #sending = 0;
  #dearest = 0;

  constructor(
    private readonly connection: Connection,
    private readonly limits: RunLimits,
    private readonly cancelled: AbortSignal,
  ) {
    setMaxListeners(0, this.#stop.signal);
    this.pacer = new Pacer(limits.concurrency ?? DEFAULT_CONCURRENCY, this.#stop.signal);
  }

  /** Why no more calls are made. */
  get stopped(): Error | undefined {
    return this.#stop.signal.reason as Error | undefined;
  }

  /** Calls that are under way still finish, and are recorded. */
  stop(reason: Error): Error {
    this.#stop.abort(reason instanceof CallError ? new InputError(reason.code, reason.message) : reason);
    return this.stopped as Error;
  }

  reply(call: Call): string | Promise<string> {
    const { model, journal } = this.connection;
    const key = keyOf(model.identity, call);
    const recorded = journal.get(key)?.reply;
    if (recorded != null) {
      this.#answered++;
      return recorded;
    }
    if (this.stopped) throw this.stopped;
    const reply = this.#underWay.get(key) ?? this.send(() => this.#ask(key, call));
    this.#underWay.set(key, reply);
    return reply;
  }

  /** Paces and retries `attempt`, and stops the run if its failure calls for that. */
  send<Value>(attempt: () => Promise<Value>): Promise<Value> {
    return this.pacer.send(attempt, (error) => {
      if (this.stopped) return this.stopped;
      if (!(error instanceof CallError) || error.failure === 'fatal') return this.stop(error);
      this.failure = error;
      const tooMany = ++this.#failures >= TOLERATED.failures && this.#failures > TOLERATED.share * this.#answered;
      return tooMany ? this.stop(error) : error;
    });
  }

  /** Counts what a call used, whether in this sitting or an earlier one. */
  spend(tokens: Tokens): void {
    const { price } = this.connection.choice;
    addTokens(this.tokens, tokens);
    if (price) this.#dearest = Math.max(this.#dearest, costOf(tokens, price));
  }

  #requireBudget(call: Call): void {
    const { maxCalls = Infinity, maxCost } = this.limits;
    const { price } = this.connection.choice;
    if (this.calls + this.#sending >= maxCalls) {
      throw new InputError('capped', `The cap of ${plural(maxCalls, 'call')} was reached.`);
    }
    if (maxCost === undefined || !price) return;
    const each = Math.max(this.#dearest, costOf(guessTokens(call, ''), price));
    if (costOf(this.tokens, price) + (this.#sending + 1) * each > maxCost) {
      throw new InputError('capped', `Another call could pass the cap of $${maxCost}.`);
    }
  }

  async #ask(key: string, call: Call): Promise<string> {
    const { model, journal, choice } = this.connection;
    this.#requireBudget(call);
    this.#sending++;
    const reply = await model.ask(call, this.cancelled).finally(() => this.#sending--);
    const { text, tokens = guessTokens(call, text) } = reply;
    // "c1" may be the start of "c10", so only a reply that shows its own end survives being cut off.
    const whole = !reply.cutOff || jsonIn(text) !== undefined;
    const record = { key, model: choice.name, sample: call.sample, prompt: showPrompt(call) };
    journal.append({ ...record, reply: whole ? text : null, tokens });
    this.calls++;
    for (const caveat of reply.caveats ?? []) this.caveats.add(caveat);
    this.spend(tokens);
    if (!whole) {
      const remedy = `Raise it, for example with --max-tokens ${4 * call.maxTokens}: a model that reasons needs room.`;
      const found = `${choice.name} used up the limit of ${count(call.maxTokens)} tokens before it had answered.`;
      throw new CallError('rejected', 'token-limit', `${found} ${remedy}`);
    }
    this.#answered++;
    this.#underWay.delete(key);
    return text;
  }
}
