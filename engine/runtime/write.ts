// The one writer of every file that Fairset saves.
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { open, realpath, rename, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { InputError } from '../core/problem.js';
import { filesOf, isPartName, rootOf } from '../tables/parts.js';
import { isWithin, realPath } from './project.js';

type Chunk = string | Uint8Array;
export type Content = Chunk | Iterable<Chunk> | AsyncIterable<Chunk>;

const ENDINGS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const REASONS: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'your disk quota is used up',
  EFBIG: 'it is larger than this system lets a file be',
  EACCES: 'you may not write there',
  EPERM: 'you may not write there',
  EROFS: 'the disk is read-only',
};

/** Why a write failed, in plain words. */
export const writeFault = ({ code = '', message }: NodeJS.ErrnoException): string => REASONS[code] ?? message;

const find = (path: string) => stat(path, { bigint: true }).catch(() => undefined);

/** A table that is saved into a folder of parts would be read as more rows of it. */
async function refuseNewPart(path: string, inputs: readonly string[]): Promise<void> {
  const target = join(realPath(resolve(dirname(path))), basename(path));
  for (const input of inputs) {
    if (!(await find(input))?.isDirectory() || !isWithin(realPath(input), target)) continue;
    if (!isPartName(relative(realPath(input), target).replaceAll(sep, '/'))) continue;
    const found = `${path} would become a part of the input ${basename(input)}, so it was not saved`;
    throw new InputError('overwrites-input', `${found}. Choose another folder.`);
  }
}

/** Refuses a path that cannot be written, or that is one of `inputs` under any name. */
export async function checkTarget(path: string, inputs: readonly string[]): Promise<void> {
  if (!(await find(dirname(path)))?.isDirectory()) {
    throw new InputError('no-folder', `Cannot save ${path}: there is no folder ${dirname(path)}. Create it first.`);
  }
  const target = await find(path);
  if (!target) return refuseNewPart(path, inputs);
  if (!target.isFile()) {
    throw new InputError('not-a-file', `Cannot save ${path}: it is not a file. Choose another name.`);
  }
  // An input may be a folder or a pattern. Only one that holds the target is listed.
  const mayHold = (input: string) => isWithin(realPath(rootOf(input)), realPath(resolve(path)));
  const parts = await Promise.all(inputs.filter(mayHold).map(filesOf));
  for (const input of await Promise.all([...inputs, ...parts.flat()].map(find))) {
    if (input?.ino === target.ino && input.dev === target.dev) {
      throw new InputError('overwrites-input', `${path} is an input, so it was not overwritten. Choose another name.`);
    }
  }
}

const drafts = new Set<string>();

/** A signal that nothing else answers ends the process, which must not leave half-written drafts behind. */
function onSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) > 1) return;
  for (const draft of drafts) discard(draft);
  process.kill(process.pid, signal);
}

function newDraft(folder: string): string {
  if (drafts.size === 0) for (const signal of ENDINGS) process.prependListener(signal, onSignal);
  const draft = join(folder, `.fairset-${randomUUID()}.tmp`);
  drafts.add(draft);
  return draft;
}

function discard(draft: string): void {
  drafts.delete(draft);
  if (drafts.size === 0) for (const signal of ENDINGS) process.off(signal, onSignal);
  rmSync(draft, { force: true });
}

/**
 * Saves the whole of `content` or changes nothing, and never over one of `inputs`. Chunks are written as they come,
 * to a draft that takes the file's place at the end. `inputs` is read again then, so it may grow meanwhile.
 */
export async function writeWhole(path: string, content: Content, inputs: readonly string[]): Promise<void> {
  await checkTarget(path, inputs);
  const target = await realpath(path).catch(() => path);
  const earlier = await stat(target).catch(() => undefined);
  const draft = newDraft(dirname(target));
  try {
    const file = await open(draft, 'wx', earlier?.mode);
    try {
      // Unlike `write`, this goes on after a short write, and so meets its cause.
      await writeFile(file, content);
      // Some disks have no owners or modes, and only root may give a file away.
      if (earlier) await Promise.allSettled([file.chown(earlier.uid, earlier.gid), file.chmod(earlier.mode)]);
      await file.sync();
    } finally {
      await file.close();
    }
    await checkTarget(path, inputs);
    await rename(draft, target);
  } catch (error) {
    const fault = error as NodeJS.ErrnoException;
    if (fault.path === undefined ? !/write|fsync|close/.test(fault.syscall ?? '') : fault.path !== draft) throw error;
    const kept = earlier ? 'The earlier file is unchanged.' : 'Nothing was saved.';
    throw new InputError('not-saved', `Cannot save ${path}: ${writeFault(fault)}. ${kept}`);
  } finally {
    discard(draft);
  }
}
