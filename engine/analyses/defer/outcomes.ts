// What became of the batch, overall and by group.
import { NO_LABEL } from '../../core/columns.js';
import { triage } from '../../conformal/selection/triage.js';
import { pick, range } from '../../stats/arrays.js';
import { type ByGroup, groupingOf, measureByGroup, type Scale } from '../../stats/by-group.js';
import { rateEstimate, summarise, summariseByGroup } from '../../stats/summary.js';
import type { Batch } from './batch.js';

export type BatchFigures = Record<'deferred' | 'error' | 'coverage' | 'size', ByGroup>;

export function measureBatch(batch: Batch): BatchFigures {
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

/** What some budget would do: the share deferred, the share of the rest that is wrong, and both in each true class. */
function figuresAt({ read, rows, confidence, labels, strata }: Batch, budget: number) {
  const [deferred, missed] = [new Uint8Array(rows.length), new Uint8Array(rows.length)];
  const truth = pick(read.labels, rows);
  for (const { members, cuts } of strata) {
    const actFrom = cuts.lowest(budget);
    for (let m = 0; m < members.length; m++) {
      const i = members[m];
      deferred[i] = +(confidence[i] < actFrom);
      missed[i] = +(!deferred[i] && labels[i] !== truth[i]);
    }
  }
  const units = read.units && pick(read.units, rows);
  // One more class, and a second state, take the cases that a figure leaves out.
  const classes = read.classes.length;
  const byClass = { codes: truth.map((label) => (label === NO_LABEL ? classes : label)), count: classes + 1, units };
  const byState = { codes: deferred.map((isDeferred, i) => isDeferred | +(truth[i] === NO_LABEL)), count: 2, units };
  return {
    budget,
    deferred: rateEstimate(summarise(deferred, { units })),
    error: rateEstimate(summariseByGroup(missed, byState)[0]),
    deferredByClass: summariseByGroup(deferred, byClass).slice(0, classes),
    missedByClass: summariseByGroup(missed, byClass).slice(0, classes),
  };
}

export type BudgetFigures = ReturnType<typeof figuresAt>;

const BUDGETS = [0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5];

/** Lowest first, with the one in use among them. */
export const everyBudget = (batch: Batch): BudgetFigures[] =>
  [...new Set([...BUDGETS, batch.options.budget])].sort((a, b) => a - b).map((budget) => figuresAt(batch, budget));
