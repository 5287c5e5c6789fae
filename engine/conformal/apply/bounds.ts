// Split conformal intervals (Lei et al. 2018) and conformalised quantile regression (Romano, Patterson and Candès 2019).
// They are one method: a point prediction is a pair of bounds that coincide.

/** What a threshold q widens, to [lower − q × scale, upper + q × scale]. One entry for each row of the input. */
export interface Bounds {
  lower: Float64Array;
  upper: Float64Array;
  scale?: Float64Array;
}

/** Intervals for some rows. Both ends are inside, and one whose ends cross is empty. */
export interface Ends {
  low: Float64Array;
  high: Float64Array;
}

export interface IntervalCounts {
  /** The widths. */
  sizes: Float64Array;
  covered: Uint8Array;
  /** 1 where the true value was missed, and lies above the interval's middle. */
  above: Uint8Array;
  empty: number;
}

/** The smallest threshold at which each row's interval holds its true value. */
export function boundScores({ lower, upper, scale }: Bounds, truth: Float64Array, index: Int32Array): Float64Array {
  const scores = new Float64Array(index.length);
  for (let i = 0; i < index.length; i++) {
    const row = index[i];
    scores[i] = Math.max(lower[row] - truth[row], truth[row] - upper[row]) / (scale ? scale[row] : 1);
  }
  return scores;
}

/** `thresholds` has one entry for each row of `index`. */
export function widen({ lower, upper, scale }: Bounds, index: Int32Array, thresholds: Float64Array): Ends {
  const low = new Float64Array(index.length);
  const high = new Float64Array(index.length);
  for (let i = 0; i < index.length; i++) {
    const reach = thresholds[i] * (scale ? scale[index[i]] : 1);
    low[i] = lower[index[i]] - reach;
    high[i] = upper[index[i]] + reach;
  }
  return { low, high };
}

/** Rounds to 30 bits (Veltkamp), so that equal widths add up exactly and rounding is never taken for a gap. */
function coarsen(width: number): number {
  const shifted = width * (2 ** 23 + 1);
  return shifted < Infinity ? shifted - (shifted - width) : width;
}

/** Some units in the last place: a value that ties with an end is inside, however the end was rounded. */
const SLACK = 8 * Number.EPSILON;

export function countIntervals(
  { low, high }: Ends,
  truth: Float64Array | undefined,
  index: Int32Array,
): IntervalCounts {
  const sizes = new Float64Array(index.length);
  const covered = new Uint8Array(index.length);
  const above = new Uint8Array(index.length);
  let empty = 0;
  for (let i = 0; i < index.length; i++) {
    const value = truth ? truth[index[i]] : NaN;
    const from = low[i];
    const to = high[i];
    const slack = from === Infinity ? 0 : SLACK * (Math.abs(from) + Math.abs(to));
    // Without branches, which misses would keep mispredicting.
    const inside = +(from - slack <= value) & +(value <= to + slack);
    empty += +(from > to + slack);
    sizes[i] = to > from ? coarsen(to - from) : 0;
    covered[i] = inside;
    above[i] = (1 - inside) & +(2 * value > from + to);
  }
  return { sizes, covered, above, empty };
}
