// The noise floor of a gap: the range of the group means that chance alone exceeds one time in twenty.
import { randomNormal } from 'd3-random';
import { countAtMost, range } from './arrays.js';
import { quantile } from './quantile.js';
import { seededRandom, streamKey, uniformAt } from './random.js';

export const DRAWS = 1000;

/** The smallest and the largest of the groups' means, in each draw. */
interface Extremes {
  smallest: Float64Array;
  largest: Float64Array;
}

const noExtremes = (): Extremes => ({
  smallest: new Float64Array(DRAWS).fill(Infinity),
  largest: new Float64Array(DRAWS).fill(-Infinity),
});

function take({ smallest, largest }: Extremes, draw: number, mean: number): void {
  if (mean < smallest[draw]) smallest[draw] = mean;
  if (mean > largest[draw]) largest[draw] = mean;
}

function floorOf({ smallest, largest }: Extremes, comparisons: number): number {
  for (let draw = 0; draw < DRAWS; draw++) largest[draw] -= smallest[draw];
  return quantile(largest, 1 - 0.05 / comparisons);
}

/** `drawers` draw each group's mean as chance alone would give it. */
export function noiseFloor(drawers: (() => number)[], comparisons = 1): number {
  const extremes = noExtremes();
  for (let draw = 0; draw < DRAWS; draw++) for (const drawer of drawers) take(extremes, draw, drawer());
  return floorOf(extremes, comparisons);
}

/** Every method has as many groups, and so the same draws: the last ones are kept. */
function keepingLast<Draws>(draw: (groups: number, seed: number) => Draws): typeof draw {
  let last: { groups: number; seed: number; draws: Draws } | undefined;
  return (groups, seed) => {
    if (last?.groups !== groups || last.seed !== seed) last = { groups, seed, draws: draw(groups, seed) };
    return last.draws;
  };
}

/** Each group's standard normal draws. */
const normalDraws = keepingLast((groups, seed) => {
  const normal = randomNormal.source(seededRandom(seed, 'mean floor'));
  const drawers = Array.from({ length: groups }, () => normal());
  const draws = drawers.map(() => new Float64Array(DRAWS));
  for (let draw = 0; draw < DRAWS; draw++)
    for (let group = 0; group < groups; group++) draws[group][draw] = drawers[group]();
  return draws;
});

function takeScaled(extremes: Extremes, draws: Float64Array, error: number): void {
  for (let draw = 0; draw < DRAWS; draw++) take(extremes, draw, error * draws[draw]);
}

/** For means of so many observations with variance 1. */
export function meanFloor(counts: number[], seed: number, comparisons = 1): number {
  const extremes = noExtremes();
  normalDraws(counts.length, seed).forEach((draws, group) => takeScaled(extremes, draws, 1 / Math.sqrt(counts[group])));
  return floorOf(extremes, comparisons);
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
const EVERY_DRAW = range(DRAWS);

/** Each group's uniform draws, and the numbers of those that lie in the tails. */
const uniformDraws = keepingLast((groups, seed) => {
  const key = streamKey(seed, 'rate floor');
  return Array.from({ length: groups }, (_, group) => {
    const levelAt = (draw: number) => uniformAt(key, group + 1 + draw * groups);
    const tails: number[] = [];
    for (let draw = 0; draw < DRAWS; draw++) if (Math.abs(levelAt(draw) - 0.5) >= 0.5 - TAIL) tails.push(draw);
    return { levelAt, tails: Int32Array.from(tails) };
  });
});

interface DrawnRates {
  levelAt: (draw: number) => number;
  trials: number;
  hitsAt: (level: number) => number;
}

function takeRates(extremes: Extremes, { levelAt, trials, hitsAt }: DrawnRates, draws: Int32Array): void {
  for (let i = 0; i < draws.length; i++) take(extremes, draws[i], hitsAt(levelAt(draws[i])) / trials);
}

/** For rates among so many trials, all with the same true `rate`. */
export function rateFloor(counts: number[], rate: number, seed: number, comparisons = 1): number {
  const extremes = noExtremes();
  const tables = new Map<number, DrawnRates['hitsAt']>();
  const groups = uniformDraws(counts.length, seed).map(({ levelAt, tails }, group): DrawnRates => {
    const trials = Math.max(1, Math.round(counts[group]));
    if (!tables.has(trials)) tables.set(trials, binomialQuantiles(trials, rate));
    const drawn = { levelAt, trials, hitsAt: tables.get(trials)! };
    takeRates(extremes, drawn, tails);
    return drawn;
  });
  // Among many groups the tails hold every extreme, and the middling draws need not be looked up.
  const [low, high] = [Math.max(...extremes.smallest), Math.min(...extremes.largest)];
  for (const drawn of groups) {
    const { trials, hitsAt } = drawn;
    if (hitsAt(TAIL) / trials < low || hitsAt(1 - TAIL) / trials > high) takeRates(extremes, drawn, EVERY_DRAW);
  }
  return floorOf(extremes, comparisons);
}
