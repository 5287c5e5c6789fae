// Whether a rate that was aimed at a target, such as coverage, is short of it. Every analysis asks here.
import { sum } from './arrays.js';
import { effectiveCount, type Summary } from './summary.js';

/** A rate, and how many independent rows aimed it at its target. Without `calibrated`, the aim was exact. */
export interface AimedRate {
  summary: Summary;
  calibrated?: number;
}

/** `short`: it surely misses a tenth more often than promised. `left behind`: it is surely 20 points under. */
export type Shortfall = 'short' | 'left behind' | null;

export const LEFT_BEHIND = 0.2;
const SLACK = 0.1;
const LEVEL = 0.05;
/** Three standard errors. A shortfall over all rows condemns every method, so it takes more evidence. */
const OVERALL_LEVEL = 0.00135;
const NEGLIGIBLE = 1e-100;

/**
 * The chances of each count of hits, from the count `first` on, when the rate follows a Beta with this mean and sum of
 * shapes. An infinite `concentration` gives the binomial.
 */
export function betaBinomial(trials: number, rate: number, concentration: number) {
  const [a, b] = [rate * concentration, (1 - rate) * concentration];
  const ratioToNext = (hits: number) =>
    ((trials - hits) / (hits + 1)) *
    (concentration === Infinity ? rate / (1 - rate) : (a + hits) / (b + trials - hits - 1));
  // Outwards from the middle, so that a million rows cost only the few thousand counts that can occur.
  const middle = Math.round(trials * rate);
  const [below, above] = [[1], [1]];
  for (let hits = middle; hits > 0 && below.at(-1)! > NEGLIGIBLE; hits--)
    below.push(below.at(-1)! / ratioToNext(hits - 1));
  for (let hits = middle; hits < trials && above.at(-1)! > NEGLIGIBLE; hits++)
    above.push(above.at(-1)! * ratioToNext(hits));
  const weights = below.toReversed().concat(above.slice(1));
  const total = sum(weights);
  return { first: middle + 1 - below.length, chances: weights.map((weight) => weight / total) };
}

/** Whether so few hits have at most the chance `level`, counting the luck of both the aim and the rows. */
function isSurelyUnder(
  { summary, calibrated = Infinity }: AimedRate,
  limit: number,
  level: number,
  known: Map<string, number>,
): boolean {
  if (!(summary.mean < limit)) return false;
  const trials = Math.round(effectiveCount(summary));
  const hits = Math.round(summary.mean * trials);
  // Of thousands of classes, most have the same few counts.
  const key = `${hits} ${trials} ${limit} ${calibrated}`;
  if (!known.has(key)) {
    const { first, chances } = betaBinomial(trials, limit, calibrated + 1);
    known.set(key, sum(chances.slice(0, Math.max(0, hits + 1 - first))));
  }
  return known.get(key)! <= level;
}

function shortfallAt(rate: AimedRate, target: number, level: number, known = new Map<string, number>()): Shortfall {
  if (!isSurelyUnder(rate, target - SLACK * (1 - target), level, known)) return null;
  return isSurelyUnder(rate, target - LEFT_BEHIND, level, known) ? 'left behind' : 'short';
}

/** Judges the groups, classes or cells of one family. Chance alone marks any of them one time in twenty at most. */
export function shortfalls(rates: AimedRate[], target: number, families = 1): Shortfall[] {
  const lookedAt = families * rates.filter(({ summary }) => summary.rows > 0).length;
  const known = new Map<string, number>();
  return rates.map((rate) => shortfallAt(rate, target, LEVEL / lookedAt, known));
}

export const isShortOverall = (rate: AimedRate, target: number): boolean =>
  shortfallAt(rate, target, OVERALL_LEVEL) !== null;
