// The one runner: every study's tasks go through it.
import { setImmediate as breathe } from 'node:timers/promises';
import type { Exchange, ProgressCell } from '../core/model-run.js';
import type { Caller } from './caller.js';
import { CallError } from './model.js';
import { type LogRow, perform, type Replier, type Sampling, showPrompt, type Task } from './task.js';

/** Recorded and simulated replies come at once, so the runner must pause by itself to hear of a cancel. */
const BREATH_MS = 25;

export class Runner {
  readonly #cells = new Map<string, ProgressCell>();
  readonly #rows = new Map<Task, LogRow[]>();
  #open = 0;
  #refused = 0;

  constructor(
    private readonly blocks: Task[][],
    private readonly sampling: Sampling,
    /** Without one, the model is simulated. */
    private readonly caller?: Caller,
    private readonly onExchange?: (exchange: Exchange) => void,
  ) {
    for (const task of blocks.flat()) this.#cellOf(task).total++;
  }

  get counts() {
    const cells = [...this.#cells.values()].map((cell) => ({ ...cell }));
    const sum = (field: 'done' | 'total' | 'invalid') => cells.reduce((total, cell) => total + cell[field], 0);
    return {
      cells,
      done: sum('done'),
      total: sum('total'),
      invalid: sum('invalid'),
      refused: this.#refused,
      open: this.#open,
    };
  }

  /** The rows of the blocks that are complete, in the plan's order whatever the order of the replies. */
  get rows(): LogRow[] {
    const complete = this.blocks.filter((block) => block.every((task) => this.#rows.has(task)));
    return complete.flat().flatMap((task) => this.#rows.get(task) ?? []);
  }

  /** After a stop it still goes through the plan, to gather what the journal holds. */
  async run(cancelled: AbortSignal): Promise<void> {
    const { caller } = this;
    const replier: Replier = (call, simulate) => (caller ? caller.reply(call) : { text: simulate() });
    const underWay = new Set<Promise<void>>();
    const faults: unknown[] = [];
    let breathed = performance.now();
    for (const [order, task] of this.blocks.flat().entries()) {
      if (faults.length > 0 || (cancelled.aborted && !caller)) break;
      const running = this.#perform(task, order, replier)
        .catch((error: Error) => {
          if (error === caller?.stopped) return;
          if (error instanceof CallError) this.#open++;
          else faults.push(error, caller?.stop(error));
        })
        .finally(() => underWay.delete(running));
      underWay.add(running);
      await (caller ? caller.pacer.hasRoom() : running);
      if (performance.now() - breathed < BREATH_MS) continue;
      await breathe();
      breathed = performance.now();
    }
    await Promise.all(underWay);
    if (faults.length > 0) throw faults[0];
  }

  async #perform(task: Task, order: number, replier: Replier): Promise<void> {
    const { rows, right, failure, turns } = await perform(task, this.sampling, replier);
    this.#rows.set(task, rows);
    const cell = this.#cellOf(task);
    cell.done++;
    if (failure) cell.invalid++;
    if (failure === 'refused') this.#refused++;
    if (right !== undefined) cell.right = (cell.right ?? 0) + Number(right);
    if (!this.onExchange) return;
    for (const { call, reply, answer } of turns) {
      const parsed = answer === undefined ? null : typeof answer === 'string' ? answer : JSON.stringify(answer);
      this.onExchange({ order, name: task.name, cell: task.cell, prompt: showPrompt(call), reply, parsed, right });
    }
  }

  #cellOf({ cell }: Task): ProgressCell {
    const key = cell.join('\0');
    if (!this.#cells.has(key)) this.#cells.set(key, { cell, done: 0, total: 0, invalid: 0 });
    return this.#cells.get(key) as ProgressCell;
  }
}
