// Adaptive coverage policies with e-values (Gauthier, Bach and Jordan 2025, arXiv 2510.04318). The paper trains a
// network to minimise size + λ · level; here each row's minimum is found exactly.
import { cheapestSize, nextEValue } from '../apply/e-values.js';
import { spread } from '../rows.js';
import { totalSurprise, trueSurprise } from './surprise.js';
import type { SetMethod } from '../method.js';

export const DEFAULT_MEAN_SIZE = 2;
const SEARCH_CELLS = 2_000_000;
const BISECTIONS = 40;

/** The largest price at which the mean size is at most `target`. Size grows with the price. */
function largestPrice(meanSize: (price: number) => number, target: number): number {
  let [low, high] = [0, 1];
  while (meanSize(high) <= target && high < 2 ** 40) [low, high] = [high, 2 * high];
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    if (meanSize(middle) <= target) low = middle;
    else high = middle;
  }
  return low;
}

export const adaptiveLevel: SetMethod = {
  guarantee: () =>
    'Each row gets its own level, and misses divided by level average at most 1. No fixed coverage is promised, and the mean size is met only roughly.',
  covers: 'nothing',
  unweighted: true,
  basis: 'probability',
  fit({ calibration, scorer }, { size = DEFAULT_MEAN_SIZE }) {
    const { classes } = scorer;
    const [total, count] = [totalSurprise(calibration, scorer), calibration.index.length];
    const leftOut = Array.from(
      spread(count, Math.min(20_000, Math.max(500, Math.floor(SEARCH_CELLS / classes)))),
      (i) => {
        const others = total - trueSurprise(calibration, scorer, i);
        scorer.open(calibration.index[i]);
        return Float64Array.from({ length: classes }, () => nextEValue(scorer, others, count - 1));
      },
    );
    const meanSize = (price: number) =>
      leftOut.reduce((sizes, eValues) => sizes + cheapestSize((k) => eValues[k], classes, price).size, 0) /
      leftOut.length;
    const price = largestPrice(meanSize, size);
    return { threshold: -Infinity, budget: { total, count, price, meanSize: meanSize(price) } };
  },
};
