// Fairset's own construction: the union of a marginal set and a class-conditional one at a lower level. A union keeps
// the promises of both, so a rare class cannot be given up for the sake of the average.
import type { SetMethod } from '../method.js';
import { poolsBy, wholePool } from '../pools.js';

/** The coverage that every class is promised. */
export const guardOf = ({ alpha, guard }: { alpha: number; guard?: number }): number =>
  guard ?? Math.max(1 - 2 * alpha, (1 - alpha) / 2);

export const guarded: SetMethod = {
  guarantee: (coverage, guard = 'the guard') =>
    `At least ${coverage} coverage over all rows, and ${guard} for every class that has enough calibration rows. Nothing for groups.`,
  covers: 'overall',
  guardsClasses: true,
  fit({ calibration, scorer }, settings) {
    const overall = wholePool(calibration).threshold(settings.alpha);
    const own = poolsBy(calibration, 'labels', scorer.classes).map((pool) => pool.threshold(1 - guardOf(settings)));
    // A class with too few rows would join every set, so it goes unguarded.
    return {
      threshold: overall,
      byLabel: own.map((limit) => (limit === Infinity ? overall : Math.max(overall, limit))),
    };
  },
};
