import quickselect from 'quickselect';
import { concatenated, sum } from './arrays.js';

/** The k-th smallest value, counting from 1, found by selection. It reorders `values`. */
export function selectSmallest(values: Float64Array, k: number): number {
  quickselect(values as unknown as number[], k - 1);
  return values[k - 1];
}

const MOST_PILOT = 4000;
const FEW = 1500;
const KEPT_BRACKETS = 4;

/**
 * Adds to `counts` the values under `low`, tied with it, between the bounds and tied with `high`. It copies those
 * between, as many as `inside` has room for. Ties with a bound may be most of all.
 */
function bracket(values: Float64Array, low: number, high: number, inside: Float64Array, counts: Int32Array): void {
  for (let i = 0, below = counts[0]; i < values.length; i++) {
    const value = values[i];
    const isBelow = +(value < low);
    counts[0] = below += isBelow;
    // One branch, which is seldom taken.
    if (isBelow | +(value > high)) continue;
    if (value === low) counts[1]++;
    else if (value === high) counts[3]++;
    else if (counts[2]++ < inside.length) inside[counts[2] - 1] = value;
  }
}

/** `size` of the parts' `length` values, at even steps. */
function pilotOf(parts: Float64Array[], length: number, size: number): Float64Array {
  const pilot = new Float64Array(size);
  for (let i = 0, part = 0, before = 0; i < size; i++) {
    const place = Math.floor((i * length) / size);
    while (place >= before + parts[part].length) before += parts[part++].length;
    pilot[i] = parts[part][place - before];
  }
  return pilot;
}

/** The values between two bounds, with how many lie under the lower one and how many tie with each. */
interface Bracket {
  low: number;
  high: number;
  below: number;
  atLow: number;
  inside: Float64Array;
  atHigh: number;
}

/** Of many values, those that a pilot sample puts near the k-th smallest. Undefined if they are far more than it said. */
function bracketAround(parts: Float64Array[], length: number, k: number): Bracket | undefined {
  const size = Math.min(MOST_PILOT, Math.round(length ** (2 / 3) / 2));
  const pilot = pilotOf(parts, length, size);
  const share = k / length;
  const reach = 3 * Math.sqrt(size * share * (1 - share)) + 2;
  const [from, to] = [Math.floor(share * size - reach), Math.ceil(share * size + reach)];
  const low = from < 1 ? -Infinity : selectSmallest(pilot, from);
  const high = to > size ? Infinity : selectSmallest(pilot, to);
  const room = new Float64Array(Math.ceil((4 * reach * length) / size));
  const counts = new Int32Array(4);
  for (const part of parts) bracket(part, low, high, room, counts);
  const [below, atLow, between, atHigh] = counts;
  return between > room.length ? undefined : { low, high, below, atLow, inside: room.subarray(0, between), atHigh };
}

function selectWithin({ low, high, below, atLow, inside, atHigh }: Bracket, k: number): number | undefined {
  const rank = k - below - atLow;
  if (k <= below || rank > inside.length + atHigh) return undefined;
  return rank <= 0 ? low : rank > inside.length ? high : selectSmallest(inside, rank);
}

/** Adds to `counts` the values that are under `limit`, and those at most that. */
function addCounts(limit: number, values: Float64Array, counts: Int32Array): void {
  for (let i = 0, under = counts[0], atMost = counts[1]; i < values.length; i++) {
    counts[0] = under += +(values[i] < limit);
    counts[1] = atMost += +(values[i] <= limit);
  }
}

/** Ranks the values of one array or several, and leaves them as they are. A question near an earlier one is cheap. */
export class OrderStatistics {
  readonly length: number;
  private readonly brackets: Bracket[] = [];

  constructor(readonly parts: Float64Array[]) {
    this.length = sum(parts.map(({ length }) => length));
  }

  /** Counting from 1. */
  kthSmallest(k: number): number {
    const { parts, length, brackets } = this;
    for (const known of brackets) {
      const value = selectWithin(known, k);
      if (value !== undefined) return value;
    }
    const found = length > FEW ? bracketAround(parts, length, k) : undefined;
    if (found && brackets.unshift(found) > KEPT_BRACKETS) brackets.pop();
    return (found && selectWithin(found, k)) ?? selectSmallest(concatenated(parts, Float64Array), k);
  }

  /** How many values are under `limit`, and how many at most that. */
  countUpTo(limit: number): number[] {
    const known = this.brackets.find(({ low, high }) => low < limit && limit < high);
    const counts = new Int32Array(2).fill(known ? known.below + known.atLow : 0);
    for (const part of known ? [known.inside] : this.parts) addCounts(limit, part, counts);
    return [counts[0], counts[1]];
  }
}

export const kthSmallest = (values: Float64Array, k: number): number => new OrderStatistics([values]).kthSmallest(k);

/** The weight of the values that are at most `limit`. */
function weightUpTo(limit: number, values: Float64Array, weights: Float64Array): number {
  let weight = 0;
  for (let i = 0; i < values.length; i++) weight += weights[i] * +(values[i] <= limit);
  return weight;
}

/** Copies the values on one side of a pivot, with their weights, to the front of `into`, and counts them. */
function keepSide(side: -1 | 1, pivot: number, [values, weights]: Float64Array[], into: Float64Array[]): number {
  const [keptValues, keptWeights] = into;
  let count = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    keptWeights[count] = weights[i];
    keptValues[count] = value;
    count += +(side * value > side * pivot);
  }
  return count;
}

const PIVOT_PILOT = 31;

/** The smallest of `values` at or below which lies this much weight, by selection. +∞ when all of them weigh less. */
export function valueAtWeight(values: Float64Array, weights: Float64Array, needed: number): number {
  const room = [new Float64Array(values.length), new Float64Array(values.length)];
  let left = [values, weights];
  let [answer, below, share] = [Infinity, 0, needed / weightUpTo(Infinity, values, weights)];
  while (left[0].length > 0) {
    const { length } = left[0];
    const pilot = new Float64Array(PIVOT_PILOT).map((_, i) => left[0][Math.floor((i * length) / PIVOT_PILOT)]).sort();
    // The first pivot is aimed near the answer, which leaves few values; the others halve them.
    const pivot = pilot[Math.floor((0.1 + 0.8 * Math.min(1, Math.max(0, share || 0))) * (PIVOT_PILOT - 1))];
    const upToPivot = below + weightUpTo(pivot, left[0], left[1]);
    // Where rounding could decide, the sum is taken in the rows' own order, so that the pivots make no difference.
    const isClose = Math.abs(upToPivot - needed) < 1e-9 * needed;
    const isEnough = (isClose ? weightUpTo(pivot, values, weights) : upToPivot) >= needed;
    const count = keepSide(isEnough ? -1 : 1, pivot, left, room);
    if (isEnough) answer = pivot;
    else below = upToPivot;
    left = room.map((kept) => kept.subarray(0, count));
    share = 0.5;
  }
  return answer;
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
