// The files that a path stands for: itself, or the parts in a folder, or those that a pattern matches.
import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { InputError } from '../core/problem.js';
import { listOf } from '../core/words.js';
import { fileBytes, fileVersion } from './bytes.js';
import { inNaturalOrder } from './names.js';

export interface Part {
  path: string;
  /** Its path from the folder, with forward slashes. */
  name: string;
}

const PATTERN = /[*?[{]/;
/** Such as _SUCCESS and .part-0.crc. */
const HIDDEN = /(^|\/)(\.|_[^/=]*(\/|$))/;
/** Hive and Hadoop give their parts no ending. */
const TABLE_ENDING =
  /(?:\.(csv|tsv|json|jsonl|ndjson|parquet|parq|pq|arrows?|feather|ipc|xlsx|ods|npy|npz)|(?:^|\/)(?:part-)?[\d_r-]+)(?:\.gz)?$/i;
const OWN_FILE = /(\.fairset|^fairset\.policy)\.json$/;

/** What exists of a path: the file or folder itself, or the folder in which a pattern starts. */
export function rootOf(path: string): string {
  let root = path;
  while (PATTERN.test(root) && !existsSync(root)) root = dirname(root);
  return root;
}

function refuseMixed(path: string, names: string[]): void {
  const endings = [...new Set(names.map((name) => TABLE_ENDING.exec(name)![1]?.toLowerCase() ?? ''))];
  if (endings.length < 2) return;
  const found = `${path} holds files of several kinds (${listOf(endings.map((ending) => `.${ending}`))})`;
  throw new InputError(
    'mixed-parts',
    `${found}. Name its parts with a pattern in quotes, such as "${join(path, '**', `*.${endings[0]}`)}".`,
  );
}

/** Whether a file at this path within a folder counts as one of its parts. */
export const isPartName = (name: string): boolean =>
  !HIDDEN.test(name) && !OWN_FILE.test(name) && TABLE_ENDING.test(name);

/** In the order in which they are read, or undefined if the path is one file or is missing. */
export async function partsOf(path: string): Promise<Part[] | undefined> {
  const root = rootOf(path);
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) return undefined;
  if (existsSync(join(root, '_delta_log'))) {
    const found = `${root} is a Delta table, whose folder also holds rows that were replaced or deleted`;
    throw new InputError('unknown-format', `${found}. Save it as plain Parquet.`);
  }
  if (existsSync(join(root, '_temporary'))) {
    throw new InputError('unfinished-parts', `${root} holds _temporary, so the job that writes it has not finished.`);
  }
  const { glob } = await import('tinyglobby');
  const pattern = relative(root, path).replaceAll(sep, '/');
  const found = await glob(pattern || '**', { cwd: root, expandDirectories: false });
  const names = found.filter(pattern ? (name) => !HIDDEN.test(name) && !OWN_FILE.test(name) : isPartName);
  if (names.length === 0) throw new InputError('no-file', `There is no table in ${path}. Check its name and folder.`);
  if (!pattern) refuseMixed(path, names);

  const parts = inNaturalOrder(names).map((name) => ({ name, path: resolve(root, name) }));
  const inside = join(await realpath(root), sep);
  for (const part of parts) {
    // Whoever may read the folder is not thereby allowed whatever its links lead to.
    if ((await realpath(part.path)).startsWith(inside)) continue;
    throw new InputError('outside-part', `${part.name} in ${basename(root)} is a link out of that folder. Copy it in.`);
  }
  return parts;
}

/** The hash of what `sha256sum` prints for the parts, so that their names, and with them the partitions, count too. */
export async function hashParts(parts: Part[], hashOf: (index: number) => Promise<string>): Promise<string> {
  const hash = createHash('sha256');
  for (const [index, { name }] of parts.entries()) hash.update(`${await hashOf(index)}  ${name}\n`);
  return hash.digest('hex');
}

export async function hashInput(path: string): Promise<string> {
  const parts = await partsOf(path);
  return parts ? hashParts(parts, (index) => fileBytes(parts[index].path).sha256()) : fileBytes(path).sha256();
}

/** The input's files, or none if it cannot be read. */
export async function filesOf(path: string): Promise<string[]> {
  const parts = await partsOf(path).catch(() => []);
  return parts?.map((part) => part.path) ?? (existsSync(path) ? [path] : []);
}

/** Differs whenever any of the input's files has changed, come or gone. It is "" if there are none. */
export const inputVersion = async (path: string): Promise<string> =>
  (await filesOf(path)).map((file) => `${file} ${fileVersion(statSync(file))}`).join('\n');
