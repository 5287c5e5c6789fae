// Sets are counted, not built: an audit needs only each row's size and whether it holds the true label.
import type { Scorer } from '../scores/scorer.js';
import type { Codes } from '../../stats/arrays.js';
import { type Block, forEachBlock, reachOfRules } from './blocks.js';
import type { Rows } from './rows.js';
import type { EmptySets, Rule } from './rule.js';

/** A byte a row where the classes allow it, since an audit holds the sizes of every method at once. */
export type SetSizes = Uint8Array | Uint16Array;

export interface SetCounts {
  sizes: SetSizes;
  covered: Uint8Array;
  /** How many sets came out empty, whether or not they were then filled. */
  empty: number;
}

/** A rule in the one shape that the loops below see, so that the compiler keeps them fast for every method. */
export class Counter implements SetCounts {
  readonly sizes: SetSizes;
  readonly covered: Uint8Array;
  empty = 0;

  private readonly thresholds: Float64Array;
  private readonly keys: Codes | null;
  private readonly perRow: boolean;
  private readonly rowSizes: Uint16Array | null;
  private readonly byLabel: Float64Array | null;
  private readonly alwaysIn: number;
  private readonly rankPenalty: number;
  private readonly atLeast: number;

  constructor(
    rule: Rule,
    rows: Rows,
    private readonly classes: number,
    private readonly fill: boolean,
  ) {
    this.sizes = new (classes < 256 ? Uint8Array : Uint16Array)(rows.index.length);
    this.covered = new Uint8Array(rows.index.length);
    // One past the last group is a group that calibration never saw.
    this.thresholds = rule.byRow ?? Float64Array.of(...(rule.byGroup ?? []), rule.threshold);
    this.keys = rule.byGroup ? rows.groups : null;
    this.perRow = rule.byRow !== undefined;
    this.rowSizes = rule.sizes ?? null;
    this.byLabel = rule.byLabel ? Float64Array.from(rule.byLabel) : null;
    this.alwaysIn = rule.byLabel?.filter((threshold) => threshold === Infinity).length ?? 0;
    this.rankPenalty = rule.rankPenalty ?? 0;
    this.atLeast = rule.atLeast ?? 0;
  }

  /** `truePlaces[i]` is where in row i of the block the true label stands; past the row's end if it was not reached. */
  count(block: Block, truePlaces: Int32Array, trueLabels: Int32Array | undefined): void {
    if (this.byLabel) this.countByLabel(block, this.byLabel, truePlaces, trueLabels);
    else this.countRuns(block, truePlaces);
  }

  /** The labels in the set of row i of a block that has been counted, likeliest first. */
  members({ first, starts, scores, labels }: Block, i: number): number[] {
    const size = this.sizes[first + i];
    const { byLabel } = this;
    const ranked = Array.from(labels.subarray(starts[i], starts[i + 1]));
    const kept = byLabel ? ranked.filter((label, k) => scores[starts[i] + k] <= byLabel[label]) : ranked.slice(0, size);
    if (kept.length === size) return kept;
    const members = new Set(kept);
    for (let label = 0; label < this.classes; label++) if (!byLabel || byLabel[label] === Infinity) members.add(label);
    return members.size > 0 ? [...members] : ranked.slice(0, 1);
  }

  private countRuns({ first, count, starts, scores }: Block, truePlaces: Int32Array): void {
    const { thresholds, keys, perRow, rowSizes, rankPenalty, classes, sizes, covered } = this;
    for (let i = 0; i < count; i++) {
      const row = first + i;
      const threshold = thresholds[perRow ? row : keys ? keys[row] : 0];
      let size = threshold === Infinity ? classes : 0;
      if (size === 0) {
        for (let cell = starts[i], rank = 1, end = starts[i + 1]; cell < end; cell++, rank++) {
          size += +(scores[cell] + rankPenalty * rank <= threshold);
        }
      }
      size = Math.max(size, rowSizes ? rowSizes[row] : this.atLeast);
      if (size === 0) {
        this.empty++;
        size = +this.fill;
      }
      sizes[row] = size;
      covered[row] = +(truePlaces[i] < size);
    }
  }

  private countByLabel(block: Block, byLabel: Float64Array, truePlaces: Int32Array, trueLabels?: Int32Array): void {
    const { first, count, starts, scores, labels } = block;
    const { alwaysIn, sizes, covered } = this;
    for (let i = 0; i < count; i++) {
      const start = starts[i];
      const end = starts[i + 1];
      let size = alwaysIn;
      for (let cell = start; cell < end; cell++) {
        const threshold = byLabel[labels[cell]];
        size += +(scores[cell] <= threshold) & +(threshold < Infinity);
      }
      const trueCell = start + truePlaces[i];
      const trueThreshold = trueLabels ? byLabel[trueLabels[first + i]] : -Infinity;
      let hit = trueThreshold === Infinity || (trueCell < end && scores[trueCell] <= trueThreshold);
      if (size === 0) {
        this.empty++;
        size = +this.fill;
        hit = this.fill && trueCell === start;
      }
      sizes[first + i] = size;
      covered[first + i] = +hit;
    }
  }
}

function findTruePlaces(
  { first, count, starts, labels }: Block,
  trueLabels: Int32Array,
  last: number,
  places: Int32Array,
) {
  for (let i = 0; i < count; i++) {
    let cell = starts[i];
    while (cell < starts[i + 1] && labels[cell] !== trueLabels[first + i]) cell++;
    // A label that was not reached is in full sets only, just as if it were the last.
    places[i] = cell < starts[i + 1] ? cell - starts[i] : last;
  }
}

/** Applies every rule to `rows` in one pass. Without `trueLabels`, `covered` means nothing. */
export function countSets(
  scorer: Scorer,
  rows: Rows,
  rules: Rule[],
  empty: EmptySets,
  trueLabels?: Int32Array,
  onBlock?: (block: Block, counters: Counter[]) => void,
): SetCounts[] {
  const { classes } = scorer;
  const counters = rules.map((rule) => new Counter(rule, rows, classes, empty === 'fill'));
  let truePlaces: Int32Array | undefined;
  forEachBlock(scorer, rows.index, reachOfRules(classes, rules), (block) => {
    truePlaces ??= new Int32Array(block.starts.length);
    if (trueLabels) findTruePlaces(block, trueLabels, classes - 1, truePlaces);
    for (const counter of counters) counter.count(block, truePlaces, trueLabels);
    onBlock?.(block, counters);
  });
  return counters;
}

/** The sets themselves, as class numbers with the likeliest first. */
export function listSets(scorer: Scorer, rows: Rows, rule: Rule, empty: EmptySets): number[][] {
  const sets: number[][] = [];
  countSets(scorer, rows, [rule], empty, undefined, (block, [counter]) => {
    for (let i = 0; i < block.count; i++) sets.push(counter.members(block, i));
  });
  return sets;
}
