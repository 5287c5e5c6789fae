import type { Exchange, Highlight, ModelChoice, RunEstimate, RunLimits, RunProgress } from '../../core/model-run.js';
import type { Problem } from '../../core/problem.js';
import type { Progress } from '../../core/progress.js';
import type { Source } from '../../core/request.js';
import type { AskEditor } from '../../models/providers/editor.js';
import type { Outcome } from '../outcome.js';

export type {
  ChatReply,
  ChatRequest,
  EditorReply,
  EditorRequest,
  HttpReply,
  HttpRequest,
} from '../../models/providers/editor.js';

export interface StudyRequest {
  /** Its kind, such as "evaluate". */
  study: string;
  /** A study file, or just a table for its option `data`. */
  file?: string;
  /** Stands for the option `data`. */
  source?: Source;
  /** The user's own. They override the file's, and may name files anywhere. */
  options?: Record<string, unknown>;
  /** Where the paths of this request start. Those in a study file start from that file. */
  folder: string;
  /** What a study file may read. Unless given, the repository around it. */
  workspace?: string;
  /** Where the log goes. Unless given, beside the study file or table, named after it and the model. */
  log?: string;
  model: ModelChoice;
  limits?: RunLimits;
}

export interface StudySettings {
  /** Nothing is sent unless it gives true. It is not called when every answer is already recorded. */
  confirm: (estimate: RunEstimate) => boolean | Promise<boolean>;
  progress?: (progress: Progress) => void;
  /** Cancels. What was answered is kept, and reported. */
  signal?: AbortSignal;
  onExchange?: (exchange: Exchange) => void;
  askEditor?: AskEditor;
}

export interface StudyOutcome extends Outcome {
  /** The absolute path of the log. */
  log: string;
  run: RunProgress;
  highlights: Highlight[];
  /** Why the report covers only part of the study. Its code is `capped` or `cancelled` if the user wanted that. */
  stopped?: Problem;
}
