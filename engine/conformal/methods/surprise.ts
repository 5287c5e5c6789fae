// What calibration rows give to the e-values of `backward` and `adaptive-level`.
import { forEachRun } from '../apply/blocks.js';
import { surprise } from '../apply/e-values.js';
import type { Scorer } from '../apply/scorer.js';
import type { LabelledRows } from '../rows.js';

/** The surprise of the true label of the i-th of these rows. */
export function trueSurprise({ index, labels }: LabelledRows, scorer: Scorer, i: number): number {
  return surprise(scorer.probabilityOf(index[i], labels[i]));
}

function addSurprises(rows: LabelledRows, scorer: Scorer): number {
  let total = 0;
  forEachRun(scorer, rows.index, (from, to) => {
    let sum = total;
    for (let i = from; i < to; i++) sum += (rows.weights?.[i] ?? 1) * trueSurprise(rows, scorer, i);
    total = sum;
  });
  return total;
}

const totals = new WeakMap<LabelledRows, number>();

/** `scorer` is the one that labelled the rows. The total is kept, since no α changes it. */
export const totalSurprise = (rows: LabelledRows, scorer: Scorer): number =>
  totals.get(rows) ?? totals.set(rows, addSurprises(rows, scorer)).get(rows)!;
