import type { Progress } from '../../core/progress.js';
import type { Session } from '../session.js';

/** The second argument of a job, which is the default export of jobs/NAME.ts. Its first is its input. */
export interface JobContext {
  /** Lives as long as the worker, and keeps the tables that it has read. */
  session: Session;
  progress: (progress: Progress) => void;
  /** Aborted on cancel. Only a job that was run with `grace` has time to notice. */
  signal: AbortSignal;
  /** Puts a question to the caller's `answer`, for what only the editor can do or show. */
  ask: (question: unknown) => Promise<unknown>;
}

export type Job = (input: never, context: JobContext) => unknown;
