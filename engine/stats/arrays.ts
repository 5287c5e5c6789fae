// Small operations on typed columns. Plain loops, because the typed arrays' own callbacks are several times slower.

type Numbers = Float64Array | Float32Array | Int32Array | Uint32Array | Uint16Array | Uint8Array;

/** Numbers of groups or classes. */
export type Codes = Int32Array | Uint16Array;

/** 0, 1, …, length − 1. */
export function range(length: number): Int32Array {
  const indexes = new Int32Array(length);
  for (let i = 0; i < length; i++) indexes[i] = i;
  return indexes;
}

/** The values at `indexes`. */
export function pick<Values extends Numbers>(values: Values, indexes: Codes): Values {
  const picked = new (values.constructor as new (length: number) => Values)(indexes.length);
  for (let i = 0; i < indexes.length; i++) picked[i] = values[indexes[i]];
  return picked;
}

/** The rows that pass a test. */
export function where(rows: Int32Array, passes: (row: number) => boolean): Int32Array {
  const kept = new Int32Array(rows.length);
  let count = 0;
  for (let i = 0; i < rows.length; i++) {
    kept[count] = rows[i];
    count += +passes(rows[i]);
  }
  return kept.slice(0, count);
}

/** Puts each of `values` at its place in `into`. */
export function scatter<Values extends Numbers>(values: Values, places: Int32Array, into: Values): Values {
  for (let i = 0; i < places.length; i++) into[places[i]] = values[i];
  return into;
}

/** The codes at `indexes`, in half the memory. None may be negative, and the limits on files keep all small. */
export function pickCodes(codes: Int32Array, indexes: Int32Array): Uint16Array {
  const picked = new Uint16Array(indexes.length);
  for (let i = 0; i < indexes.length; i++) picked[i] = codes[indexes[i]];
  return picked;
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

/** The place of the largest of `length` values from `start` on, counted from there. Of ties, the first. */
export function placeOfLargest(values: ArrayLike<number>, start = 0, length = values.length): number {
  let top = 0;
  for (let k = 1; k < length; k++) if (values[start + k] > values[start + top]) top = k;
  return top;
}

export function concatenated<Values extends Numbers>(
  pieces: ArrayLike<number>[],
  Kind: new (length: number) => Values,
): Values {
  const all = new Kind(sum(pieces.map(({ length }) => length)));
  let start = 0;
  for (const piece of pieces) all.set(piece, (start += piece.length) - piece.length);
  return all;
}

export const mean = (values: ArrayLike<number>): number => sum(values) / values.length;

/** How often each code from 0 to `levels` − 1 occurs. */
export function tally(codes: ArrayLike<number>, levels: number): Int32Array {
  const counts = new Int32Array(levels);
  for (let i = 0; i < codes.length; i++) counts[codes[i]]++;
  return counts;
}

/** Cuts `all` into a run for each code, as long as that code is frequent. `starts` are where the runs begin. */
function runsByCode<Values extends Numbers>(all: Values, codes: ArrayLike<number>, levels: number) {
  const starts = new Int32Array(levels);
  let start = 0;
  const runs = Array.from(tally(codes, levels), (count, code) => {
    starts[code] = start;
    return all.subarray(start, (start += count)) as Values;
  });
  return { runs, starts };
}

/** For each code from 0 to `levels` − 1, the positions that hold it, in order. */
export function positionsByCode(codes: ArrayLike<number>, levels: number): Int32Array[] {
  const positions = new Int32Array(codes.length);
  const { runs, starts: next } = runsByCode(positions, codes, levels);
  for (let i = 0; i < codes.length; i++) positions[next[codes[i]]++] = i;
  return runs;
}

/** For each code, the values at those positions. */
export function valuesByCode(values: Float64Array, codes: ArrayLike<number>, levels: number): Float64Array[] {
  const grouped = new Float64Array(codes.length);
  const { runs, starts: next } = runsByCode(grouped, codes, levels);
  for (let i = 0; i < codes.length; i++) grouped[next[codes[i]]++] = values[i];
  return runs;
}

/** How many of the ascending `sorted` are at most `value`. It adds rather than branches, which is twice as fast. */
export function countAtMost(sorted: ArrayLike<number>, value: number): number {
  let low = 0;
  for (let left = sorted.length; left > 1; left -= left >> 1)
    low += (left >> 1) & -+(sorted[low + (left >> 1)] <= value);
  return low < sorted.length && sorted[low] <= value ? low + 1 : low;
}

/** One code for each pair of codes, where the second runs from 0 to `levels` − 1. */
export function pairCodes(first: ArrayLike<number>, second: ArrayLike<number>, levels: number): Int32Array {
  const pairs = new Int32Array(first.length);
  for (let i = 0; i < pairs.length; i++) pairs[i] = first[i] * levels + second[i];
  return pairs;
}
