// Conformal e-values (Gauthier, Bach and Jordan 2025), and the level that each row can afford (arXiv 2510.04318).
import type { Scorer } from './scorer.js';

export const surprise = (p: number): number => -Math.log(Math.min(1, Math.max(p, 1e-12)));

/** The e-value of a label with this surprise, against `count` calibration rows whose surprises sum to `total`. */
export const eValue = (own: number, total: number, count: number): number =>
  own === 0 ? 0 : ((count + 1) * own) / (total + own);

/** Steps to the open row's next label. */
export function nextEValue(scorer: Scorer, total: number, count: number): number {
  scorer.next();
  return eValue(surprise(scorer.probability), total, count);
}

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
