// CV+ (Barber, Candès, Ramdas and Tibshirani 2021): every training row calibrates, through the model that did not see it.
// With weights it is that of Prinster, Saria and Liu (2023).
import { conformalRank, conformalWeight } from '../threshold.js';
import { pick, range } from '../../stats/arrays.js';
import type { Ends } from '../apply/bounds.js';
import type { IntervalMethod } from '../method.js';
import { marginal } from '../methods/marginal.js';

function firstAbove(list: Float64Array, shift: number, value: number, from: number, to: number): number {
  while (from < to) {
    const middle = (from + to) >>> 1;
    if (shift + list[middle] <= value) from = middle + 1;
    else to = middle;
  }
  return from;
}

/**
 * Finds the k-th smallest of shifts[f] + lists[f][i] over all the ascending lists, by halving them, not merging them.
 * `before[f][i]` is how much the first i of a list count for.
 */
function shiftedSelector(lists: Float64Array[], before: Float64Array[], k: number): (shifts: Float64Array) => number {
  const folds = lists.length;
  const [from, to, cut] = [0, 1, 2].map(() => new Int32Array(folds));
  const lengths = lists.map(({ length }) => length);
  return (shifts) => {
    from.fill(0);
    to.set(lengths);
    // The least pivot so far that has k values at or below it.
    let answer = Infinity;
    for (;;) {
      let widest = 0;
      for (let f = 1; f < folds; f++) if (to[f] - from[f] > to[widest] - from[widest]) widest = f;
      if (to[widest] === from[widest]) return answer;
      const middle = (from[widest] + to[widest]) >>> 1;
      const pivot = shifts[widest] + lists[widest][middle];
      if (pivot >= answer) {
        to[widest] = middle;
        continue;
      }
      let atMost = 0;
      for (let f = 0; f < folds; f++)
        atMost += before[f][(cut[f] = firstAbove(lists[f], shifts[f], pivot, from[f], to[f]))];
      if (atMost >= k) answer = pivot;
      const moved = atMost >= k ? to : from;
      for (let f = 0; f < folds; f++) moved[f] = cut[f];
    }
  };
}

/** `residuals` are each fold's absolute out-of-fold errors; `predictions` are each fold's model's, for every row. */
export function cvPlusEnds(
  residuals: Float64Array[],
  predictions: Float64Array[],
  index: Int32Array,
  alpha: number,
  weights?: Float64Array[],
): Ends {
  const n = residuals.reduce((total, { length }) => total + length, 0);
  const orders = residuals.map((list) => range(list.length).sort((a, b) => list[a] - list[b]));
  const before = orders.map((order, f) => {
    const totals = new Float64Array(order.length + 1);
    order.forEach((place, i) => (totals[i + 1] = totals[i] + (weights ? weights[f][place] : 1)));
    return totals;
  });
  const needed = weights
    ? conformalWeight(Float64Array.from(weights.flatMap((own) => [...own])), alpha)
    : conformalRank(n, alpha);
  const select = shiftedSelector(
    residuals.map((list, f) => pick(list, orders[f])),
    before,
    needed,
  );
  const shifts = new Float64Array(residuals.length);
  const end = (row: number, sign: number) => {
    for (let f = 0; f < shifts.length; f++) shifts[f] = sign * predictions[f][row];
    return sign * select(shifts);
  };
  return { low: Float64Array.from(index, (row) => end(row, -1)), high: Float64Array.from(index, (row) => end(row, 1)) };
}

export const cvPlus: IntervalMethod = {
  ...marginal,
  guarantee: (coverage) =>
    `Usually close to ${coverage} coverage over all rows, but with folds of equal size it promises only 1 − 2α − √(2/n), for n training rows. Nothing for any one group.`,
  basis: 'byFold',
  outOfFold: true,
  ruleFor: (fitted, { byFold, index }, training, { alpha }) => ({
    ...fitted,
    ends: cvPlusEnds(training.byFold!, byFold!, index, alpha, training.weightsByFold),
  }),
};
