import type { CellEvent } from '../../core/notebook.js';
import { count } from '../../core/words.js';

const MOST_CHARACTERS = 200_000;

/** Sends what is printed down the same channel as outputs, which keeps their order. Call the result before each cell. */
export function capturePrinting(send: (event: CellEvent) => void): () => void {
  let left = MOST_CHARACTERS;
  for (const stream of ['stdout', 'stderr'] as const) {
    process[stream].write = (chunk: string | Uint8Array, ...rest: unknown[]) => {
      if (left >= 0) {
        const text = Buffer.from(chunk).toString();
        send({ type: 'print', stream, text: text.slice(0, left) });
        left -= text.length;
        const cut = `\nOnly the first ${count(MOST_CHARACTERS)} characters that a cell prints are shown.\n`;
        if (left < 0) send({ type: 'print', stream: 'stderr', text: cut });
      }
      const written = rest.at(-1);
      if (typeof written === 'function') (written as () => void)();
      return true;
    };
  }
  return () => (left = MOST_CHARACTERS);
}
