// Mondrian conformal prediction (Vovk, Lindsay, Nouretdinov and Gammerman 2003) with a threshold for each group and
// class: the sets' form of equalised odds.
import { pairCodes } from '../../stats/arrays.js';
import type { SetMethod } from '../method.js';
import { thresholdsByKey } from '../threshold.js';

export const mondrianClass: SetMethod = {
  guarantee: (coverage) =>
    `At least ${coverage} coverage of every class in every group. Nothing about set size, and a class with few rows in a group joins all of that group's sets.`,
  covers: 'cell',
  needsGroup: true,
  fit({ calibration, groupCount, scorer: { classes } }, { alpha }) {
    const { scores, groups, labels, weights } = calibration;
    const all = thresholdsByKey(scores, pairCodes(groups, labels, classes), groupCount * classes, alpha, weights);
    const byCell = Array.from({ length: groupCount }, (_, group) => all.slice(group * classes, (group + 1) * classes));
    return { threshold: Infinity, byCell };
  },
};
