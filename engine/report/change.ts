// Whether a figure has moved by more than noise, from the two intervals alone.
// The interval of a difference is recovered from its terms' intervals: Zou and Donner, Statistics in Medicine 27 (2008).
// The figures of a table are judged together, at a false discovery rate of 5% (Benjamini and Hochberg, JRSS B 57,
// 1995), with intervals widened to match (Benjamini and Yekutieli, JASA 100, 2005).
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import { type Estimate, isFound } from '../core/estimate.js';
import { qValues } from '../stats/false-discovery.js';
import { alike, type Pair, type PairedColumn } from './pairs.js';
import { type Column, estimateOf } from './report.js';

/** Gravest first. `changed` is beyond noise but neither better nor worse; `differs` has no interval to judge it by. */
export const OUTCOMES = ['worse', 'better', 'changed', 'within noise', 'differs', 'added', 'removed', 'same'] as const;

export interface Judged {
  outcome: (typeof OUTCOMES)[number];
  change: Estimate | number | null;
}

const LEVEL = 0.05;
const criticalValue = (level: number) => normalQuantile(1 - level / 2, 0, 1);

/** `after` minus `before`, with its interval stretched by `widening`. The two are taken as independent. */
export function difference(before: Estimate, after: Estimate, widening = 1): Estimate {
  const value = after.value - before.value;
  return {
    value,
    low: value - widening * Math.hypot(after.value - after.low, before.high - before.value),
    high: value + widening * Math.hypot(after.high - after.value, before.value - before.low),
  };
}

/** How many times over the change clears its 95% interval. */
function strength(before: Estimate, after: Estimate): number {
  if (before.value === after.value) return 0;
  const { value, low, high } = difference(before, after);
  if (!Number.isFinite(value)) return after.low > before.high || after.high < before.low ? Infinity : 0;
  return Math.abs(value) / (value > 0 ? value - low : high - value);
}

/** The factor that keeps false alarms to 5% of the changes flagged among these. */
function wideningFor(strengths: number[]): number {
  const ps = strengths.map((found) => 2 * normalCdf(-found * criticalValue(LEVEL), 0, 1));
  const flagged = Math.max(1, qValues(ps).filter((q) => isFound({ q })).length);
  return criticalValue((LEVEL * flagged) / Math.max(1, ps.length)) / criticalValue(LEVEL);
}

/** The figure on a scale where lower is better. */
function loss({ value, low, high }: Estimate, { better }: Column): Estimate {
  const centre = typeof better === 'object' ? better.near : 0;
  const mirrored = better === 'higher' || (typeof better === 'object' && value < centre);
  return mirrored
    ? { value: centre - value, low: centre - high, high: centre - low }
    : { value: value - centre, low: low - centre, high: high - centre };
}

function judge(pair: Pair, { column, earlier }: PairedColumn, widening: number): Judged {
  if (pair.before === undefined) return { outcome: 'added', change: null };
  if (pair.after === undefined) return { outcome: 'removed', change: null };
  if (alike(pair.before, pair.after)) return { outcome: 'same', change: null };
  const [before, after] = [estimateOf(pair.before), estimateOf(pair.after)];
  if (!before || !after) {
    const plain = typeof pair.before === 'number' && typeof pair.after === 'number';
    return { outcome: 'differs', change: plain ? Number(pair.after) - Number(pair.before) : null };
  }
  if (widening === Infinity) return { outcome: 'within noise', change: after.value - before.value };
  const change = difference(before, after, widening);
  if (strength(before, after) <= widening) return { outcome: 'within noise', change };
  const [was, is] = [loss(before, earlier), loss(after, column)];
  // A figure that crosses its target can move a long way and end no farther from it.
  if (column.better === 'neither' || strength(was, is) <= widening) return { outcome: 'changed', change };
  return { outcome: is.value > was.value ? 'worse' : 'better', change };
}

/** The outcome of each pair in each of one table's columns. `byChance` says that only luck separates the reports. */
export function judgeTable(columns: PairedColumn[], byChance: boolean): Judged[][] {
  const strengths = columns
    .flatMap(({ pairs }) => pairs)
    .flatMap((pair) => {
      const [before, after] = [estimateOf(pair.before), estimateOf(pair.after)];
      return before && after && !alike(pair.before, pair.after) ? [strength(before, after)] : [];
    });
  const widening = byChance ? Infinity : wideningFor(strengths);
  return columns.map((column) => column.pairs.map((pair) => judge(pair, column, widening)));
}
