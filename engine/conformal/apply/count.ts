// Sets are counted, not built: an audit needs only each row's size and whether it holds the true label.
import { type Block, forEachBlock, reachOfRules } from './blocks.js';
import { type EmptySets, type Rule, thresholdFor } from './calibration.js';
import type { Scorer } from './scorer.js';

/** A byte a row where the classes allow it, since an audit holds the sizes of every method at once. */
export type SetSizes = Uint8Array | Uint16Array;

export interface SetCounts {
  sizes: SetSizes;
  covered: Uint8Array;
  /** How many sets came out empty, whether or not they were then filled. */
  empty: number;
  /** When they are asked for: each set's class numbers, likeliest first. */
  members?: number[][];
}

/** Rows of the scorer's matrix, and each one's group. A number past the last group is one that calibration never saw. */
export interface GroupedRows {
  index: Int32Array;
  groups?: ArrayLike<number>;
}

/** The thresholds of a group's labels. Those that are infinite pass however deep the row was ranked. */
interface LabelThresholds {
  thresholds: Float64Array;
  alwaysIn: number[];
}

/** A rule in the one shape that the loops below see, so that the compiler keeps them fast for every method. */
class Counter implements SetCounts {
  readonly sizes: SetSizes;
  readonly covered: Uint8Array;
  empty = 0;

  private readonly classes: number;
  private readonly thresholds: Float64Array;
  private readonly groups: ArrayLike<number> | null;
  private readonly unseenGroup: number;
  private readonly perRow: boolean;
  private readonly rowSizes: Uint16Array | null;
  private readonly byLabel: LabelThresholds[] | null;
  private readonly rankPenalty: number;
  private readonly atLeast: number;
  private readonly order: number[] | null;
  /** Each class's place in `order`. */
  private readonly places: Int32Array;

  constructor(
    rule: Rule,
    rows: GroupedRows,
    { classes, spec }: Scorer,
    private readonly fill: boolean,
  ) {
    this.classes = classes;
    this.sizes = new (classes < 256 ? Uint8Array : Uint16Array)(rows.index.length);
    this.covered = new Uint8Array(rows.index.length);
    this.unseenGroup = (rule.byCell ?? rule.byGroup ?? []).length;
    this.groups = (this.unseenGroup > 0 && rows.groups) || null;
    const byGroup = <Value>(valueOf: (group: number) => Value) =>
      Array.from({ length: this.unseenGroup + 1 }, (_, group) => valueOf(group));
    this.thresholds = rule.byRow ?? Float64Array.from(byGroup((group) => thresholdFor(rule, group)));
    this.perRow = rule.byRow !== undefined;
    this.rowSizes = rule.sizes ?? null;
    const labelsOf = (group: number) => {
      const thresholds = new Float64Array(classes).map((_, label) => thresholdFor(rule, group, label));
      return { thresholds, alwaysIn: [...thresholds.keys()].filter((label) => thresholds[label] === Infinity) };
    };
    this.byLabel = rule.byLabel || rule.byCell ? byGroup(labelsOf) : null;
    this.rankPenalty = rule.rankPenalty ?? 0;
    this.atLeast = rule.atLeast ?? 0;
    this.order = spec.order ?? null;
    this.places = new Int32Array(spec.order ? classes : 0);
    spec.order?.forEach((label, place) => (this.places[label] = place));
  }

  /** `truePlaces[i]` is where in row i of the block the true label stands; past the row's end if it was not reached. */
  count(block: Block, truePlaces: Int32Array, trueLabels: Int32Array | undefined): void {
    if (!this.byLabel) this.countRuns(block, truePlaces);
    else if (this.order) this.countRanges(block, trueLabels);
    else this.countByLabel(block, this.byLabel, truePlaces, trueLabels);
  }

  /** The labels in the set of row i of a block that has been counted. */
  membersOf(block: Block, i: number): number[] {
    const { first, starts, scores, labels } = block;
    const [start, size] = [starts[i], this.sizes[first + i]];
    const thresholds = this.byLabel?.[this.groupOf(first + i)].thresholds;
    const [lowest, highest] = thresholds && this.order ? this.rangeOf(block, i) : [0, -1];
    const members: number[] = [];
    for (let cell = start; cell < starts[i + 1] && members.length < size; cell++) {
      const label = labels[cell];
      const isFilledIn = this.order && lowest <= this.places[label] && this.places[label] <= highest;
      if (!thresholds || scores[cell] <= thresholds[label] || isFilledIn) members.push(label);
    }
    if (members.length === size) return members;
    // Labels that passed without being ranked.
    const all = new Set(members);
    for (let label = 0; label < this.classes; label++) {
      const isFilledIn = this.order && lowest <= this.places[label] && this.places[label] <= highest;
      if (!thresholds || thresholds[label] === Infinity || isFilledIn) all.add(label);
    }
    return all.size > 0 ? [...all] : [labels[start]];
  }

