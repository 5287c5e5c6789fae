// What a study gives the runner.
import { createHash } from 'node:crypto';
import type { Completion, Request } from './model.js';
import { soundsLikeRefusal } from './reply.js';

export interface Query<Answer> extends Pick<Request, 'system' | 'prompt' | 'media' | 'schema'> {
  /** Says which draw this is, such as the item and the repeat. Queries share a call only if this is equal too. */
  sample: string;
  /** Undefined for a reply that is a refusal or cannot be read. */
  parse: (reply: string) => Answer | undefined;
  /** Asks once more after an invalid reply, unless a filter gave it. */
  retryInvalid?: boolean;
  /** The simulated model's reply: seeded, and in the form of a real one. It also stands in while a run is estimated. */
  simulate: () => string;
}

export interface Asked<Answer> {
  answer?: Answer;
  /** Why there is none. */
  status?: 'refused' | 'invalid';
  /** One for each attempt. */
  replies: string[];
}

/** If the server gives no reply at all it throws, which a task must let pass. */
export type Ask = <Answer>(query: Query<Answer>) => Promise<Asked<Answer>>;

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

/** Gives a call's reply. `simulate` makes one up. */
export type Replier = (call: Call, simulate: () => string) => Completion | Promise<Completion>;

export const digest = (...parts: unknown[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);

/** Journals store it, so what goes into it must stay as it is. */
export const keyOf = (identity: string, call: Call): string =>
  digest(
    ...[identity, call.system, call.prompt, call.media?.sha256, call.schema],
    ...[call.temperature, call.maxTokens, call.sample, call.attempt],
  );

/** Runs a task, and gives its result with each of its calls. */
export async function perform(task: Task, sampling: Sampling, replier: Replier) {
  const turns: { call: Call; reply: string; answer: unknown }[] = [];
  let failure: Asked<unknown>['status'];
  const ask: Ask = async ({ system, prompt, media, schema, sample, parse, simulate, retryInvalid }) => {
    const replies: string[] = [];
    for (let attempt = 1; ; attempt++) {
      const call = { system, prompt, media, schema, sample, attempt, ...sampling };
      const { text, filtered } = await replier(call, simulate);
      const answer = filtered ? undefined : parse(text);
      turns.push({ call, reply: text, answer });
      replies.push(text);
      if (answer !== undefined) return { answer, replies };
      if (retryInvalid && attempt === 1 && !filtered) continue;
      failure = filtered || soundsLikeRefusal(text) ? 'refused' : 'invalid';
      return { status: failure, replies };
    }
  };
  return { ...(await task.run(ask)), failure, turns };
}

export const showPrompt = ({ system, prompt, media }: Request): string =>
  [system, media && `[${media.kind}: ${media.name}]`, prompt].filter(Boolean).join('\n\n');
