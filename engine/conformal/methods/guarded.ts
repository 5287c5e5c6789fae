// Fairset's own construction: the union of a marginal set and a class-conditional one at a lower level. A union keeps
// the promises of both, so a rare class cannot be given up for the sake of the average.
import type { SetMethod, SetTraining } from '../method.js';
import { poolsBy, wholePool } from '../pools.js';

/** The coverage that every class is promised. */
export const guardOf = ({ alpha, guard }: { alpha: number; guard?: number }): number =>
  guard ?? Math.max(1 - 2 * alpha, (1 - alpha) / 2);

/** Each class's threshold at the guard. It is infinite for a class with too few rows. */
export const guardThresholds = ({ calibration, scorer }: SetTraining, guard: number): number[] =>
  poolsBy(calibration, 'labels', scorer.classes).map((pool) => pool.threshold(1 - guard));

export const guarded: SetMethod = {
  guarantee: (coverage, guard = 'the guard') =>
    `At least ${coverage} coverage over all rows, and ${guard} for every class that has enough calibration rows. Nothing for groups.`,
  covers: 'overall',
  guardsClasses: true,
  fit(training, settings) {
    const overall = wholePool(training.calibration).threshold(settings.alpha);
    const own = guardThresholds(training, guardOf(settings));
    // A class with too few rows would join every set, so it goes unguarded.
    return {
      threshold: overall,
      byLabel: own.map((limit) => (limit === Infinity ? overall : Math.max(overall, limit))),
    };
  },
};
