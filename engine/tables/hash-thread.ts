import { statSync } from 'node:fs';
import type { Worker } from 'node:worker_threads';
import { changedWhileRead, fileVersion } from './bytes.js';
import { canUseThreads, startThread } from './start-thread.js';
import type { ReadSettings } from './table.js';
import type { Hashed } from './thread.js';

/** A smaller file is hashed before a thread could start. */
const LEAST_BYTES = 32 * 2 ** 20;

/** Hashes a file on another thread, if that pays. Until its hash is asked for, that does not keep the process alive. */
export function threadHasher(path: string, settings: ReadSettings) {
  const stats = statSync(path);
  if (stats.size <= LEAST_BYTES || !canUseThreads(settings)) return undefined;
  const version = fileVersion(stats);
  let running: Promise<{ worker: Worker; result: Promise<Hashed> }> | undefined;

  const start = () =>
    (running ??= startThread({ hash: path }, settings).then((worker) => {
      const result = new Promise<Hashed>((resolve, reject) => worker.once('message', resolve).once('error', reject));
      result.catch(() => {});
      worker.unref();
      return { worker, result };
    }));

  async function sha256(): Promise<string> {
    const { worker, result } = await start();
    worker.ref();
    const hashed = await result;
    // The thread reads for itself, so it may have seen other bytes than those that were parsed.
    if (hashed.version !== version) throw changedWhileRead(path);
    return hashed.sha256;
  }
  return { start, sha256 };
}
