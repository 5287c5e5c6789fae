import type { InputOf, OperationName, ResultOf } from '../../engine/runtime/operations/index.js';
import type { WorkerCall, WorkerClient } from '../../engine/runtime/worker/client.js';
import type { Services } from '../services.js';

const IDLE_MS = 120_000;

/** Runs quick operations on a thread that ends when it has been idle for a while. */
export class Work {
  readonly #worker: WorkerClient;
  #pending = 0;
  #idle?: NodeJS.Timeout;

  constructor(services: Services) {
    this.#worker = services.worker();
    services.context.subscriptions.push(this);
  }

  async run<Name extends OperationName>(name: Name, input: InputOf<Name>, call?: WorkerCall): Promise<ResultOf<Name>> {
    this.#pending++;
    clearTimeout(this.#idle);
    try {
      return await this.#worker.run(name, input, call);
    } finally {
      if (--this.#pending === 0) this.#idle = setTimeout(() => this.#worker.stop(), IDLE_MS);
    }
  }

  dispose(): void {
    clearTimeout(this.#idle);
    this.#worker.stop();
  }
}
