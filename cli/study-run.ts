import { relative } from 'node:path';
import { createInterface } from 'node:readline';
import type { RunEstimate, RunLimits } from '../engine/core/model-run.js';
import { InputError } from '../engine/core/problem.js';
import { UNFINISHED } from '../engine/core/run-words.js';
import { Session } from '../engine/runtime/session.js';
import { chooseModel, type ModelFlags } from '../engine/runtime/studies/choose.js';
import { runStudy } from '../engine/runtime/studies/run-study.js';
import { deliver, type OutputFlags } from './deliver.js';
import { estimateText, LiveText, summaryText } from './study-text.js';

interface StudyFlags extends ModelFlags, RunLimits, OutputFlags {
  log?: string;
  workspace?: string;
  yes?: boolean;
}

const KEY_ADVICE = 'Put the key in an environment variable, and name that with --key-env.';

function askUser(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise<boolean>((resolve) => {
    terminal.once('close', () => resolve(false));
    terminal.question(question, (answer) => resolve(/^y(es)?$/i.test(answer.trim())));
  }).finally(() => terminal.close());
}

export async function runStudyCommand(
  study: string,
  file: string,
  options: Record<string, unknown>,
  flags: StudyFlags,
) {
  const { concurrency, maxCalls, maxCost, log, workspace } = flags;
  const model = chooseModel(flags);
  const live = new LiveText();
  const cancel = new AbortController();
  const interrupt = () => cancel.abort();

  async function confirm(estimate: RunEstimate): Promise<boolean> {
    live.clear();
    console.error(estimateText(estimate));
    if (!flags.yes && !(process.stdin.isTTY && process.stderr.isTTY)) {
      throw new InputError('declined', 'Nothing was sent. To accept this estimate, add --yes.');
    }
    const accepted = flags.yes || (await askUser('Start? [y/N] '));
    // The first Ctrl+C ends the run tidily, and a second ends the process.
    process.once('SIGINT', interrupt);
    return accepted;
  }

  const request = { study, file, options, folder: process.cwd(), workspace, log, model };
  const outcome = await runStudy(
    new Session(),
    { ...request, limits: { concurrency, maxCalls, maxCost } },
    { confirm, signal: cancel.signal, progress: (progress) => live.show(progress) },
  )
    .catch((error: unknown) => {
      const keyless = error instanceof InputError && error.problem.code === 'bad-key' && !model.key;
      throw keyless ? new InputError('bad-key', `${error.message}\n${KEY_ADVICE}`) : error;
    })
    .finally(() => {
      live.clear();
      process.off('SIGINT', interrupt);
    });

  console.error(summaryText(outcome.run, relative(process.cwd(), outcome.log)));
  await deliver(outcome, flags);
  const { stopped } = outcome;
  if (!stopped) return;
  const message = `${stopped.message}\n${UNFINISHED}`;
  if (stopped.code !== 'capped') throw new InputError(stopped.code, message);
  console.error(message);
}
