// What an operation is, and what each call of one is given.
import { resolve } from 'node:path';
import type { Finding } from '../../core/finding.js';
import type { ModelChoice, RunEstimate, RunLimits } from '../../core/model-run.js';
import type { Problem } from '../../core/problem.js';
import type { Progress } from '../../core/progress.js';
import type { AskEditor } from '../../models/providers/editor.js';
import type { Outcome } from '../outcome.js';
import type { Session } from '../session.js';
import type { Content } from '../write.js';

/** What a front end may supply to one call. */
export interface Host {
  /** The folder that relative paths start from. By default, the working directory. */
  folder?: string;
  progress?: (progress: Progress) => void;
  /** Cancels. A study keeps what was answered. */
  signal?: AbortSignal;
  /** For a thread that hears no signal while it computes. */
  cancelled?: () => boolean;
  /** Is shown a study's estimate. Nothing is sent unless it gives true. */
  confirm?: (estimate: RunEstimate) => boolean | Promise<boolean>;
  /** The simulated model sends nothing and costs nothing, so code need not accept its estimate. */
  acceptsSimulated?: boolean;
  /** A program takes predicted rows as values, and not as CSV. */
  takesValues?: boolean;
  askEditor?: AskEditor;
  /** The model for a study that names none, and the limits that the user has set for it. */
  chosenModel?: (offer: boolean) => Promise<{ model: ModelChoice; limits: RunLimits } | null>;
}

/** One call's own context. Calls share nothing but the session, which keeps the tables that they have read. */
export interface Call extends Host {
  session: Session;
  folder: string;
  progress: (progress: Progress) => void;
  cancelled: () => boolean;
  /** The absolute path of every file that the call has read or was derived from. It saves over none of them. */
  read: string[];
  /** Adds to `read`. */
  admit: (path: string) => void;
}

export function newCall(session: Session, host: Host = {}): Call {
  const { folder = '', progress = () => {}, cancelled = () => host.signal?.aborted === true } = host;
  const read: string[] = [];
  return { ...host, session, folder: resolve(folder), progress, cancelled, read, admit: (path) => read.push(path) };
}

/** A path that leads to the file from here, and that messages show as the user gave it where they can. */
export const pathIn = ({ folder }: Call, path: string): string =>
  folder === process.cwd() ? path : resolve(folder, path);

export type Operation = (input: never, call: Call) => unknown;

/** What a command gives. Each front end shows the parts that are there. */
export interface Product extends Partial<Outcome> {
  /** The command line's exit status, if not 0. */
  exit?: number;
  /** A document that was not saved, for standard output. */
  content?: Content;
  /** What a reader should know that no report holds. */
  notes?: Finding[];
  /** Says what was saved, and where. */
  saved?: string;
  /** Why a study's report covers only part of it. */
  stopped?: Problem;
}
