// Reports and studies may come from a stranger, so the files that they name are read only inside their project.
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** With every link followed, as far as the path exists. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

/** Nearest first, starting with the folder itself. */
export const ancestors = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...ancestors(dirname(folder))];

/** A home folder, or anything above one, holds far more than a project. */
export const mayBeProject = (folder: string): boolean =>
  folder !== dirname(folder) && !isWithin(realPath(folder), realPath(homedir()));

/** The Git repository around `folder`, else `current` if that holds it, else the folder itself. */
export function projectOf(folder: string, current?: string): string {
  const candidates = ancestors(folder).filter(mayBeProject);
  return (
    candidates.find((above) => existsSync(join(above, '.git'))) ??
    candidates.find((above) => current !== undefined && relative(above, current) === '') ??
    folder
  );
}
