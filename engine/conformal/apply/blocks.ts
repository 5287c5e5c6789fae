// The one pass over the matrix. A block of rows is ranked once, just deep enough for every rule, and each rule then
// runs a tight loop over it.
import type { Scorer } from './scorer.js';
import type { Rule } from './calibration.js';

const BLOCK_ROWS = 512;
const BLOCK_CELLS = 1 << 15;

/** Row i of the block has the labels from `starts[i]` up to `starts[i + 1]`, likeliest first. */
export interface Block {
  /** The position of its first row among all the rows. */
  first: number;
  count: number;
  starts: Int32Array;
  scores: Float64Array;
  labels: Int32Array;
}

/** For each rank, the highest score that matters there. A row's walk stops at the first label beyond it. */
export type Reach = Float64Array;

export const reachOfDepth = (classes: number, depth: number, score = -Infinity): Reach =>
  new Float64Array(classes).fill(score).fill(Infinity, 0, depth);

function largestBelow(limit: number, ...lists: (ArrayLike<number> | undefined)[]): number {
  let largest = -Infinity;
  for (const list of lists)
    for (let i = 0; list && i < list.length; i++) if (list[i] < limit && list[i] > largest) largest = list[i];
  return largest;
}

/** Infinite thresholds and full sets need no ranking, so they do not count. */
export function reachOfRules(classes: number, rules: Rule[]): Reach {
  const reach = reachOfDepth(classes, 1);
  for (const { threshold, byGroup, byLabel, byCell = [], byRow, sizes, rankPenalty = 0, atLeast = 0 } of rules) {
    const highest = largestBelow(Infinity, [threshold], byGroup, byLabel, byRow, ...byCell);
    // Subtracting the penalty rounds differently from adding it.
    const slack = rankPenalty > 0 ? 1e-9 : 0;
    for (let k = 0; k < classes; k++) reach[k] = Math.max(reach[k], highest - rankPenalty * (k + 1) + slack);
    reach.fill(Infinity, 0, Math.max(0, largestBelow(classes, [atLeast], sizes)));
  }
  return reach;
}

/** For a pass that ranks nothing: the positions in `index`, a block's worth at a time. */
export function forEachRun(scorer: Scorer, index: Int32Array, visit: (from: number, to: number) => void): void {
  for (let from = 0; from < index.length; from += BLOCK_ROWS) {
    const to = Math.min(from + BLOCK_ROWS, index.length);
    scorer.fetch(index, from, to);
    visit(from, to);
  }
}

export function forEachBlock(scorer: Scorer, index: Int32Array, reach: Reach, visit: (block: Block) => void): void {
  const cells = Math.min(BLOCK_CELLS + scorer.classes, index.length * scorer.classes);
  const block: Block = {
    first: 0,
    count: 0,
    starts: new Int32Array(Math.min(BLOCK_ROWS, index.length) + 1),
    scores: new Float64Array(cells),
    labels: new Int32Array(cells),
  };
  for (; block.first < index.length; block.first += block.count) {
    rankBlock(scorer, index, reach, block);
    visit(block);
  }
}

function rankBlock(scorer: Scorer, index: Int32Array, reach: Reach, block: Block): void {
  const { first, starts, scores, labels } = block;
  const most = Math.min(BLOCK_ROWS, index.length - first);
  scorer.fetch(index, first, first + most);
  let count = 0;
  let cell = 0;
  while (count < most && cell <= BLOCK_CELLS) {
    scorer.open(index[first + count]);
    for (let k = 0; k < reach.length && reach[k] > -Infinity && scorer.next() <= reach[k]; k++) {
      scores[cell] = scorer.score;
      labels[cell++] = scorer.label;
    }
    starts[++count] = cell;
  }
  block.count = count;
}
