// What a worker and its client can ask of each other. `id` names one call.
import type { RunEstimate } from '../../core/model-run.js';
import type { Progress } from '../../core/progress.js';
import type { EditorReply, EditorRequest } from '../../models/providers/editor.js';
import type { OperationName } from '../operations/index.js';

export interface WorkerSide {
  perform: (call: {
    id: number;
    name: OperationName;
    input: unknown;
    folder?: string;
    keep?: string[];
    /** Shared, since a thread reads no message while it computes. It becomes 1 when the call is cancelled. */
    stop: Int32Array;
  }) => unknown;
  cancel: (call: { id: number }) => void;
}

export interface ClientSide {
  progress: (step: { id: number; progress: Progress }) => void;
  confirm: (question: { id: number; estimate: RunEstimate }) => boolean | Promise<boolean>;
  askEditor: (question: { id: number; request: EditorRequest }) => Promise<EditorReply>;
}
