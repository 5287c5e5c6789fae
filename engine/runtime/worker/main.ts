// The worker thread: it runs one job at a time.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { FromWorker, ToWorker } from '../../core/messages.js';
import { toProblem } from '../../core/problem.js';
import type { Progress } from '../../core/progress.js';
import { Replies } from '../../core/replies.js';
import { Session } from '../session.js';
import type { Job } from './job.js';

const port = parentPort as MessagePort;
const send = (message: FromWorker) => port.postMessage(message);
const session = new Session();
const replies = new Replies<unknown>();
let current = new AbortController();

function progress(step: Progress): void {
  // A file is read to its end, since the next job will want it too.
  if (Atomics.load(workerData as Int32Array, 0) === 1 && !step.stage.startsWith('Reading '))
    throw new Error('Interrupted.');
  send({ type: 'progress', progress: step });
}

async function run(name: string, input: unknown): Promise<void> {
  const { signal } = (current = new AbortController());
  try {
    const { default: job } = (await import(`./jobs/${name}.ts`)) as { default: Job };
    const value = await job(input as never, {
      session,
      signal,
      progress,
      ask: (question) => replies.ask((id) => send({ type: 'ask', id, question })),
    });
    send({ type: 'done', value });
  } catch (error) {
    send({ type: 'failed', problem: toProblem(error), stack: (error as Error).stack });
  }
}

port.on('message', (message: ToWorker) => {
  if (message.type === 'run') void run(message.job, message.input);
  else if (message.type === 'cancel') current.abort();
  else replies.settle(message.id, message.value, message.problem);
});
