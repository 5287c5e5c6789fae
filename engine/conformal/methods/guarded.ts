// Fairset's own construction: the union of a marginal set and a class-conditional one at a lower level. A union keeps
// the promises of both, so a rare class cannot be given up for the sake of the average.
import type { SetMethod } from '../method.js';
import { threshold, thresholdsByKey } from '../threshold.js';

/** The coverage that every class is promised. */
export const guardOf = ({ alpha, guard }: { alpha: number; guard?: number }): number =>
  guard ?? Math.max(1 - 2 * alpha, (1 - alpha) / 2);

export const guarded: SetMethod = {
  guarantee: (coverage, guard = 'the guard') =>
    `At least ${coverage} coverage over all rows, and ${guard} for every class that has enough calibration rows. Nothing for groups.`,
  covers: 'overall',
  guardsClasses: true,
  fit({ calibration: { scores, labels, weights }, scorer }, settings) {
    const overall = threshold(scores, settings.alpha, weights);
    const own = thresholdsByKey(scores, labels, scorer.classes, 1 - guardOf(settings), weights);
    // A class with too few rows would join every set, so it goes unguarded.
    return {
      threshold: overall,
      byLabel: own.map((limit) => (limit === Infinity ? overall : Math.max(overall, limit))),
    };
  },
};
