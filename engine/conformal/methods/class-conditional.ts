// Class-conditional conformal prediction (Vovk 2012): each candidate label has its own threshold.
import { poolsBy } from '../pools.js';
import type { SetMethod } from '../method.js';

export const classConditional: SetMethod = {
  guarantee: (coverage) =>
    `At least ${coverage} coverage of every true class, even if class frequencies shift. Nothing for groups, and a class with few rows joins every set.`,
  covers: 'class',
  fit: ({ calibration, scorer }, { alpha }) => ({
    threshold: Infinity,
    byLabel: poolsBy(calibration, 'labels', scorer.classes).map((pool) => pool.threshold(alpha)),
  }),
};
