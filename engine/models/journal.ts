// Every reply, a line of JSON each, appended before it is used. docs/models.md describes the format.
import { appendFileSync, closeSync, createReadStream, existsSync, fsyncSync, openSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { lock } from 'proper-lockfile';
import * as z from 'zod';
import type { Tokens } from '../core/model-run.js';
import { InputError } from '../core/problem.js';
import { addTokens, type Completion, noTokens, tooFewTokens } from './model.js';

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
async function lockJournal(path: string): Promise<() => Promise<void>> {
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

const entrySchema = z.object({
  key: z.string(),
  prompt: z.string().default(''),
  /** Null for a call that was paid for and gave no answer. */
  reply: z.string().nullable(),
  finish: z.enum(['stop', 'filtered']).optional(),
  caveats: z.array(z.string()).optional(),
  tokens: z.object({ input: z.number(), output: z.number() }),
});

type Entry = z.output<typeof entrySchema>;

interface Recorded {
  completion?: Completion;
  caveats?: string[];
  /** Of every attempt. */
  tokens: Tokens;
}

/** A line with no `finish` may hold a server's fault: nothing, the start of an object, or the reply to half a prompt. */
function completionOf({ prompt, reply, finish, tokens }: Entry): Completion | undefined {
  if (reply === null) return undefined;
  const isFault = !finish && (/^\s*(\{[^}]*)?$/.test(reply) || tooFewTokens(prompt, tokens.input));
  return isFault ? undefined : { text: reply, filtered: finish === 'filtered' };
}

export class Journal {
  readonly #recorded = new Map<string, Recorded>();
  #file?: number;

  constructor(
    readonly path: string,
    /** Takes the user's key out of a line. */
    private readonly redact: (text: string) => string,
    /** Another journal, whose answers are used too. */
    private readonly earlier?: string,
  ) {}

  get(key: string): Recorded | undefined {
    return this.#recorded.get(key);
  }

  async read(): Promise<void> {
    this.#recorded.clear();
    for (const path of [this.path, this.earlier]) {
      if (path === undefined || !existsSync(path)) continue;
      for await (const line of createInterface({ input: createReadStream(path), crlfDelay: Infinity })) {
        try {
          if (line) this.#keep(entrySchema.parse(JSON.parse(line), { jitless: true }));
        } catch {
          // A line that a kill or a full disk tore. Its request is asked again.
        }
      }
    }
  }

  /** Lets `work` append, as the only writer. */
  async whileOpen<Value>(work: () => Promise<Value>): Promise<Value> {
    const folder = dirname(this.path);
    await mkdir(folder, { recursive: true });
    await writeFile(join(folder, '.gitignore'), '*\n', { flag: 'wx' }).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'EEXIST') throw error;
    });
    const unlock = await lockJournal(this.path);
    try {
      await this.read();
      const file = (this.#file = openSync(this.path, 'a', 0o600));
      return await work().finally(() => this.#writing(() => fsyncSync(file)));
    } finally {
      if (this.#file !== undefined) closeSync(this.#file);
      this.#file = undefined;
      await unlock();
    }
  }

  /** `model` and `sample` are for people to read. */
  append(entry: Entry & { model: string; sample?: string }): void {
    // The line break comes first, so that an entry never joins a torn line.
    this.#writing(() => appendFileSync(this.#file as number, `\n${this.redact(JSON.stringify(entry))}`));
    this.#keep(entry);
  }

  #writing(write: () => void): void {
    try {
      write();
    } catch (error) {
      const found = `Cannot write the journal ${this.path} (${(error as Error).message}), so no more was asked`;
      throw new InputError('not-saved', `${found}. Make room on the disk.`);
    }
  }

  #keep(entry: Entry): void {
    const earlier = this.#recorded.get(entry.key);
    const tokens = addTokens(earlier?.tokens ?? noTokens(), entry.tokens);
    if (earlier?.completion) return;
    this.#recorded.set(entry.key, { completion: completionOf(entry), caveats: entry.caveats, tokens });
  }
}
