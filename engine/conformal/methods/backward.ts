// Backward conformal prediction (Gauthier, Bach and Jordan 2025): fix the size, and report the coverage.
import { type LabelledRows, spread } from '../rows.js';
import { sum } from '../../stats/arrays.js';
import { eValue, surprise } from '../apply/e-values.js';
import { totalSurprise, trueSurprise } from './surprise.js';
import type { SetMethod, SetTraining } from '../method.js';

const LEVEL_ROWS = 5000;

function weightByRank({ ranks, weights }: LabelledRows, classes: number): Float64Array {
  const atRank = new Float64Array(classes + 1);
  for (let i = 0; i < ranks!.length; i++) atRank[ranks![i]] += weights ? weights[i] : 1;
  return atRank;
}

/** The smallest cap whose coverage on the calibration rows, never the test rows, reaches 1 − α. */
function smallestCap({ calibration, scorer }: SetTraining, alpha: number): number {
  const atRank = weightByRank(calibration, scorer.classes);
  const needed = (1 - alpha) * sum(atRank) - 1e-9;
  let covered = 0;
  return Math.max(
    1,
    atRank.findIndex((rows) => (covered += rows) >= needed),
  );
}

/** Each calibration row in turn plays the test row; its level is 1 / the e-value of the first label left out. */
function meanLevel({ calibration, scorer }: SetTraining, cap: number): number {
  if (cap >= scorer.classes) return 0;
  const { weights, index } = calibration;
  const [total, count] = [totalSurprise(calibration, scorer), weights ? sum(weights) : index.length];
  let [levels, played] = [0, 0];
  for (const i of spread(index.length, LEVEL_ROWS)) {
    const weight = weights ? weights[i] : 1;
    const others = total / weight - trueSurprise(calibration, scorer, i);
    scorer.open(index[i]);
    while (scorer.rank <= cap) scorer.next();
    levels += weight * Math.min(1, 1 / eValue(surprise(scorer.probability), others, count / weight - 1));
    played += weight;
  }
  return levels / played;
}

export const backward: SetMethod = {
  guarantee: () =>
    'Every set has the same size. Coverage is only promised to be about 1 minus the mean level, which is usually far below the coverage seen.',
  covers: 'nothing',
  basis: 'probability',
  needsRanks: true,
  fit(training, { alpha, cap }) {
    const atLeast = Math.min(cap ?? smallestCap(training, alpha), training.scorer.classes);
    return { threshold: -Infinity, atLeast, level: meanLevel(training, atLeast) };
  },
};
