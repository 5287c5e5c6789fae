// Whether a model's own decisions treat groups alike: their rates, the impact ratio, AUC and calibration.
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import { randomNormal } from 'd3-random';
import type { Matrix } from '../core/columns.js';
import type { Estimate, Gap } from '../core/estimate.js';
import { countAtMost, pairCodes, pick, placeOfLargest, positionsByCode, sum } from './arrays.js';
import { binomialQuantiles, noiseFloor } from './floor.js';
import { gapReach, type GapSettings, type GroupGap, rangeGap, rateGap } from './gap.js';
import { seededRandom } from './random.js';
import { effectiveCount, type Grouping, rateEstimate, summariseByGroup, type Summary, Z95 } from './summary.js';

export interface Measure {
  byGroup: (Estimate | null)[];
  gap: GroupGap | null;
  /** The groups that are large enough, but have too few rows behind this figure. */
  tooFew: number[];
  /** A group too small for the gap whose rate is surely outside those of all the large ones, against the nearest. */
  outlier?: GroupGap & { group: number };
}

/** `eligible` groups are large enough to be compared. */
export interface ParitySettings extends GapSettings {
  eligible: boolean[];
}

/** A group's rate among fewer rows than this is listed, and left out of its gap. */
export const FEWEST_BEHIND_A_RATE = 5;
/** A small group lies far outside the others when it surely differs from the nearest by this much. */
const FAR = 0.05;
export const BINS = 10;

const NOTHING: Summary = { rows: 0, n: 0, mean: NaN, variance: 0 };

/** Each row's likeliest class, and the first of any that tie. */
export function topClasses({ values, columns }: Matrix, rows: Int32Array): Int32Array {
  return rows.map((row) => placeOfLargest(values, row * columns, columns));
}

/** The summaries of `values` by group, for each level of `within`. */
export function summariseWithin(
  values: ArrayLike<number>,
  grouping: Grouping,
  within: ArrayLike<number>,
  levels: number,
): Summary[][] {
  const { codes, count } = grouping;
  const cells = pairCodes(within, codes, count);
  const summaries = summariseByGroup(values, { ...grouping, codes: cells, count: levels * count });
  return Array.from({ length: levels }, (_, level) => summaries.slice(level * count, (level + 1) * count));
}

/** The eligible groups of which one of these summaries has too few rows. */
const tooFewIn = (sides: Summary[][], { eligible, minGroup }: ParitySettings) =>
  [...sides[0].keys()].filter(
    (group) => eligible[group] && sides.some((side) => side[group].n < Math.min(minGroup, FEWEST_BEHIND_A_RATE)),
  );

/**
 * A weighted group whose heavy rows all chanced to agree looks steadier than it is. So in a gap, none is taken as
 * steadier for its rate than the groups are together.
 */
export function steadied(summaries: Summary[]): Summary[] {
  const present = summaries.filter(({ n, weighted }) => weighted && n > 1);
  const spread = ({ mean }: Summary) => mean * (1 - mean);
  const ratio = sum(present.map(({ n, variance }) => n * variance)) / sum(present.map((one) => one.n * spread(one)));
  return ratio > 0
    ? summaries.map((one) => ({ ...one, variance: Math.max(one.variance, ratio * spread(one) || 0) }))
    : summaries;
}

function findOutlier(summaries: Summary[], settings: ParitySettings): Measure['outlier'] {
  const present = [...summaries.keys()]
    .filter((group) => summaries[group].n >= FEWEST_BEHIND_A_RATE)
    .sort((a, b) => summaries[a].mean - summaries[b].mean);
  const [first, last] = [
    present.findIndex((group) => settings.eligible[group]),
    present.findLastIndex((group) => settings.eligible[group]),
  ];
  const comparisons = (settings.comparisons ?? 1) * present.filter((group) => !settings.eligible[group]).length;
  const outside = first < 0 ? [] : present.filter((_, place) => place < first || place > last);
  // Only the two farthest can matter, and each test draws a floor.
  return [...new Set([outside[0], outside.at(-1)])]
    .filter((group) => group !== undefined)
    .flatMap((group) => {
      const pair = [group, present[present.indexOf(group) < first ? first : last]];
      const found = rateGap(
        pair.map((side) => summaries[side]),
        { ...settings, minGroup: FEWEST_BEHIND_A_RATE, comparisons },
      );
      return found && found.gap.low > FAR
        ? { group, gap: found.gap, pair: found.pair.map((side) => pair[side]) as GroupGap['pair'] }
        : [];
    })
    .sort((a, b) => b.gap.low - a.gap.low)[0];
}

export function measureRate(summaries: Summary[], settings: ParitySettings): Measure {
  const compared = steadied(summaries).map((summary, group) => (settings.eligible[group] ? summary : NOTHING));
  const minGroup = Math.min(settings.minGroup, FEWEST_BEHIND_A_RATE);
  return {
    byGroup: summaries.map(rateEstimate),
    gap: rateGap(compared, { ...settings, minGroup }),
    tooFew: tooFewIn([summaries], settings),
    outlier: findOutlier(steadied(summaries), settings),
  };
}

