// Asks what a plan is missing, and shows how that is going.
import type { Plan } from '../../analyses/study.js';
import { marked } from '../../core/mention.js';
import type { ModelChoice, RunProgress } from '../../core/model-run.js';
import { cancellation, type Problem, toProblem } from '../../core/problem.js';
import { plural } from '../../core/words.js';
import type { Caller } from '../../models/caller.js';
import { costOf, noTokens } from '../../models/model.js';
import { Runner } from '../../models/runner.js';
import type { LogRow, Sampling } from '../../models/task.js';
import type { StudySettings } from './request.js';

const TICK_MS = 200;
/** The rate is that of the last half minute, since a server's pace changes. */
const RATE_TICKS = 150;

export interface Answered {
  rows: LogRow[];
  run: RunProgress;
  stopped?: Problem;
}

interface Setup {
  plan: Plan;
  sampling: Sampling;
  model: ModelChoice;
  expectedCalls: number;
  caller?: Caller;
}

/** Calls `show` now, and five times a second until `work` is done. */
export function whileShowing<Value>(show: () => void, work: () => Promise<Value>): Promise<Value> {
  show();
  const ticker = setInterval(() => show(), TICK_MS);
  return work().finally(() => clearInterval(ticker));
}

function whyIncomplete({ done, total, open }: RunProgress, caller?: Caller): Problem | undefined {
  if (done === total) return undefined;
  if (caller?.stopped) return marked(toProblem(caller.stopped));
  if (!caller?.failure) return cancellation().problem;
  return { code: caller.failure.code, message: `${plural(open, 'decision')} got no answer. ${caller.failure.marked}` };
}

export async function askAll(setup: Setup, settings: StudySettings & { signal: AbortSignal }): Promise<Answered> {
  const { plan, sampling, model, expectedCalls, caller } = setup;
  const runner = new Runner(plan.blocks, sampling, caller, settings.onExchange);
  const marks = [{ time: performance.now(), calls: 0 }];

  function show(going = true): RunProgress {
    const now = { time: performance.now(), calls: caller?.calls ?? 0 };
    if (marks.push(now) > RATE_TICKS) marks.shift();
    const callsPerSecond = (1000 * (now.calls - marks[0].calls)) / Math.max(1, now.time - marks[0].time);
    const tokens = { ...(caller?.tokens ?? noTokens()) };
    const waiting = going ? caller?.pacer.waiting : undefined;
    const notice = waiting && caller?.pacer.notice;
    const isMoving = going && !waiting && callsPerSecond > 0;
    const run: RunProgress = {
      ...runner.counts,
      ...{ model: model.name, simulated: !caller, axes: plan.axes, calls: now.calls, tokens, callsPerSecond, waiting },
      cost: caller && model.price && costOf(tokens, model.price),
      secondsLeft: isMoving ? Math.max(0, expectedCalls - now.calls) / callsPerSecond : undefined,
      caveats: [...(caller?.caveats ?? [])].sort(),
      concurrency: caller?.pacer.concurrency ?? 1,
      maxTokens: sampling.maxTokens,
    };
    settings.progress?.({ stage: waiting ?? `Asking ${model.name}`, fraction: run.done / run.total, run, notice });
    return run;
  }

  await whileShowing(show, () => runner.run(settings.signal));
  const run = show(false);
  return { rows: runner.rows, run, stopped: whyIncomplete(run, caller) };
}
