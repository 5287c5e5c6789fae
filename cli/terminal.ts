import type { Progress } from '../engine/core/progress.js';
import { percent } from '../engine/core/words.js';

const QUIET_MS = 500;
const CLEAR_LINE = '\r\x1b[K';

/** Users' text must not move the cursor or colour the terminal. */
export const printable = (text: string): string => text.replace(/\p{Cc}/gu, ' ');

/** Shows the progress of slow work on one line of standard error, on a terminal only. */
export async function withProgressLine<T>(work: (progress: (progress: Progress) => void) => Promise<T>): Promise<T> {
  if (!process.stderr.isTTY) return work(() => {});
  const start = performance.now();
  try {
    return await work(({ stage, fraction }) => {
      if (performance.now() - start < QUIET_MS) return;
      process.stderr.write(
        `${CLEAR_LINE}${printable(stage)}${fraction === undefined ? '' : ` ${percent(fraction, 0)}`}`,
      );
    });
  } finally {
    process.stderr.write(CLEAR_LINE);
  }
}
