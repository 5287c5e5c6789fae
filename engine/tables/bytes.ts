import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync, type Stats, statSync } from 'node:fs';
import { basename } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { roomFor } from '../core/jobs.js';
import { InputError } from '../core/problem.js';

/** The content of a file, or of a buffer that stands for one. */
export interface Bytes {
  name: string;
  size: number;
  /** A copy of its own, from `start` up to `end` or the end of the content. */
  slice(start: number, end: number): Buffer<ArrayBuffer>;
  /** All of it. Threads can share a large file's. */
  whole(): Buffer;
  /** Costs nothing more for the part that was already read in order. */
  sha256: () => Promise<string>;
  path?: string;
}

/** Small enough that a piece is still in the processor's cache when it is hashed. */
const STEP = 2 ** 20;

type Fill = (into: Buffer, start: number) => void;

function bytesOf(name: string, size: number, fill: Fill, hashing = true): Bytes {
  const hash = createHash('sha256');
  let hashed = 0;
  const read = (into: Buffer, start: number) => {
    fill(into, start);
    if (!hashing || start > hashed || start + into.length <= hashed) return;
    hash.update(into.subarray(hashed - start));
    hashed = start + into.length;
  };
  const filled = <Piece extends Buffer>(piece: Piece, start: number) => {
    for (let at = 0; at < piece.length; at += STEP) read(piece.subarray(at, at + STEP), start + at);
    return piece;
  };
  const slice = (start: number, end: number) =>
    filled(Buffer.allocUnsafeSlow(start >= 0 && start < end && start < size ? Math.min(end, size) - start : 0), start);
  const whole = () => filled(Buffer.from(roomFor(size)), 0);
  const sha256 = async () => {
    const scratch = Buffer.allocUnsafeSlow(STEP);
    while (hashed < size) {
      read(scratch.subarray(0, size - hashed), hashed);
      // The editor's own thread hashes too, and must not be held up.
      await nextTurn();
    }
    return hash.copy().digest('hex');
  };
  return { name, size, slice, whole, sha256 };
}

export const memoryBytes = (name: string, content: Uint8Array): Bytes =>
  bytesOf(name, content.length, (into, start) => into.set(content.subarray(start, start + into.length)));

/** Differs whenever the file has been written to or replaced. */
export const fileVersion = ({ ino, size, mtimeMs, ctimeMs }: Stats): string => `${ino} ${size} ${mtimeMs} ${ctimeMs}`;

export const changedWhileRead = (path: string) =>
  new InputError('file-changed', `${basename(path)} changed while it was being read. Try again.`);

export function fileBytes(path: string, name = basename(path), hashElsewhere?: Bytes['sha256']): Bytes {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new InputError('no-file', `There is no file ${path}. Check its name and folder.`);
  if (!stats.isFile()) throw new InputError('no-file', `${path} is not a file. Name the file that holds the table.`);
  // No handle stays open, so a kept table never locks its file.
  const fill: Fill = (into, start) => {
    const file = openSync(path, 'r');
    try {
      for (let done = 0, got; done < into.length; done += got) {
        got = readSync(file, into, done, into.length - done, start + done);
        if (got === 0) throw changedWhileRead(path);
      }
    } finally {
      closeSync(file);
    }
  };
  const bytes = bytesOf(name, stats.size, fill, !hashElsewhere);
  return { ...bytes, path, sha256: hashElsewhere ?? bytes.sha256 };
}

/** What a format's library threw, as a message about the file. */
export function damaged(name: string, format: string, error: unknown): Error {
  if (error instanceof InputError || (error instanceof Error && 'syscall' in error)) return error;
  const reason = (error instanceof Error ? error.message : String(error)).slice(0, 200);
  return new InputError('damaged-file', `${name} cannot be read as ${format} (${reason}). Save or copy it again.`);
}
