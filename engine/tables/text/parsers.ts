import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import { canUseThreads, startThread } from '../start-thread.js';
import type { ReadSettings } from '../table.js';
import { parseBlock, type ParsedBlock, type Plan } from './parse-block.js';
import type { Block } from './stream.js';

/** A thread takes about as long to start and warm up as this much text takes to parse. */
const BYTES_PER_THREAD = 6 * 2 ** 20;
/** More would wait on the one thread that reads, hashes and joins. */
const MOST_THREADS = 8;
const BLOCKS_PER_THREAD = 8;
const MOST_WAITING = 256;

interface Job {
  fraction: number;
  parsed?: ParsedBlock;
}

interface Helper {
  worker: Worker;
  jobs: Job[];
}

/** Parses the blocks on all threads, this one included, and gives the results in the file's order. */
export async function* parseBlocks(blocks: AsyncIterable<Block>, plan: Plan, size: number, settings: ReadSettings) {
  const helpers: Helper[] = [];
  const waiting: Job[] = [];
  let failure: Error | undefined;
  let wake = () => {};

  const threads = Math.min(settings.threads, MOST_THREADS, size / BYTES_PER_THREAD);
  while (canUseThreads(settings) && helpers.length + 2 <= threads) {
    const helper: Helper = { worker: await startThread({ parse: plan }, settings), jobs: [] };
    helper.worker.on('message', (parsed: ParsedBlock) => {
      helper.jobs.shift()!.parsed = parsed;
      wake();
    });
    helper.worker.on('error', (error) => {
      failure = error;
      wake();
    });
    helpers.push(helper);
  }

  async function* finished(leave: number) {
    while (waiting[0]?.parsed || waiting.length > leave) {
      if (failure) throw failure;
      if (waiting[0].parsed) yield waiting.shift() as Required<Job>;
      else await new Promise<void>((resolve) => (wake = resolve));
    }
  }

  try {
    for await (const { bytes, fraction } of blocks) {
      const job: Job = { fraction };
      waiting.push(job);
      const free = helpers.find(({ jobs }) => jobs.length < BLOCKS_PER_THREAD);
      if (free) {
        free.jobs.push(job);
        free.worker.postMessage(bytes);
      } else {
        job.parsed = parseBlock(bytes, plan);
        await nextTurn();
      }
      yield* finished(MOST_WAITING);
    }
    yield* finished(0);
  } finally {
    for (const { worker } of helpers) void worker.terminate();
  }
}
