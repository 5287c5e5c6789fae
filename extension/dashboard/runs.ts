import type { Preview } from '../../engine/core/messages.js';
import type { Progress } from '../../engine/core/progress.js';
import type { AnalysisRequest, Source } from '../../engine/core/request.js';
import type { WorkerClient } from '../../engine/runtime/worker/client.js';

/** Ending the worker loses the table that it has read, so a run that is overtaken gets this long to stop by itself. */
const OVERTAKEN_MS = 1500;

/** A dashboard's work, of which only the newest counts. */
export class Runs {
  readonly #worker: WorkerClient;
  #overtaken = new AbortController();

  constructor(worker: WorkerClient) {
    this.#worker = worker;
  }

  /** Drops what was asked for before. The signal is aborted when this run is dropped in its turn. */
  begin(): AbortSignal {
    this.#overtaken.abort();
    return (this.#overtaken = new AbortController()).signal;
  }

  preview(source: Source, progress: (progress: Progress) => void): Promise<Preview> {
    return this.#worker.run('preview', source, this.#settings(progress));
  }

  analyse(request: AnalysisRequest, progress?: (progress: Progress) => void) {
    return this.#worker.run('analyse', request, this.#settings(progress));
  }

  /** Stops the work now. */
  stop(): void {
    this.begin();
    this.#worker.stop();
  }

  #settings(progress?: (progress: Progress) => void) {
    const { signal } = this.#overtaken;
    return {
      signal,
      grace: OVERTAKEN_MS,
      progress: (step: Progress) => signal.aborted || progress?.(step),
    };
  }
}
