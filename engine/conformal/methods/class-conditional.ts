// Class-conditional conformal prediction (Vovk 2012): each candidate label has its own threshold.
import { thresholdsByKey } from '../threshold.js';
import type { SetMethod } from '../method.js';

export const classConditional: SetMethod = {
  guarantee: (coverage) =>
    `At least ${coverage} coverage of every true class, even if class frequencies shift. Nothing for groups, and a class with few rows joins every set.`,
  covers: 'class',
  fit: ({ calibration, scorer }, { alpha }) => ({
    threshold: Infinity,
    byLabel: thresholdsByKey(calibration.scores, calibration.labels, scorer.classes, alpha, calibration.weights),
  }),
};
