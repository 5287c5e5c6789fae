// Fairset's own construction: a penalty on rank evens out set sizes without ever seeing a new row's group.
import { countSets } from '../apply/count.js';
import { type LabelledRows, thin } from '../rows.js';
import type { Fitted } from '../apply/calibration.js';
import { narrowest, sizeSpread } from '../sets/size-spread.js';
import { penalisedPool } from '../pools.js';
import type { SetMethod } from '../method.js';

const PENALTIES = [0, 0.0003, 0.001, 0.003, 0.01, 0.02, 0.035, 0.06, 0.1, 0.17, 0.3, 1];
const SIZE_ALLOWANCE = 0.05;

const penalised = (rows: LabelledRows, rankPenalty: number, alpha: number): Fitted => ({
  threshold: penalisedPool(rows, rankPenalty).threshold(alpha),
  rankPenalty,
});

export const equalSizeBlind: SetMethod = {
  guarantee: (coverage) =>
    `At least ${coverage} coverage over all rows. It narrows the size gap as far as 5% larger sets allow, and promises neither equal size nor equal coverage.`,
  covers: 'overall',
  needsTuning: true,
  needsRanks: true,
  fit({ scorer, tuning, calibration, groupCount }, { alpha, empty, minGroup }) {
    const rows = thin(tuning, Math.max(20_000, 200 * groupCount));
    const trials = PENALTIES.map((penalty) => penalised(rows, penalty, alpha));
    const candidates = countSets(scorer, rows, trials, empty).map(({ sizes }, i) => ({
      penalty: PENALTIES[i],
      // There are half as many tuning rows as test rows.
      ...sizeSpread(sizes, rows, groupCount, minGroup / 2),
    }));
    return penalised(calibration, narrowest(candidates, SIZE_ALLOWANCE).penalty, alpha);
  },
};
