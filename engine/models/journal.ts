// Every reply, a line of JSON each, appended before it is used. docs/models.md describes the format.
import { appendFileSync, closeSync, createReadStream, existsSync, fsyncSync, openSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import * as z from 'zod';
import type { Tokens } from '../core/model-run.js';
import { lockJournal } from './lock.js';
import { addTokens, noTokens } from './model.js';

const entrySchema = z.object({
  key: z.string(),
  /** Null for a call that was paid for and gave no answer. */
  reply: z.string().nullable(),
  tokens: z.object({ input: z.number(), output: z.number() }),
});

/** The other fields are for people to read. */
type Entry = z.output<typeof entrySchema> & { model: string; prompt: string; sample?: string };

export class Journal {
  readonly #recorded = new Map<string, { reply: string | null; tokens: Tokens }>();
  #file?: number;

  constructor(
    readonly path: string,
    /** Takes the user's key out of a line. */
    private readonly redact: (text: string) => string,
  ) {}

  /** The reply to a request, and the tokens of every attempt at it. */
  get(key: string) {
    return this.#recorded.get(key);
  }

  async read(): Promise<void> {
    this.#recorded.clear();
    if (!existsSync(this.path)) return;
    for await (const line of createInterface({ input: createReadStream(this.path), crlfDelay: Infinity })) {
      try {
        if (line) this.#keep(entrySchema.parse(JSON.parse(line), { jitless: true }));
      } catch {
        // A line that a kill tore. Its request is asked again.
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
      this.#file = openSync(this.path, 'a', 0o600);
      return await work();
    } finally {
      if (this.#file !== undefined) {
        fsyncSync(this.#file);
        closeSync(this.#file);
      }
      this.#file = undefined;
      await unlock();
    }
  }

  append(entry: Entry): void {
    // The line break comes first, so that an entry never joins a torn line.
    appendFileSync(this.#file as number, `\n${this.redact(JSON.stringify(entry))}`);
    this.#keep(entry);
  }

  #keep({ key, reply, tokens }: z.output<typeof entrySchema>): void {
    const earlier = this.#recorded.get(key);
    const total = addTokens(earlier?.tokens ?? noTokens(), tokens);
    this.#recorded.set(key, { reply: earlier?.reply ?? reply, tokens: total });
  }
}
