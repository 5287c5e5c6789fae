import type { WorkerClient } from '../../engine/runtime/worker/client.js';
import type review from '../../engine/runtime/worker/jobs/review.js';
import type { Tasks } from '../../engine/runtime/worker/jobs/review.js';
import type { Services } from '../services.js';

type Input<Task extends keyof Tasks> = Parameters<Tasks[Task]>[0];
type Output<Task extends keyof Tasks> = Promise<Awaited<ReturnType<Tasks[Task]>>>;

const IDLE_MS = 120_000;

/** Runs the tasks of the review job, on a thread that ends when it has been idle for a while. */
export class Work {
  readonly #services: Services;
  readonly #worker: WorkerClient;
  #pending = 0;
  #idle?: NodeJS.Timeout;

  constructor(services: Services) {
    this.#services = services;
    this.#worker = services.worker();
    services.context.subscriptions.push(this);
  }

  async run<Task extends keyof Tasks>(task: Task, input: Input<Task>): Output<Task> {
    this.#pending++;
    clearTimeout(this.#idle);
    try {
      return (await this.#worker.run<typeof review>('review', { task, input })) as Awaited<Output<Task>>;
    } finally {
      if (--this.#pending === 0) this.#idle = setTimeout(() => this.#worker.stop(), IDLE_MS);
    }
  }

  /** For what may take long: on a thread of its own, with progress and Cancel. */
  runInView<Task extends keyof Tasks>(title: string, task: Task, input: Input<Task>) {
    return this.#services.runJob<typeof review>(title, 'review', { task, input }) as Output<Task>;
  }

  dispose(): void {
    clearTimeout(this.#idle);
    this.#worker.stop();
  }
}
