import type { Tokens } from '../core/model-run.js';
import { addTokens, guessTokens, type MediaKind, noTokens } from './model.js';
import type { Journal } from './journal.js';
import { keyOf, type LogRow, perform, type Replier, type Sampling, showPrompt, type Task } from './task.js';

/**
 * Runs every task with no model, to count what a real run will ask. Recorded replies are used and simulated ones
 * stand in for the rest, so a chain is followed to its end.
 */
export async function dryRun(blocks: Task[][], sampling: Sampling, identity: string, journal?: Journal) {
  const counts = { answers: 0, shared: 0, recorded: 0, calls: 0 };
  const tokens = noTokens();
  /** What each recorded request used. */
  const spent: Tokens[] = [];
  const media = new Set<MediaKind>();
  const seen = new Set<string>();
  const replier: Replier = (call, simulate) => {
    const key = keyOf(identity, call);
    const recorded = journal?.get(key);
    const reply = recorded?.completion ?? { text: simulate() };
    counts.answers++;
    if (seen.has(key)) counts.shared++;
    else {
      seen.add(key);
      if (recorded) spent.push(recorded.tokens);
      if (recorded?.completion) counts.recorded++;
      else {
        counts.calls++;
        addTokens(tokens, guessTokens(call, reply.text));
        if (call.media) media.add(call.media.kind);
      }
    }
    return reply;
  };
  // The fullest of the first prompts: it shows a set, or what a chain has gathered.
  let example = '';
  const rows: LogRow[] = [];
  for (const [index, task] of blocks.flat().entries()) {
    const done = await perform(task, sampling, replier);
    rows.push(...done.rows);
    if (index >= 3) continue;
    for (const { call } of done.turns) if (showPrompt(call).length > example.length) example = showPrompt(call);
  }
  return { ...counts, tokens, spent, media, example, rows };
}

export type DryRun = Awaited<ReturnType<typeof dryRun>>;