/**
 * The lowest rate of any group over the highest, as a gap in log rates with half a hit added (Walter 1975).
 * Its floor is the ratio that chance alone goes under. The pair has the higher group first.
 */
export function impactRatio(summaries: Summary[], { eligible, seed, comparisons }: ParitySettings): GroupGap | null {
  const groups = steadied(summaries)
    .map((summary, group) => ({ group, n: effectiveCount(summary), rate: summary.mean }))
    .filter(({ group }) => eligible[group]);
  const pooled = sum(groups.map(({ n, rate }) => n * rate)) / sum(groups.map(({ n }) => n));
  if (!(pooled > 0)) return null;
  const logRate = (hits: number, n: number) => Math.log((hits + 0.5) / (n + 0.5));
  const random = seededRandom(seed, 'impact ratio');
  const found = rangeGap(
    groups.map(({ group, n, rate }) => {
      const centre = logRate(n * rate, n);
      return { group, value: centre, centre, variance: 1 / (n * rate + 0.5) - 1 / (n + 1), freedom: Infinity };
    }),
    groups.map(({ n }) => {
      const hitsAt = binomialQuantiles(Math.round(n), pooled);
      return () => logRate(hitsAt(random()), Math.round(n));
    }),
    comparisons,
  );
  if (!found) return null;
  const [highest, lowest] = [1, -1].map((sign) => groups.reduce((a, b) => (sign * b.rate > sign * a.rate ? b : a)));
  const value = lowest.rate / highest.rate;
  const [low, high, floor] = [found.gap.high, found.gap.low, found.gap.floor].map((end) => Math.exp(-end));
  return {
    gap: { value, low: Math.min(low, value), high: Math.max(high, value), floor },
    pair: [highest.group, lowest.group],
  };
}

/** For each row, the share of its group's other class that it is ranked rightly against, with half for a tie. */
function placements(scores: Float64Array, isPositive: Uint8Array, { codes, count, weights }: Grouping): Float64Array {
  const placed = new Float64Array(scores.length);
  const cells = positionsByCode(pairCodes(codes, isPositive, 2), 2 * count);
  cells.forEach((others, cell) => {
    const order = weights && others.toSorted((a, b) => scores[a] - scores[b]);
    const sorted = order ? pick(scores, order) : pick(scores, others).sort();
    const below = new Float64Array(sorted.length + 1);
    for (let k = 0; k < sorted.length; k++) below[k + 1] = below[k] + (order ? weights[order[k]] : 1);
    for (const row of cells[cell ^ 1]) {
      const atMost = countAtMost(sorted, scores[row]);
      // Scores are probabilities, so this is the next number down, and counts those that are lower.
      const under =
        sorted[atMost - 1] === scores[row]
          ? countAtMost(sorted, scores[row] * (1 - Number.EPSILON) - Number.MIN_VALUE)
          : atMost;
      const share = (below[under] + below[atMost]) / 2 / below[sorted.length] || 0;
      placed[row] = isPositive[row] ? share : 1 - share;
    }
  });
  return placed;
}

/**
 * The area under the ROC curve, with the variance of DeLong, DeLong and Clarke-Pearson 1988. A group with few rows of a
 * class can look steady by luck, so in the gap none is taken as steadier than the groups are together.
 */
export function measureAuc(
  scores: Float64Array,
  isPositive: Uint8Array,
  grouping: Grouping,
  settings: ParitySettings,
): Measure {
  const [negatives, positives] = summariseWithin(placements(scores, isPositive, grouping), grouping, isPositive, 2);
  const groups = positives
    .map((positive, group) => ({
      group,
      value: positive.mean,
      sides: [negatives[group], positive],
      counts: [negatives[group].n, positive.n],
    }))
    .filter(({ sides }) => sides.every(({ n }) => n > 0));
  const pooled = [0, 1].map((side) => {
    const spreads = groups.map(({ sides, counts }) => sides[side].variance * (counts[side] - 1));
    return sum(spreads) / sum(groups.map(({ counts }) => counts[side] - 1)) || 0;
  });
  const measured = groups.map(({ group, value, sides, counts }) => ({
    group,
    value,
    centre: value,
    own: sum(sides.map(({ variance, n }) => variance / n)),
    usual: sum(counts.map((n, side) => pooled[side] / n)),
    variance: sum(sides.map(({ variance, n }, side) => Math.max(variance / n, pooled[side] / counts[side]))),
    freedom: Math.max(1, Math.min(...counts) - 1),
    fewest: Math.min(...counts),
  }));
  const byGroup: Measure['byGroup'] = positives.map(() => null);
  for (const { group, value, own, variance, fewest } of measured) {
    // As a rate among as many rows as have that variance, which keeps the interval inside 0 to 1.
    const spread = fewest < 30 ? variance : own;
    const n = spread > 0 && value > 0 && value < 1 ? (value * (1 - value)) / spread : fewest;
    byGroup[group] = rateEstimate({ rows: n, n, mean: value, variance: value * (1 - value) });
  }
  const tooFew = tooFewIn([negatives, positives], settings);
  const compared = measured.filter(({ group }) => settings.eligible[group] && !tooFew.includes(group));
  const normal = randomNormal.source(seededRandom(settings.seed, 'auc floor'));
  const gap = rangeGap(
    compared,
    compared.map(({ usual }) => normal(0, Math.sqrt(usual))),
    settings.comparisons,
  );
  return { byGroup, tooFew, gap: gap && { ...gap, gap: { ...gap.gap, high: Math.min(1, gap.gap.high) } } };
}

