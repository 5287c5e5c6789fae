// The entry point of a thread that helps with a job.
import { workerData } from 'node:worker_threads';
import type { Job } from '../core/jobs.js';
import type { Assignment } from './threads.js';

const JOBS: Record<string, () => Promise<Job<never, unknown>>> = {
  redraw: async () => (await import('../analyses/shared/repeats.js')).redrawJob,
  label: async () => (await import('../conformal/sets/pieces.js')).labelJob,
  count: async () => (await import('../conformal/sets/pieces.js')).countJob,
  tune: async () => (await import('../conformal/sets/tune.js')).tuneJob,
  localize: async () => (await import('../conformal/methods/localized.js')).localizeJob,
};

const { job, input, pieces, next, port } = workerData as Assignment;
const work = (await JOBS[job]()).start(input as never);
for (let piece; (piece = Atomics.add(next, 0, 1)) < pieces;) port.postMessage([piece, work(piece)]);
