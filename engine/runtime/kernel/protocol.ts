// What a kernel and the editor can ask of each other.
import type { RunEstimate } from '../../core/model-run.js';
import type { CellError, CellEvent } from '../../core/notebook.js';
import type { EditorRequest } from '../../models/providers/editor.js';

/** What only the editor knows or can do. */
export type Question =
  | { type: 'open-file'; name?: string }
  | { type: 'chosen-model'; offer: boolean }
  | { type: 'confirm'; estimate: RunEstimate }
  | { type: 'editor-model'; request: EditorRequest };

export interface KernelSide {
  run: (cell: { run: number; code: string; folder: string }) => Promise<CellError | null>;
  interrupt: (nothing: object) => void;
}

export interface EditorSide {
  event: (event: CellEvent) => void;
  ask: (question: Question) => unknown;
}
