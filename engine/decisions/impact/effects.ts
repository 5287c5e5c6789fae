// What an arm's sets do for each group against another arm, and maxROR ("Beyond Procedure", arXiv 2602.16794).
// The intervals and the floor are Fairset's own.
import { randomNormal } from 'd3-random';
import type { Estimate } from '../../core/estimate.js';
import { DRAWS } from '../../stats/floor.js';
import { type GroupGap, rangeGap } from '../../stats/gap.js';
import { seededRandom } from '../../stats/random.js';
import { tQuantile } from '../../stats/student.js';
import { type Combination, type Covariance, covarianceOf } from './covariance.js';
import { type Bins, type Means, smallSampleFactor } from './means.js';
import type { LogitModel } from './model.js';

/** The log odds of each cell, with the entry and weight that carry its error in `covariance`. */
interface LogOdds {
  covariance: Covariance;
  at(cell: number): { value: number; index: number; weight: number };
}

const logit = (p: number) => Math.log(p / (1 - p));

export const logOddsOfAccuracy = ({ summaries, covariance }: Means): LogOdds => ({
  covariance,
  at(cell) {
    const p = summaries[cell].mean;
    return { value: logit(p), index: cell, weight: 1 / (p * (1 - p)) };
  },
});

export const logOddsOfModel = ({ design, fit }: LogitModel): LogOdds | null =>
  fit && {
    covariance: fit.covariance,
    at: (cell) => ({
      value: fit.coefficients[design.coefficientOf[cell]],
      index: design.coefficientOf[cell],
      weight: 1,
    }),
  };

export interface Effect {
  group: number;
  /** The fewer of the group's items in the two arms. */
  items: number;
  gain: Estimate;
  oddsRatio: Estimate;
  /** One of its two cells is all right or all wrong, so both were given half an item of each kind. */
  corrected: boolean;
  log: { value: number; variance: number; freedom: number; contrast?: Combination };
}

interface Accuracies {
  groups: number;
  byCell: Bins;
  /** Observed. */
  accuracy: Means;
  logOdds: LogOdds;
}

/** Haldane and Anscombe's correction with Woolf's variance, counting items: repeats add no evidence to a pure cell. */
function correctedEffect({ accuracy }: Accuracies, cells: number[], clusters: Int32Array) {
  const [aided, alone] = cells.map((cell) => {
    const p = (clusters[cell] * accuracy.summaries[cell].mean + 0.5) / (clusters[cell] + 1);
    return { p, variance: (p * (1 - p)) / (clusters[cell] + 1), information: p * (1 - p) * (clusters[cell] + 1) };
  });
  return {
    value: logit(aided.p) - logit(alone.p),
    variance: 1 / aided.information + 1 / alone.information,
    gainVariance: aided.variance + alone.variance,
    contrast: undefined,
  };
}

function pairedEffect({ accuracy, logOdds }: Accuracies, cells: number[], clusters: number) {
  const [aided, alone] = cells.map((cell) => logOdds.at(cell));
  const contrast: Combination = [
    [aided.index, aided.weight],
    [alone.index, -alone.weight],
  ];
  const gain = cells.map((cell, i) => [cell, i === 0 ? 1 : -1] as const);
  return {
    value: aided.value - alone.value,
    variance: smallSampleFactor(clusters) * covarianceOf(logOdds.covariance, contrast),
    gainVariance: smallSampleFactor(clusters) * covarianceOf(accuracy.covariance, gain),
    contrast,
  };
}

/** Against the arm `base`. Null where the group has fewer than two items, or participants, in either. */
export function effectOf(accuracies: Accuracies, arm: number, base: number, group: number): Effect | null {
  const { groups, byCell, accuracy } = accuracies;
  const cells = [arm * groups + group, base * groups + group];
  const clusters = Math.min(...cells.map((cell) => byCell.clusters[cell]));
  if (clusters < 2) return null;
  const [aided, alone] = cells.map((cell) => accuracy.summaries[cell].mean);
  const corrected = [aided, alone].some((p) => p === 0 || p === 1);
  const { gainVariance, ...log } = corrected
    ? correctedEffect(accuracies, cells, byCell.clusters)
    : pairedEffect(accuracies, cells, clusters);
  const t = tQuantile(0.975, clusters - 1);
  const [gain, gainReach, logReach] = [aided - alone, t * Math.sqrt(gainVariance), t * Math.sqrt(log.variance)];
  return {
    group,
    items: Math.min(...cells.map((cell) => byCell.items[cell])),
    gain: { value: gain, low: Math.max(-1, gain - gainReach), high: Math.min(1, gain + gainReach) },
    oddsRatio: {
      value: Math.exp(log.value),
      low: Math.exp(log.value - logReach),
      high: Math.exp(log.value + logReach),
    },
    corrected,
    log: { ...log, freedom: clusters - 1 },
  };
}

/**
 * A group's variance without the part that it shares with the others, which cancels in a ratio of odds ratios: an able
 * participant lifts every group alike. Groups that share no item and no participant keep their whole variance.
 */
function unsharedVariance(own: Effect, all: Effect[], covariance: Covariance): number {
  const { contrast, variance, freedom } = own.log;
  if (!contrast) return variance;
  const againstOthers = all.flatMap((other): Combination => {
    if (other === own) return contrast;
    return (other.log.contrast ?? []).map(([index, weight]) => [index, -weight / (all.length - 1)]);
  });
  return smallSampleFactor(freedom + 1) * covarianceOf(covariance, contrast, againstOthers);
}

let lastDraws = { key: '', draws: [] as Float64Array[] };

/** Standard normal draws for each group. Every arm's floor scales the same ones, so they are kept. */
function standardDraws(seed: number, groups: number): Float64Array[] {
  const key = `${seed} ${groups}`;
  if (key === lastDraws.key) return lastDraws.draws;
  const normal = randomNormal.source(seededRandom(seed, 'maxROR floor'));
  const draws = Array.from({ length: groups }, () => new Float64Array(DRAWS));
  const drawers = draws.map(() => normal());
  for (let draw = 0; draw < DRAWS; draw++)
    for (let group = 0; group < groups; group++) draws[group][draw] = drawers[group]();
  return (lastDraws = { key, draws }).draws;
}

/** The largest odds ratio over the smallest, less 1. Its interval and floor hold for all `comparisons` arms at once. */
export function maxRor(effects: Effect[], { covariance }: LogOdds, comparisons: number, seed: number): GroupGap | null {
  const means = effects.map((effect) => ({
    group: effect.group,
    value: effect.log.value,
    centre: effect.log.value,
    variance: unsharedVariance(effect, effects, covariance),
    freedom: effect.log.freedom,
  }));
  const draws = standardDraws(seed, effects.length);
  const drawers = means.map(({ variance }, group) => {
    let next = 0;
    return () => Math.sqrt(variance) * draws[group][next++];
  });
  const found = rangeGap(means, drawers, comparisons);
  if (!found) return null;
  const [value, low, high, floor] = (['value', 'low', 'high', 'floor'] as const).map((x) => Math.expm1(found.gap[x]));
  return { pair: found.pair, gap: { value, low, high, floor } };
}
