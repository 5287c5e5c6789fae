// What became of the batch, overall and by group.
import { NO_LABEL } from '../../core/columns.js';
import { triage } from '../../conformal/selection/triage.js';
import { pick, range } from '../../stats/arrays.js';
import { type ByGroup, groupingOf, measureByGroup, type Scale } from '../../stats/by-group.js';
import { rateEstimate, summarise } from '../../stats/summary.js';
import type { Batch } from './batch.js';

export type Outcomes = Record<'deferred' | 'error' | 'coverage' | 'size', ByGroup>;

export function measureBatch(batch: Batch): Outcomes {
  const { read, rows, options } = batch;
  const truth = pick(read.labels, rows);
  const [deferred, wrong, covered] = [0, 1, 2].map(() => new Uint8Array(rows.length));
  const sizes = new Uint16Array(rows.length);
  triage(batch.scorer, batch, options, (i, set) => {
    wrong[i] = +(batch.labels[i] !== truth[i]);
    if (!set) return;
    deferred[i] = 1;
    sizes[i] = set.length;
    covered[i] = +set.includes(truth[i]);
  });

  function figure(values: Uint8Array | Uint16Array, scale: Scale, counts: (i: number) => unknown): ByGroup {
    const positions = range(rows.length).filter(counts);
    return measureByGroup(pick(values, positions), groupingOf(read, pick(rows, positions)), scale, options);
  }

  return {
    deferred: figure(deferred, 'rate', () => true),
    error: figure(wrong, 'rate', (i) => !deferred[i] && truth[i] !== NO_LABEL),
    coverage: figure(covered, 'rate', (i) => deferred[i] && truth[i] !== NO_LABEL),
    size: figure(sizes, 'size', (i) => deferred[i]),
  };
}

/** What another budget would do: the share deferred, and the share of the rest that is wrong. */
export function outcomesAt({ read, rows, confidence, labels, strata }: Batch, budget: number) {
  const deferred = new Uint8Array(rows.length);
  const [wrong, actedOn] = [new Uint8Array(rows.length), new Int32Array(rows.length)];
  let known = 0;
  for (const { members, cuts } of strata) {
    const actFrom = cuts.lowest(budget);
    for (let m = 0; m < members.length; m++) {
      const i = members[m];
      deferred[i] = +(confidence[i] < actFrom);
      if (deferred[i] || read.labels[rows[i]] === NO_LABEL) continue;
      wrong[known] = +(labels[i] !== read.labels[rows[i]]);
      actedOn[known++] = rows[i];
    }
  }
  const rate = (values: Uint8Array, index: Int32Array) =>
    rateEstimate(summarise(values, { units: read.units && pick(read.units, index) }));
  return { deferred: rate(deferred, rows), error: rate(wrong.subarray(0, known), actedOn.subarray(0, known)) };
}
