// Mondrian conformal prediction (Vovk, Lindsay, Nouretdinov and Gammerman 2003) with a threshold for each group and
// class: the sets' form of equalised odds.
import type { SetMethod } from '../method.js';
import { cellPools } from '../pools.js';

export const mondrianClass: SetMethod = {
  guarantee: (coverage) =>
    `At least ${coverage} coverage of every class in every group. Nothing about set size, and a class with few rows in a group joins all of that group's sets.`,
  covers: 'cell',
  needsGroup: true,
  fit({ calibration, groupCount, scorer: { classes } }, { alpha }) {
    const all = cellPools(calibration, groupCount, classes).map((pool) => pool.threshold(alpha));
    const byCell = Array.from({ length: groupCount }, (_, group) => all.slice(group * classes, (group + 1) * classes));
    return { threshold: Infinity, byCell };
  },
};
