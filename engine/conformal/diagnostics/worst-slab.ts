// Worst-slab coverage (Cauchois, Gupta and Duchi 2021), searched on some rows and measured on the others, as in
// Romano, Sesia and Candès (2020). A slab is the rows whose projection on a direction lies between two values.
import { randomNormal } from 'd3-random';
import type { Matrix } from '../../core/columns.js';
import { dealRows } from '../split.js';
import { pick, positionsByCode, range } from '../../stats/arrays.js';
import { seededRandom } from '../../stats/random.js';

const DIRECTIONS = 1000;
const SLAB_SHARE = 0.1;
const SEARCH_SHARE = 0.25;
/** More search rows than these would find little more, so the rest go to measuring. */
const SEARCH = { rows: 4000, cells: 200_000, least: 500 };

interface Slab {
  direction: Float64Array;
  from: number;
  to: number;
  /** On the rows that it was searched on, where it is far too low. */
  coverage: number;
}

function project({ values, columns }: Matrix, direction: Float64Array, rows: Int32Array): Float64Array {
  const projections = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) {
    let total = 0;
    for (let d = 0, cell = rows[i] * columns; d < columns; d++) total += direction[d] * values[cell++];
    projections[i] = total;
  }
  return projections;
}

/** The distinct projections in order, and before each, how many rows and how many covered rows there are. */
function mergeSteps(misses: Float64Array, hits: Float64Array) {
  const most = misses.length + hits.length;
  const [values, rows, covered] = [new Float64Array(most), new Int32Array(most + 1), new Int32Array(most + 1)];
  let steps = 0;
  for (let m = 0, h = 0; m + h < most;) {
    const value = h === hits.length || (m < misses.length && misses[m] < hits[h]) ? misses[m] : hits[h];
    while (m < misses.length && misses[m] === value) m++;
    while (h < hits.length && hits[h] === value) h++;
    values[steps++] = value;
    rows[steps] = m + h;
    covered[steps] = h;
  }
  return { values, rows, covered, steps };
}

/**
 * The run of at least `least` rows with the lowest coverage, if that is below `bar`. Each pass finds the run furthest
 * below the best coverage so far (Dinkelbach 1967), so most directions take one pass.
 */
function lowestRun({ values, rows, covered, steps }: ReturnType<typeof mergeSteps>, least: number, bar: number) {
  let best: Omit<Slab, 'direction'> | undefined;
  for (;;) {
    let [deepest, first, last] = [-1e-9, 0, 0];
    let [peak, peakAt] = [-Infinity, 0];
    for (let end = 1, start = 0; end <= steps; end++) {
      for (; rows[end] - rows[start] >= least; start++) {
        const surplus = covered[start] - bar * rows[start];
        if (surplus > peak) [peak, peakAt] = [surplus, start];
      }
      const depth = covered[end] - bar * rows[end] - peak;
      if (depth < deepest) [deepest, first, last] = [depth, peakAt, end];
    }
    if (last === 0) return best;
    bar = (covered[last] - covered[first]) / (rows[last] - rows[first]);
    best = { from: values[first], to: values[last - 1], coverage: bar };
  }
}

/** The least covered slab that holds at least `share` of `rows`, along any of the directions. */
export function searchSlabs(
  features: Matrix,
  covered: Uint8Array,
  rows: Int32Array,
  directions: Float64Array[],
  share: number,
): Slab {
  const [misses, hits] = positionsByCode(pick(covered, rows), 2).map((positions) => pick(rows, positions));
  const least = Math.ceil(share * rows.length - 1e-9);
  let best: Slab = { direction: directions[0], from: -Infinity, to: Infinity, coverage: hits.length / rows.length };
  for (const direction of directions) {
    const steps = mergeSteps(project(features, direction, misses).sort(), project(features, direction, hits).sort());
    const run = lowestRun(steps, least, best.coverage);
    if (run) best = { direction, ...run };
  }
  return best;
}

/** Each feature alone, which random directions seldom come near when there are many, and then random ones. */
function directionsFor(dimensions: number, seed: number): Float64Array[] {
  const normal = randomNormal.source(seededRandom(seed, 'slab directions'))();
  const axes = Array.from({ length: dimensions }, (_, d) => new Float64Array(dimensions).fill(1, d, d + 1));
  const drawn = Array.from({ length: dimensions > 1 ? DIRECTIONS : 0 }, () => {
    const direction = Float64Array.from({ length: dimensions }, normal);
    const length = Math.hypot(...direction);
    return direction.map((entry) => entry / length);
  });
  return [...axes, ...drawn];
}

/** The slab, the rows that the search never saw, and those of them that lie `inside` it. */
export function worstSlab(features: Matrix, covered: Uint8Array, seed: number, units?: Int32Array) {
  const most = Math.max(SEARCH.least, Math.min(SEARCH.rows, SEARCH.cells / features.columns));
  const share = Math.min(SEARCH_SHARE, most / covered.length);
  const [search, held] = dealRows(range(covered.length), [share, 1 - share], seed, units);
  const slab = searchSlabs(features, covered, search, directionsFor(features.columns, seed), SLAB_SHARE);
  const projections = project(features, slab.direction, held);
  return { slab, held, inside: held.filter((_, i) => projections[i] >= slab.from && projections[i] <= slab.to) };
}
