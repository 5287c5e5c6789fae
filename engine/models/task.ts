// What a study gives the runner.
import { createHash } from 'node:crypto';
import type { Request } from './model.js';

export interface Question<Answer> extends Pick<Request, 'system' | 'prompt' | 'media' | 'schema'> {
  /** Says which draw this is, such as the item and the repeat. Questions share a call only if this is equal too. */
  sample: string;
  /** Undefined for a reply that is a refusal or cannot be read. */
  parse: (reply: string) => Answer | undefined;
  /** Asks once more after an invalid reply. */
  retryInvalid?: boolean;
  /** The simulated model's reply: seeded, and in the form of a real one. It also stands in while a run is estimated. */
  simulate: () => string;
}

/** Gives undefined for an invalid answer. If there is no answer at all it throws, which a task must let pass. */
export type Ask = <Answer>(question: Question<Answer>) => Promise<Answer | undefined>;

export type LogRow = (string | number | null | undefined)[];

/** One decision, or one chain of them. It is run twice, first for the estimate, so it must keep no state. */
export interface Task {
  /** What the browser of decisions calls it. */
  name: string;
  /** Where progress counts it, such as its arm and its group. */
  cell: [string, string];
  run(ask: Ask): Promise<{ rows: LogRow[]; right?: boolean }>;
}

export type Sampling = Pick<Request, 'temperature' | 'maxTokens'>;

/** A request, and which draw of it. */
export interface Call extends Request {
  sample: string;
  attempt: number;
}

/** Gives the text of a call's reply. `simulate` makes one up. */
export type Replier = (call: Call, simulate: () => string) => string | Promise<string>;

export const digest = (...parts: unknown[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);

/** Journals store it, so what goes into it must stay as it is. */
export const keyOf = (identity: string, call: Call): string =>
  digest(
    ...[identity, call.system, call.prompt, call.media?.sha256, call.schema],
    ...[call.temperature, call.maxTokens, call.sample, call.attempt],
  );

interface Heard {
  call: Call;
  reply: string;
  answer: unknown;
}

/** Runs a task, and gives its result with every reply that it heard. */
export async function perform(task: Task, sampling: Sampling, replier: Replier) {
  const heard: Heard[] = [];
  let invalid = false;
  const ask: Ask = async ({ system, prompt, media, schema, sample, parse, simulate, retryInvalid }) => {
    for (let attempt = 1; attempt <= (retryInvalid ? 2 : 1); attempt++) {
      const call = { system, prompt, media, schema, sample, attempt, ...sampling };
      const reply = await replier(call, simulate);
      const answer = parse(reply);
      heard.push({ call, reply, answer });
      if (answer !== undefined) return answer;
    }
    invalid = true;
    return undefined;
  };
  const { rows, right } = await task.run(ask);
  return { rows, right, invalid, heard };
}

export const showPrompt = ({ system, prompt, media }: Request): string =>
  [system, media && `[${media.kind}: ${media.name}]`, prompt].filter(Boolean).join('\n\n');
