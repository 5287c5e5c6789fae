// The noise floor of a gap: the range of the group means that chance alone exceeds one time in twenty.
import { randomNormal } from 'd3-random';
import { countAtMost } from './arrays.js';
import { quantile } from './quantile.js';
import { seededRandom, streamKey, uniformAt } from './random.js';

export const DRAWS = 1000;

const floorOf = (ranges: Float64Array, comparisons: number) => quantile(ranges, 1 - 0.05 / comparisons);

function rangeFloor(groups: number, meanAt: (group: number, draw: number) => number, comparisons: number): number {
  const ranges = new Float64Array(DRAWS);
  for (let draw = 0; draw < DRAWS; draw++) {
    let smallest = Infinity;
    let largest = -Infinity;
    for (let group = 0; group < groups; group++) {
      const drawn = meanAt(group, draw);
      if (drawn < smallest) smallest = drawn;
      if (drawn > largest) largest = drawn;
    }
    ranges[draw] = largest - smallest;
  }
  return floorOf(ranges, comparisons);
}

/** `drawers` draw each group's mean as chance alone would give it. */
export const noiseFloor = (drawers: (() => number)[], comparisons = 1): number =>
  rangeFloor(drawers.length, (group) => drawers[group](), comparisons);

let lastNormals = { seed: NaN, draws: new Float64Array() };

/** Standard normal draws, one for each group in turn. Every method has as many groups, so the last ones are kept. */
function normalDraws(groups: number, seed: number): Float64Array {
  if (seed !== lastNormals.seed || groups * DRAWS !== lastNormals.draws.length) {
    const normal = randomNormal.source(seededRandom(seed, 'mean floor'));
    const drawers = Array.from({ length: groups }, () => normal());
    const draws = new Float64Array(groups * DRAWS);
    for (let i = 0; i < draws.length; i++) draws[i] = drawers[i % groups]();
    lastNormals = { seed, draws };
  }
  return lastNormals.draws;
}

/** For means of so many observations with variance 1. */
export function meanFloor(counts: number[], seed: number, comparisons = 1): number {
  const draws = normalDraws(counts.length, seed);
  const errors = Float64Array.from(counts, (n) => 1 / Math.sqrt(n));
  return rangeFloor(errors.length, (group, draw) => errors[group] * draws[draw * errors.length + group], comparisons);
}

/**
 * The binomial quantile function, from a table of the counts within eight standard deviations of the mean. A thousand
 * draws from one table are ten times as fast as from a general sampler, which took a third of an audit.
 */
export function binomialQuantiles(trials: number, rate: number): (level: number) => number {
  if (rate <= 0 || rate >= 1) return () => (rate <= 0 ? 0 : trials);
  const reach = 8 * Math.sqrt(trials * rate * (1 - rate)) + 8;
  const first = Math.max(0, Math.floor(trials * rate - reach));
  const cumulative = new Float64Array(Math.min(trials, Math.ceil(trials * rate + reach)) - first + 1);
  let total = 0;
  for (let i = 0, mass = 1; i < cumulative.length; i++) {
    cumulative[i] = total += mass;
    mass *= ((trials - first - i) / (first + i + 1)) * (rate / (1 - rate));
  }
  return (level) => first + countAtMost(cumulative, level * total);
}

const TAIL = 0.02;

interface Extremes {
  smallest: Float64Array;
  largest: Float64Array;
}

/** Takes one group's draws into the extremes. They are numbered `first`, `first + step` and so on. */
function drawRates({ smallest, largest }: Extremes, trials: number, rate: number, [key, first, step]: number[]): void {
  const hitsAt = binomialQuantiles(trials, rate);
  const low = hitsAt(TAIL) / trials;
  const high = hitsAt(1 - TAIL) / trials;
  for (let draw = 0; draw < DRAWS; draw++) {
    const level = uniformAt(key, first + draw * step);
    // Among many groups, a middling draw cannot be an extreme and need not be looked up.
    if (level > TAIL && level < 1 - TAIL && smallest[draw] <= low && largest[draw] >= high) continue;
    const drawn = hitsAt(level) / trials;
    if (drawn < smallest[draw]) smallest[draw] = drawn;
    if (drawn > largest[draw]) largest[draw] = drawn;
  }
}

/** For rates among so many trials, all with the same true `rate`. */
export function rateFloor(counts: number[], rate: number, seed: number, comparisons = 1): number {
  const key = streamKey(seed, 'rate floor');
  const [smallest, largest] = [Infinity, -Infinity].map((start) => new Float64Array(DRAWS).fill(start));
  counts.forEach((count, group) => {
    drawRates({ smallest, largest }, Math.max(1, Math.round(count)), rate, [key, group + 1, counts.length]);
  });
  const ranges = largest.map((top, draw) => top - smallest[draw]);
  return floorOf(ranges, comparisons);
}
