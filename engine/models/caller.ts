// Gets each reply from the journal or else from the model, within the user's caps.
import { setMaxListeners } from 'node:events';
import type { ModelChoice, RunLimits, Tokens } from '../core/model-run.js';
import { mention } from '../core/mention.js';
import { InputError } from '../core/problem.js';
import { count, plural } from '../core/words.js';
import type { Journal } from './journal.js';
import { addTokens, CallError, type Completion, costOf, guessTokens, type Model, noTokens } from './model.js';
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

function tokenLimit(model: string, { maxTokens }: Call): CallError {
  const found = `${model} used up the limit of ${count(maxTokens)} tokens before it had answered`;
  const remedy = `Raise it, for example with ${mention('maxTokens', 4 * maxTokens)}: a model that reasons needs room`;
  return new CallError('rejected', 'token-limit', `${found}. ${remedy}.`);
}

export class Caller {
  readonly pacer: Pacer;
  /** This run's. */
  calls = 0;
  /** The latest request that got no answer. */
  failure?: CallError;
  readonly tokens = noTokens();
  readonly caveats: Set<string>;
  readonly #stop = new AbortController();
  readonly #underWay = new Map<string, Promise<Completion>>();
  #answered = 0;
  #failures = 0;
  #sending = 0;
  #dearest = 0;

  constructor(
    private readonly connection: Connection,
    private readonly limits: RunLimits,
    private readonly cancelled: AbortSignal,
  ) {
    this.caveats = new Set(connection.model.caveats);
    setMaxListeners(0, this.#stop.signal);
    this.pacer = new Pacer(limits.concurrency ?? DEFAULT_CONCURRENCY, this.#stop.signal);
  }

  /** Why no more calls are made. */
  get stopped(): Error | undefined {
    return this.#stop.signal.reason as Error | undefined;
  }

  /** Calls that are under way still finish, and are recorded. */
  stop(reason: Error): Error {
    this.#stop.abort(reason);
    return this.stopped as Error;
  }

  reply(call: Call): Completion | Promise<Completion> {
    const { model, journal } = this.connection;
    const key = keyOf(model.identity, call);
    const recorded = journal.get(key);
    if (recorded?.completion) {
      this.#answered++;
      for (const caveat of recorded.caveats ?? []) this.caveats.add(caveat);
      return recorded.completion;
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

  /** Counts what a call used, whether in this run or an earlier one. */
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

  async #ask(key: string, call: Call): Promise<Completion> {
    const { model, journal, choice } = this.connection;
    this.#requireBudget(call);
    this.#sending++;
    const reply = await model.ask(call, this.cancelled).finally(() => this.#sending--);
    const { text, filtered, caveats, tokens = guessTokens(call, text) } = reply;
    // "c1" may be the start of "c10", so only a reply that shows its own end survives being cut off.
    const fault = reply.fault ?? (reply.cutOff && !jsonIn(text) ? tokenLimit(choice.name, call) : undefined);
    const outcome = fault
      ? { reply: null }
      : ({ reply: text, finish: filtered ? 'filtered' : 'stop', caveats } as const);
    journal.append({ key, model: choice.name, sample: call.sample, prompt: showPrompt(call), ...outcome, tokens });
    this.spend(tokens);
    if (!reply.fault) this.calls++;
    if (fault) throw fault;
    for (const caveat of caveats ?? []) this.caveats.add(caveat);
    this.#answered++;
    this.#underWay.delete(key);
    return { text, filtered };
  }
}
