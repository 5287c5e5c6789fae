// Backward conformal prediction (Gauthier, Bach and Jordan 2025): fix the size, and report the coverage.
import { spread } from '../rows.js';
import { tally } from '../../stats/arrays.js';
import { eValue, surprise } from '../apply/e-values.js';
import { totalSurprise, trueSurprise } from './surprise.js';
import type { SetMethod, SetTraining } from '../method.js';

const LEVEL_ROWS = 5000;

/** The smallest cap whose coverage on the calibration rows, never the test rows, reaches 1 − α. */
function smallestCap({ calibration, scorer }: SetTraining, alpha: number): number {
  const rowsAtRank = tally(calibration.ranks, scorer.classes + 1);
  let covered = 0;
  const cap = rowsAtRank.findIndex((rows) => (covered += rows) >= (1 - alpha) * calibration.ranks.length - 1e-9);
  return Math.max(1, cap);
}

/** Each calibration row in turn plays the test row; its level is 1 / the e-value of the first label left out. */
function meanLevel({ calibration, scorer }: SetTraining, cap: number): number {
  if (cap >= scorer.classes) return 0;
  const [total, count] = [totalSurprise(calibration, scorer), calibration.index.length];
  const positions = spread(count, LEVEL_ROWS);
  let levels = 0;
  for (const i of positions) {
    const others = total - trueSurprise(calibration, scorer, i);
    scorer.open(calibration.index[i]);
    while (scorer.rank <= cap) scorer.next();
    levels += Math.min(1, 1 / eValue(surprise(scorer.probability), others, count - 1));
  }
  return levels / positions.length;
}

export const backward: SetMethod = {
  guarantee: () =>
    'Every set has the same size. Coverage is only promised to be about 1 minus the mean level, which is usually far below the coverage seen.',
  covers: 'nothing',
  basis: 'probability',
  fit(training, { alpha, cap }) {
    const atLeast = Math.min(cap ?? smallestCap(training, alpha), training.scorer.classes);
    return { threshold: -Infinity, atLeast, level: meanLevel(training, atLeast) };
  },
};
