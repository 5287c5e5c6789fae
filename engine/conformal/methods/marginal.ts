// Split conformal prediction (Papadopoulos et al. 2002; Vovk, Gammerman and Shafer 2005).
import { wholePool } from '../pools.js';
import type { Method } from '../method.js';

export const marginal: Method = {
  guarantee: (coverage) => `At least ${coverage} coverage over all rows. Nothing for any one group or class.`,
  covers: 'overall',
  fit: ({ calibration }, { alpha }) => ({ threshold: wholePool(calibration).threshold(alpha) }),
};
