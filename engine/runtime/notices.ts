import type { Progress } from '../core/progress.js';
import { printable } from './printable.js';

/** With nobody to show progress to, a server that holds a study up is still told of. */
export function printNotices(): (progress: Progress) => void {
  let last: string | undefined;
  return ({ notice }) => {
    if (notice && notice !== last) console.warn(printable((last = notice)));
  };
}
