import type { Scorer } from '../apply/scorer.js';
import { forEachBlock, type Reach } from '../apply/blocks.js';

/** Every score of these rows within `reach`, in no useful order, leaving out each row's first `skipped` labels. */
export function scoresWithin(scorer: Scorer, index: Int32Array, reach: Reach, skipped: number): Float64Array {
  let all = new Float64Array(1024);
  let length = 0;
  forEachBlock(scorer, index, reach, ({ count, starts, scores }) => {
    if (length + starts[count] > all.length) {
      const grown = new Float64Array(2 * (length + starts[count]));
      grown.set(all);
      all = grown;
    }
    for (let i = 0; i < count; i++)
      for (let cell = starts[i] + skipped; cell < starts[i + 1]; cell++) all[length++] = scores[cell];
  });
  return all.subarray(0, length);
}
