import { readFile, rm, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { lock } from 'proper-lockfile';
import { InputError } from '../core/problem.js';

/** A lock that has not been renewed for so long belongs to nobody. */
const STALE_MS = 20_000;

// The lock's library would end the process on this signal. Node ignores it, so that the write fails and says why.
process.on('SIGXFSZ', () => {});

const signature = (pid: number) => `${pid} ${hostname()}`;

/** A killed run must be resumable at once, not only when its lock has gone stale. */
async function ownerHasDied(ownerFile: string): Promise<boolean> {
  const owner = await readFile(ownerFile, 'utf8').catch(() => '');
  const pid = parseInt(owner);
  if (owner !== signature(pid)) return false;
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** Gives the function that unlocks. */
export async function lockJournal(path: string): Promise<() => Promise<void>> {
  const ownerFile = `${path}.owner`;
  if (await ownerHasDied(ownerFile)) {
    await rm(ownerFile, { force: true });
    await rm(`${path}.lock`, { recursive: true, force: true });
  }
  // A laptop that slept has let its lock go stale. Appending is safe even so, and better than losing the run.
  const release = await lock(path, { realpath: false, stale: STALE_MS, update: 2000, onCompromised: () => {} }).catch(
    (error: NodeJS.ErrnoException) => {
      if (error.code !== 'ELOCKED') throw error;
      throw new InputError('journal-busy', `Another run is using ${path}. Wait for it to end, or stop it.`);
    },
  );
  await rm(ownerFile, { force: true });
  await writeFile(ownerFile, signature(process.pid), { flag: 'wx' });
  return async () => {
    await rm(ownerFile, { force: true });
    await release().catch(() => {});
  };
}
