import type { Worker } from 'node:worker_threads';
import type { ReadSettings } from './table.js';
import type { Task } from './thread.js';

export const canUseThreads = ({ threads, threadScript }: ReadSettings): boolean =>
  threads > 1 && threadScript !== undefined;

export async function startThread(task: Task, { threadScript }: ReadSettings): Promise<Worker> {
  const { Worker } = await import('node:worker_threads');
  // The caller's own flags, such as --input-type, may not suit a worker.
  return new Worker(threadScript!, { workerData: task, execArgv: [] });
}