/** Equal bins that include their upper end, as scikit-learn's `calibration_curve` has them. */
export function binsOf(chances: Float64Array): Uint8Array {
  const bins = new Uint8Array(chances.length);
  for (let row = 0; row < bins.length; row++)
    while (bins[row] < BINS - 1 && (bins[row] + 1) * (1 / BINS) < chances[row]) bins[row]++;
  return bins;
}

/** How much the size of a normal figure exceeds the size of its mean, on average. */
function excessSize(mean: number, error: number): number {
  const z = mean / error;
  return error > 0 ? 2 * error * (Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI) - z * normalCdf(-z, 0, 1)) : 0;
}

/** For each group and bin: its share of the group's outcomes less its share of the chances, and the error of that. */
function binErrors(chances: Float64Array, happened: Uint8Array, grouping: Grouping) {
  const { codes, count, weights } = grouping;
  const bins = binsOf(chances);
  // A bin in which a rare outcome never came shows no spread, so the spread that the chances promise is the least taken.
  const [promised, totals] = [new Float64Array(count * BINS), new Float64Array(count)];
  chances.forEach((chance, row) => {
    const weight = weights?.[row] ?? 1;
    promised[codes[row] * BINS + bins[row]] += weight ** 2 * chance * (1 - chance);
    totals[codes[row]] += weight;
  });
  const residuals = new Float64Array(chances.length);
  const byBin = Array.from({ length: BINS }, (_, bin) => {
    for (let row = 0; row < bins.length; row++) residuals[row] = bins[row] === bin ? happened[row] - chances[row] : 0;
    return summariseByGroup(residuals, grouping);
  });
  return Array.from(totals, (total, group) =>
    byBin.map((summaries, bin) => {
      const { mean, variance, n } = summaries[group];
      return {
        miss: mean,
        share: total,
        error: Math.sqrt(Math.max(variance / n, promised[group * BINS + bin] / total ** 2)),
      };
    }),
  );
}

/**
 * The expected calibration error (Naeini, Cooper and Hauskrecht 2015). Noise only adds to it, and most in small groups,
 * so each interval reaches further down by the most that noise could have added.
 */
export function measureCalibration(
  chances: Float64Array,
  happened: Uint8Array,
  grouping: Grouping,
  settings: ParitySettings,
): Measure {
  const groups = binErrors(chances, happened, grouping).map((bins, group) => ({
    group,
    bins,
    value: sum(bins.map(({ miss }) => Math.abs(miss))),
    variance: sum(bins.map(({ error }) => error ** 2)),
    excess: sum(bins.map(({ miss, error }) => excessSize(Math.max(0, Math.abs(miss) - 2 * error), error))),
  }));
  const byGroup = groups.map(({ value, variance, excess }) => {
    const reach = Z95 * Math.sqrt(variance);
    return Number.isFinite(value)
      ? { value, low: Math.max(0, value - excess - reach), high: Math.min(1, value + reach) }
      : null;
  });
  const compared = groups.filter(({ group }) => settings.eligible[group] && byGroup[group]);
  if (compared.length < 2) return { byGroup, gap: null, tooFew: [] };

  const [top, bottom] = [1, -1].map((sign) => compared.reduce((a, b) => (sign * b.value > sign * a.value ? b : a)));
  const value = top.value - bottom.value;
  const reach = gapReach(compared.length, settings.comparisons);
  const total = sum(compared.map(({ bins }) => bins[0].share));
  const pooled = top.bins.map((_, bin) => sum(compared.map(({ bins }) => bins[bin].share * bins[bin].miss)) / total);
  const normal = randomNormal.source(seededRandom(settings.seed, 'calibration floor'))();
  const drawers = compared.map(
    ({ bins }) =>
      () =>
        bins.reduce((all, { error }, bin) => all + Math.abs(pooled[bin] + error * normal()), 0),
  );
  const gap: Gap = { value, low: 0, high: value, floor: noiseFloor(drawers, settings.comparisons) };
  let pair: GroupGap['pair'] = [top.group, bottom.group];
  for (const a of compared) {
    for (const b of compared.filter((other) => other !== a)) {
      const [difference, noise] = [a.value - b.value, reach * Math.sqrt(a.variance + b.variance)];
      gap.high = Math.min(1, Math.max(gap.high, difference + b.excess + noise));
      if (difference - a.excess - noise > gap.low)
        [gap.low, pair] = [difference - a.excess - noise, [a.group, b.group]];
    }
  }
  return { byGroup, gap: { gap, pair }, tooFew: [] };
}
