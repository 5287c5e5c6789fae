// Adaptive coverage policies with e-values (Gauthier, Bach and Jordan 2025, arXiv 2510.04318). The paper trains a
// network to minimise size + λ · level; here each row's minimum is found exactly.
import type { Scorer } from '../scores/scorer.js';
import { spread } from '../sets/rows.js';
import { eValue, surprise, totalSurprise, trueSurprise } from './e-values.js';
import type { Method } from './method.js';

export const DEFAULT_MEAN_SIZE = 2;
const SEARCH_CELLS = 2_000_000;
const BISECTIONS = 40;

/**
 * The size from 1 to `classes` with the least size + price · level, the larger on a tie. `eValueAt(k)` is the e-value
 * of the label at rank k + 1, and is asked for each k in turn.
 */
export function cheapestSize(eValueAt: (k: number) => number, classes: number, price: number) {
  let best = { size: classes, level: 0 };
  let cost = classes;
  let inside = eValueAt(0);
  for (let size = 1; size < classes && size <= cost; size++) {
    const outside = eValueAt(size);
    const own = size + price / outside;
    if (outside > Math.max(1, inside) && (own < cost || (own === cost && best.size < size))) {
      [best, cost] = [{ size, level: 1 / outside }, own];
    }
    inside = outside;
  }
  return best;
}

function nextEValue(scorer: Scorer, total: number, count: number): number {
  scorer.next();
  return eValue(surprise(scorer.probability), total, count);
}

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

export const adaptiveLevel: Method = {
  guarantee: () =>
    'Each row gets its own level, and misses divided by level average at most 1. No fixed coverage is promised, and the mean size is met only roughly.',
  fixesSize: true,
  ownScore: true,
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
  ruleFor(fitted, { scorer, rows }) {
    const { total, count, price } = fitted.budget!;
    const sizes = new Uint16Array(rows.index.length);
    const levels = new Float64Array(rows.index.length);
    rows.index.forEach((row, i) => {
      scorer.open(row);
      ({ size: sizes[i], level: levels[i] } = cheapestSize(
        () => nextEValue(scorer, total, count),
        scorer.classes,
        price,
      ));
    });
    return { ...fitted, sizes, levels };
  },
};
