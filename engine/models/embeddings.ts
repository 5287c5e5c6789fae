import { createHash } from 'node:crypto';
import type { Caller, Connection } from './caller.js';
import { CallError, noTokens } from './model.js';
import { digest } from './task.js';

/** One vector for each text, as the server gave it. */
export type Embed = (texts: readonly string[]) => Promise<Float32Array[]>;

const BATCH = 64;
const STAND_IN_LENGTH = 16;

const encode = (vector: number[]) => Buffer.from(Float32Array.from(vector).buffer).toString('base64');
const decode = (text: string) => new Float32Array(Uint8Array.from(Buffer.from(text, 'base64')).buffer);
const standIn = (text: string) =>
  Float32Array.from(createHash('sha256').update(text).digest().subarray(0, STAND_IN_LENGTH), (byte) => byte - 127.5);

/** A study's embeddings. No text leaves before the estimate is accepted: until then, made-up vectors stand in. */
export class Embeddings {
  /** The texts that were stood in for. */
  readonly missing = new Set<string>();

  constructor(
    private readonly connection: Connection,
    private readonly embedder: NonNullable<Connection['model']['embedder']>,
  ) {}

  /** For a dry run. */
  readonly offline: Embed = (texts) => {
    const missing = this.#unrecorded(texts);
    for (const text of missing) this.missing.add(text);
    return Promise.resolve(missing.length > 0 ? texts.map(standIn) : this.#recorded(texts));
  };

  async fetch(texts: readonly string[], caller: Caller, cancelled: AbortSignal): Promise<Float32Array[]> {
    const { journal, choice } = this.connection;
    const model = choice.embeddingModel as string;
    const missing = this.#unrecorded(texts);
    const batches = Array.from({ length: Math.ceil(missing.length / BATCH) }, (_, i) =>
      missing.slice(i * BATCH, (i + 1) * BATCH),
    );
    const send = async (batch: string[]) => {
      const vectors = await this.embedder.embed(batch, cancelled);
      if (vectors.length !== batch.length) {
        throw new CallError('fatal', 'bad-reply', `${model} gave ${vectors.length} vectors for ${batch.length} texts.`);
      }
      for (const [i, prompt] of batch.entries()) {
        journal.append({ key: this.#key(prompt), model, prompt, reply: encode(vectors[i]), tokens: noTokens() });
      }
    };
    await Promise.allSettled(batches.map((batch) => caller.send(() => send(batch))));
    const failure = caller.stopped ?? caller.failure;
    if (failure) throw failure;
    return this.#recorded(texts);
  }

  #key(text: string): string {
    return digest(this.embedder.identity, text);
  }

  #unrecorded(texts: readonly string[]): string[] {
    return [...new Set(texts)].filter((text) => !this.connection.journal.get(this.#key(text)));
  }

  #recorded(texts: readonly string[]): Float32Array[] {
    return texts.map((text) => decode(this.connection.journal.get(this.#key(text))?.completion?.text ?? ''));
  }
}
