// Mondrian conformal prediction (Vovk, Lindsay, Nouretdinov and Gammerman 2003): one threshold a group.
import { poolsBy } from '../pools.js';
import type { Method } from '../method.js';

export const mondrian: Method = {
  guarantee: (coverage) =>
    `At least ${coverage} coverage in every group. Nothing about set size: harder groups get larger sets.`,
  covers: 'group',
  needsGroup: true,
  fit: ({ calibration, groupCount }, { alpha }) => ({
    // A group with no calibration rows keeps its guarantee only through full sets.
    threshold: Infinity,
    byGroup: poolsBy(calibration, 'groups', groupCount).map((pool) => pool.threshold(alpha)),
  }),
};
