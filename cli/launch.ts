#!/usr/bin/env node
// Starts the command line from the code that V8 compiled when the same command first ran.
// Node 20 caches none itself. The cache lies beside the bundle, so whoever can change the one could change the other.

// An `import` would load all that these modules load lazily.
const { existsSync, readFileSync, renameSync, rmSync, writeFileSync } = process.getBuiltinModule('fs');
const { Script } = process.getBuiltinModule('vm');

/** The build names it by its content, since V8 would take a cache for any source of the same length. */
declare const BUNDLE: string;

const [, , command = '', ...words] = process.argv;
const filename = `${import.meta.dirname}/${BUNDLE}`;
const isWork = /^[a-z][a-z-]*$/.test(command) && !words.includes('--help') && !words.includes('-h');
const cache = `${filename}.${isWork ? command : 'help'}.${process.versions.v8}.${process.arch}.cache`;

const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });

function keepCode(status: number): void {
  if (status !== 0) return;
  const draft = `${filename}.${process.pid}.cache`;
  try {
    writeFileSync(draft, script.createCachedData(), { flush: true });
    renameSync(draft, cache);
  } catch {
    // An installation that is read-only or full runs without one.
    if (existsSync(draft)) rmSync(draft);
  }
}

if (!cachedData || script.cachedDataRejected) process.once('exit', keepCode);
const require = process.getBuiltinModule('module').createRequire(filename);
(script.runInThisContext() as (...values: unknown[]) => void)(require, import.meta);
