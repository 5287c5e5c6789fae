import type { Tokens } from '../core/model-run.js';
import { InputError } from '../core/problem.js';

export type MediaKind = 'image' | 'audio';

/** A file that goes with a prompt. It is read only while it is being sent. */
export interface Media {
  name: string;
  kind: MediaKind;
  mediaType: string;
  sha256: string;
  read(): Promise<Uint8Array>;
}

export interface Request {
  system?: string;
  prompt: string;
  media?: Media;
  /** A JSON Schema for the reply. Not every server can enforce one, so the prompt must ask for that form too. */
  schema?: Record<string, unknown>;
  temperature: number;
  maxTokens: number;
}

export interface Completion {
  text: string;
  /** A content filter or the model declined, and `text` says what is known of why. It is never read as an answer. */
  filtered?: boolean;
}

export interface Reply extends Completion {
  /** The token limit ended it. */
  cutOff?: boolean;
  /** Why it is no answer, although its tokens may be charged for. */
  fault?: CallError;
  /** Absent if the server does not count them. */
  tokens?: Tokens;
  caveats?: string[];
}

/** Its methods make one attempt each, and reject with a `CallError`. */
export interface Model {
  /** Tells this model's answers from any other's in a journal. */
  identity: string;
  /** What a reader should know of all its answers. */
  caveats?: string[];
  ask(request: Request, signal: AbortSignal): Promise<Reply>;
  /** Throws if the model is known not to take such files. */
  requireMedia(kind: MediaKind): Promise<void>;
  /** Where the server sends the prompts in its turn, if it is known to. */
  passesOnTo?(): Promise<string | undefined>;
  embedder?: { identity: string; embed(texts: string[], signal: AbortSignal): Promise<number[][]> };
}

/** The first three are tried again, `rejected` leaves one request open, and `fatal` stops the run. */
export type Failure = 'busy' | 'loading' | 'transient' | 'rejected' | 'fatal';

export class CallError extends InputError {
  constructor(
    readonly failure: Failure,
    readonly code: string,
    message: string,
    /** How long the server asked us to wait, in milliseconds. */
    readonly delay?: number,
  ) {
    super(code, message);
  }
}

export const cannotTake = (name: string, kind: MediaKind): InputError =>
  new InputError(
    'wrong-kind',
    `${name} cannot take ${kind === 'image' ? 'images' : 'audio'}. Choose a model that can.`,
  );

const LETTERS_PER_TOKEN = 4;
/** Models differ tenfold in what a file costs. This is about a photograph, or half a minute of sound. */
const TOKENS_PER_FILE = 1000;
export const SMALLEST_CONTEXT = 250;

export const guessTokens = ({ system = '', prompt, media }: Request, reply: string): Tokens => ({
  input: Math.ceil((system.length + prompt.length) / LETTERS_PER_TOKEN) + (media ? TOKENS_PER_FILE : 0),
  output: Math.ceil(reply.length / LETTERS_PER_TOKEN),
});

/** Whether a server that counted so few tokens cannot have read the whole of a long text: a word takes at least one. */
export const tooFewTokens = (text: string, tokens: number): boolean =>
  tokens >= SMALLEST_CONTEXT && tokens < 0.8 * text.split(/\s+/).length;

export const noTokens = (): Tokens => ({ input: 0, output: 0 });

export function addTokens(total: Tokens, more: Tokens): Tokens {
  total.input += more.input;
  total.output += more.output;
  return total;
}

export const costOf = (tokens: Tokens, price: Tokens): number =>
  (tokens.input * price.input + tokens.output * price.output) / 1e6;
