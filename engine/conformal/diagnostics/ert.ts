// The excess risk of the target coverage (Braun et al. 2025): if a model predicts the misses
// better than the constant target does, coverage is not the same everywhere.
import type { Gap } from '../../core/estimate.js';
import type { Law } from '../coverage-law/law.js';
import { spread } from '../rows.js';
import { dealRows } from '../split.js';
import { mean, pick, range } from '../../stats/arrays.js';
import { type Random, seededRandom } from '../../stats/random.js';
import { effectiveCount, summarise, Z95 } from '../../stats/summary.js';
import type { Binned } from './bins.js';
import { boost } from './boosting.js';

const FOLDS = 5;
/** A fold's model learns from at most this many feature values, but never from fewer rows than the least. */
const TRAINING_CELLS = 640_000;
const TRAINING_ROWS = { least: 4000, most: 50_000 };
const SHUFFLES = 999;
const SHUFFLED_ROWS = 20_000;
/** The shuffling stops once so many shuffles match the model (Besag and Clifford 1991). */
const ENOUGH_MATCHES = 50;

/** What one row adds, given the predicted chance h, whether it is covered, and the target t. */
type Term = (h: number, covered: number, t: number) => number;

const l1: Term = (h, covered, t) => Math.sign(h - t) * (covered - t);

export const TERMS = {
  l1,
  under: (h, covered, t) => l1(Math.min(h, t), covered, t),
  over: (h, covered, t) => l1(Math.max(h, t), covered, t),
  l2: (h, covered, t) => (t - covered) ** 2 - (h - covered) ** 2,
  kl: (h, covered, t) => {
    const clipped = Math.min(1 - 1e-6, Math.max(1e-6, h));
    return covered ? Math.log(clipped / t) : Math.log((1 - clipped) / (1 - t));
  },
} satisfies Record<string, Term>;

/** Each row's chance of being covered, from a model that saw neither it nor its person. */
interface CrossFit {
  chances: Float64Array;
  folds: Int32Array[];
}

function binnedRows({ bins, binnings }: Binned, rows: Int32Array): Binned {
  const width = binnings.length;
  const picked = new Uint8Array(rows.length * width);
  for (let i = 0; i < rows.length; i++)
    for (let f = 0; f < width; f++) picked[i * width + f] = bins[rows[i] * width + f];
  return { bins: picked, binnings };
}

export function crossFit(binned: Binned, covered: Uint8Array, seed: number, units?: Int32Array): CrossFit {
  const all = range(covered.length);
  const folds = dealRows(all, new Array<number>(FOLDS).fill(1 / FOLDS), seed, units).filter(({ length }) => length > 0);
  const affordable = Math.floor(TRAINING_CELLS / binned.binnings.length);
  const most = Math.max(TRAINING_ROWS.least, Math.min(TRAINING_ROWS.most, affordable));
  const chances = new Float64Array(covered.length);
  for (const fold of folds) {
    const isHeld = new Uint8Array(covered.length);
    for (const row of fold) isHeld[row] = 1;
    const others = all.filter((row) => !isHeld[row]);
    const training = pick(others, spread(others.length, most));
    const predicted = boost(binnedRows(binned, training), pick(covered, training), binnedRows(binned, fold));
    for (let i = 0; i < fold.length; i++) chances[fold[i]] = predicted[i];
  }
  return { chances, folds };
}

/**
 * One form of ERT. Each row both trains and tests, which can double the variance that its own term suggests. The floor
 * is for coverage that is the same everywhere, and off the target only by the luck of calibration.
 */
export function excessRisk(
  term: Term,
  { chances, folds }: CrossFit,
  covered: Uint8Array,
  law: Law,
  units?: Int32Array,
): Gap {
  const target = 1 - law.alpha;
  const terms = new Float64Array(covered.length);
  let [swing, squaredSwing] = [0, 0];
  for (let row = 0; row < terms.length; row++) {
    const [hit, miss] = [term(chances[row], 1, target), term(chances[row], 0, target)];
    terms[row] = covered[row] ? hit : miss;
    swing += (hit - miss) / terms.length;
    squaredSwing += (hit - miss) ** 2 / terms.length;
  }
  const value = mean(folds.map((fold) => mean(pick(terms, fold))));
  const luck = (swing ** 2 * target * law.alpha) / Math.max(1, law.n);
  const flawless = (squaredSwing * target * law.alpha) / effectiveCount(summarise(covered, { units }));
  const { variance, n } = summarise(terms, { units });
  const floor = Z95 * Math.sqrt(2 * flawless + luck);
  const reach = Math.max(floor, Z95 * Math.sqrt((2 * variance) / n + luck));
  return { value, low: value - reach, high: value + reach, floor };
}

/** How often the misses, dealt at random, fall on rows with chances as low as those that they really fell on. */
function shuffleTest(chances: Float64Array, covered: Uint8Array, random: Random): number {
  let [misses, seen, matches] = [0, 0, 0];
  for (let row = 0; row < chances.length; row++) if (!covered[row]) [misses, seen] = [misses + 1, seen + chances[row]];
  for (let shuffle = 1; shuffle <= SHUFFLES; shuffle++) {
    let drawn = 0;
    for (let i = 0; i < misses; i++) {
      const j = i + Math.floor(random() * (chances.length - i));
      const chance = chances[j];
      chances[j] = chances[i];
      drawn += chances[i] = chance;
    }
    if (drawn <= seen + 1e-9 && ++matches === ENOUGH_MATCHES) return matches / shuffle;
  }
  return (1 + matches) / (1 + SHUFFLES);
}

function onePerPerson(rows: Int32Array, units: Int32Array): Int32Array {
  const seen = new Set<number>();
  return rows.filter((row) => !seen.has(units[row]) && seen.add(units[row]));
}

/**
 * The p-value of "coverage does not depend on the features". A fold's model never saw that fold, so shuffling its misses
 * is an exact test with no refitting; the smallest p-value is multiplied by the number of folds.
 */
export function dependenceTest(
  { chances, folds }: CrossFit,
  covered: Uint8Array,
  seed: number,
  units?: Int32Array,
): number {
  const random = seededRandom(seed, 'ert shuffles');
  const pValues = folds.map((fold) => {
    const independent = units ? onePerPerson(fold, units) : fold;
    const rows = pick(independent, spread(independent.length, SHUFFLED_ROWS));
    return shuffleTest(pick(chances, rows), pick(covered, rows), random);
  });
  return Math.min(1, folds.length * Math.min(...pValues));
}
