import type { Scorer } from '../apply/scorer.js';
import { type Block, forEachBlock, type Reach } from '../apply/blocks.js';

function append({ count, starts, scores }: Block, skipped: number, all: Float64Array, length: number): number {
  for (let i = 0; i < count; i++)
    for (let cell = starts[i] + skipped; cell < starts[i + 1]; cell++) all[length++] = scores[cell];
  return length;
}

/** Every score of these rows within `reach`, in no useful order, leaving out each row's first `skipped` labels. */
export function scoresWithin(scorer: Scorer, index: Int32Array, reach: Reach, skipped: number): Float64Array {
  let all = new Float64Array(1024);
  let length = 0;
  forEachBlock(scorer, index, reach, (block) => {
    const most = length + block.starts[block.count];
    if (most > all.length) {
      const grown = new Float64Array(2 * most);
      grown.set(all);
      all = grown;
    }
    length = append(block, skipped, all, length);
  });
  return all.subarray(0, length);
}
