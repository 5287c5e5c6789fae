import quickselect from 'quickselect';

/** The k-th smallest value, counting from 1, found by selection. It reorders `values`. */
export function selectSmallest(values: Float64Array, k: number): number {
  quickselect(values as unknown as number[], k - 1);
  return values[k - 1];
}

const PILOT = 2000;
/** Three standard errors of a pilot's median. */
const MARGIN = 0.034;

/** Counts the values up to each bound, and copies those strictly between them. Ties with a bound may be most of all. */
function bracket(values: Float64Array, low: number, high: number) {
  const inside = new Float64Array(values.length);
  let below = 0;
  let upToLow = 0;
  let upToHigh = 0;
  let count = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    inside[count] = value;
    below += +(value < low);
    upToLow += +(value <= low);
    upToHigh += +(value <= high);
    count += +(value > low) & +(value < high);
  }
  return { below, upToLow, upToHigh, inside: inside.subarray(0, count) };
}

/** The same, leaving `values` as they are. Of many, it copies only those that a pilot sample puts near the answer. */
export function kthSmallest(values: Float64Array, k: number): number {
  const { length } = values;
  if (length > 4 * PILOT) {
    const pilot = new Float64Array(PILOT).map((_, i) => values[Math.floor((i * length) / PILOT)]).sort();
    const low = pilot[Math.floor((k / length - MARGIN) * PILOT)] ?? -Infinity;
    const high = pilot[Math.ceil((k / length + MARGIN) * PILOT)] ?? Infinity;
    const { below, upToLow, upToHigh, inside } = bracket(values, low, high);
    if (below < k && k <= upToLow) return low;
    if (upToLow < k && k <= upToHigh) return k - upToLow > inside.length ? high : selectSmallest(inside, k - upToLow);
  }
  return selectSmallest(values.slice(), k);
}

const rankOf = (level: number, n: number) => Math.max(1, Math.ceil(level * n - 1e-9));

/** The smallest value that a share `level` of the values does not exceed. It never interpolates. */
export function quantile(values: ArrayLike<number>, level: number): number {
  if (values.length === 0) return NaN;
  return kthSmallest(values instanceof Float64Array ? values : new Float64Array(values), rankOf(level, values.length));
}

/** Several quantiles for little more than the price of one: each is selected among the values above the last. */
export function quantiles(values: ArrayLike<number>, levels: number[]): number[] {
  const rest = new Float64Array(values);
  const ranks = levels.map((level) => rankOf(level, rest.length));
  let done = 0;
  for (const rank of ranks.toSorted((a, b) => a - b)) {
    if (rank > done) selectSmallest(rest.subarray(done), rank - done);
    done = rank;
  }
  return ranks.map((rank) => rest[rank - 1]);
}
