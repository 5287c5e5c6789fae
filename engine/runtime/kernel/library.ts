import { inJavaScript } from '../../core/mention.js';
import type { ModelChoice, RunEstimate, RunLimits } from '../../core/model-run.js';
import { type CellEvent, type Output, SCREEN_TYPE } from '../../core/notebook.js';
import type { Progress } from '../../core/progress.js';
import type { Source } from '../../core/request.js';
import type { EditorReply, EditorRequest } from '../../models/providers/editor.js';
import { Calls, type HostSettings } from '../api/calls.js';
import { createFairset } from '../api/create.js';
import { Interrupted } from './evaluate.js';
import type { Question } from './protocol.js';

/** Work that ends sooner shows no progress, and what is shown changes no more often. */
const QUIET_MS = 300;

/** The `fairset` of a cell: the package's API, with progress drawn in the cell and the editor within reach. */
export class CellLibrary {
  readonly calls = new Calls(inJavaScript, (work) => this.#inCell(work));
  readonly fairset = {
    ...createFairset(this.calls),
    openFile: (name?: string) => this.#ask({ type: 'open-file', name }) as Promise<Source>,
  };
  readonly #send: (event: CellEvent) => void;
  readonly #ask: (question: Question) => Promise<unknown>;
  #cancelling = new AbortController();
  #statuses = 0;

  constructor(send: (event: CellEvent) => void, ask: (question: Question) => Promise<unknown>) {
    [this.#send, this.#ask] = [send, ask];
  }

  /** Cancels the work under way, and all that is asked for until the next cell begins. */
  cancel(): void {
    this.#cancelling.abort();
  }

  beginCell(): void {
    if (this.#cancelling.signal.aborted) this.#cancelling = new AbortController();
  }

  async #inCell<Value>(work: (settings: HostSettings) => Promise<Value>): Promise<Value> {
    const { signal } = this.#cancelling;
    if (signal.aborted) throw new Interrupted();
    const id = ++this.#statuses;
    let shownAt = performance.now();
    const show = (output?: Output) => signal.aborted || this.#send({ type: 'status', id, output });
    const progress = (data: Progress) => {
      if (performance.now() - shownAt < QUIET_MS) return;
      shownAt = performance.now();
      show({ [SCREEN_TYPE]: { screen: 'progress', data } });
    };
    const confirm = async (estimate: RunEstimate) => {
      show({ [SCREEN_TYPE]: { screen: 'model-run', data: { estimate } } });
      return (await this.#ask({ type: 'confirm', estimate })) === true && !signal.aborted;
    };
    const chosenModel = (offer: boolean) =>
      this.#ask({ type: 'chosen-model', offer }) as Promise<{ model: ModelChoice; limits: RunLimits } | null>;
    const askEditor = (request: EditorRequest) => this.#ask({ type: 'editor-model', request }) as Promise<EditorReply>;
    try {
      return await work({ progress, signal, confirm, chosenModel, askEditor });
    } finally {
      show();
    }
  }
}