  private groupOf(row: number): number {
    return this.groups ? Math.min(this.groups[row], this.unseenGroup) : this.unseenGroup;
  }

  private countRuns({ first, count, starts, scores }: Block, truePlaces: Int32Array): void {
    const { thresholds, perRow, rowSizes, rankPenalty, classes, sizes, covered } = this;
    for (let i = 0; i < count; i++) {
      const row = first + i;
      const threshold = thresholds[perRow ? row : this.groupOf(row)];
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

  private countByLabel(block: Block, byLabel: LabelThresholds[], truePlaces: Int32Array, trueLabels?: Int32Array) {
    const { first, count, starts, scores, labels } = block;
    const { sizes, covered } = this;
    for (let i = 0; i < count; i++) {
      const { thresholds, alwaysIn } = byLabel[this.groupOf(first + i)];
      const start = starts[i];
      const end = starts[i + 1];
      let size = alwaysIn.length;
      for (let cell = start; cell < end; cell++) {
        const threshold = thresholds[labels[cell]];
        size += +(scores[cell] <= threshold) & +(threshold < Infinity);
      }
      const trueCell = start + truePlaces[i];
      const trueThreshold = trueLabels ? thresholds[trueLabels[first + i]] : -Infinity;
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

  /** The places of the lowest and the highest class that pass their own thresholds. They cross if none does. */
  private rangeOf({ first, starts, scores, labels }: Block, i: number): [number, number] {
    const { thresholds, alwaysIn } = this.byLabel![this.groupOf(first + i)];
    let [lowest, highest] = [this.classes, -1];
    const take = (label: number) => {
      lowest = Math.min(lowest, this.places[label]);
      highest = Math.max(highest, this.places[label]);
    };
    alwaysIn.forEach(take);
    for (let cell = starts[i]; cell < starts[i + 1]; cell++)
      if (scores[cell] <= thresholds[labels[cell]]) take(labels[cell]);
    return [lowest, highest];
  }

  /** Ordered classes with thresholds of their own: the holes are filled in, since trimming would break the promise. */
  private countRanges(block: Block, trueLabels?: Int32Array): void {
    const { first, count, starts, labels } = block;
    for (let i = 0; i < count; i++) {
      let [lowest, highest] = this.rangeOf(block, i);
      if (highest < 0) {
        this.empty++;
        if (this.fill) lowest = highest = this.places[labels[starts[i]]];
      }
      const place = trueLabels ? this.places[trueLabels[first + i]] : -1;
      this.sizes[first + i] = Math.max(0, highest - lowest + 1);
      this.covered[first + i] = +(lowest <= place && place <= highest);
    }
  }
}

function findTruePlaces({ first, count, starts, labels }: Block, truth: Int32Array, last: number, places: Int32Array) {
  for (let i = 0; i < count; i++) {
    const label = truth[first + i];
    let cell = starts[i];
    while (cell < starts[i + 1] && labels[cell] !== label) cell++;
    // A label that was not reached is in full sets only, just as if it were the last.
    places[i] = cell < starts[i + 1] ? cell - starts[i] : last;
  }
}

/** Applies every rule to `rows` in one pass. Where a row has no true label, `covered` means nothing. */
export function countSets(
  scorer: Scorer,
  rows: GroupedRows,
  rules: Rule[],
  empty: EmptySets,
  trueLabels?: Int32Array,
  list = false,
): SetCounts[] {
  const { classes } = scorer;
  const counters = rules.map((rule) => new Counter(rule, rows, scorer, empty === 'fill'));
  const members = counters.map((): number[][] => []);
  let truePlaces: Int32Array | undefined;
  forEachBlock(scorer, rows.index, reachOfRules(classes, rules), (block) => {
    truePlaces ??= new Int32Array(block.starts.length);
    if (trueLabels) findTruePlaces(block, trueLabels, classes - 1, truePlaces);
    for (const counter of counters) counter.count(block, truePlaces, trueLabels);
    for (let k = 0; list && k < counters.length; k++)
      for (let i = 0; i < block.count; i++) members[k].push(counters[k].membersOf(block, i));
  });
  return counters.map(({ sizes, covered, empty }, k) => ({
    sizes,
    covered,
    empty,
    ...(list && { members: members[k] }),
  }));
}
