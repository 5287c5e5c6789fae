// A calibration and a batch of rows, to sets or intervals. Every analysis comes this way, and so does the exported
// JavaScript: nothing in this folder may import from Node or from a package.
import type { Matrix } from '../../core/columns.js';
import { type Bounds, countIntervals, type Ends, type IntervalCounts, widen } from './bounds.js';
import { type Calibration, type Rule, type SetCalibration, thresholdFor, withTies } from './calibration.js';
import { countSets, type GroupedRows, type SetCounts } from './count.js';
import type { Draws } from './draws.js';
import { cheapestSize, nextEValue } from './e-values.js';
import { Scorer } from './scorer.js';

/** The rows `index` of a classifier's output. `groups` and `labels` have an entry for each of those. */
export interface SetBatch extends GroupedRows {
  /** A column for each of the calibration's classes, in its order. */
  probabilities: Matrix;
  draws?: Draws;
  /** For a method that compares a row with the calibration rows. */
  features?: Matrix;
  labels?: Int32Array;
  /** Lists each set's members, besides counting them. */
  list?: boolean;
}

/** The rows `index` of a regression model's output. `groups` has an entry for each of those, and the rest for every row. */
export interface IntervalBatch extends GroupedRows {
  point?: Bounds;
  quantiles?: Bounds;
  /** What each fold's model predicts. */
  byFold?: Float64Array[];
  truth?: Float64Array;
}

/** What sets and intervals have in common. An interval's size is its width. */
export interface Outcomes {
  sizes: Uint8Array | Uint16Array | Float64Array;
  covered: Uint8Array;
  empty: number;
  /** Each row's threshold, where it has one of its own. */
  thresholds?: Float64Array;
}

export interface Sets extends SetCounts, Pick<Outcomes, 'thresholds'> {
  /** Each row's chance of a miss, where it has one of its own. */
  levels?: Float64Array;
}

export interface Intervals extends IntervalCounts, Ends {}

function affordableSizes(scorer: Scorer, index: Int32Array, { total, count, price }: NonNullable<Rule['budget']>) {
  const [sizes, levels] = [new Uint16Array(index.length), new Float64Array(index.length)];
  const next = () => nextEValue(scorer, total, count);
  index.forEach((row, i) => {
    scorer.open(row);
    ({ size: sizes[i], level: levels[i] } = cheapestSize(next, scorer.classes, price));
  });
  return { sizes, levels };
}

/** The sets of each rule, from one pass over the batch for each way of ranking. */
export function applySets(
  { score, seed, empty }: Pick<SetCalibration, 'score' | 'seed' | 'empty'>,
  rules: Rule[],
  batch: SetBatch,
): Sets[] {
  const scored = new Scorer(batch.probabilities, score, seed, batch.draws);
  const plain = scored.byProbability();
  const sets = new Array<Sets>(rules.length);
  for (const scorer of new Set([scored, plain])) {
    const places = [...rules.keys()].filter((k) => (rules[k].basis === 'probability' ? plain : scored) === scorer);
    if (places.length === 0) continue;
    const own = places.map((k): Rule & Pick<Sets, 'levels'> => {
      const { budget } = rules[k];
      const rule = score.temperature === 1 ? rules[k] : withTies(rules[k]);
      return { ...rule, ...(budget && affordableSizes(scorer, batch.index, budget)) };
    });
    countSets(scorer, batch, own, empty, batch.labels, batch.list).forEach((counts, i) => {
      sets[places[i]] = { ...counts, levels: own[i].levels, thresholds: own[i].byRow };
    });
  }
  return sets;
}

/** The bounds that a rule widens, and whose scores calibrate it. */
export const boundsFor = (
  { basis }: Pick<Rule, 'basis'>,
  { point, quantiles }: Pick<IntervalBatch, 'point' | 'quantiles'>,
): Bounds => (basis === 'quantiles' ? quantiles : point)!;

function thresholdsOf(rule: Rule, { index, groups }: IntervalBatch): Float64Array {
  const thresholds = new Float64Array(index.length);
  if (!rule.byGroup || !groups) return thresholds.fill(rule.threshold);
  // The last is for groups that calibration did not see.
  const own = Float64Array.from({ length: rule.byGroup.length + 1 }, (_, group) => thresholdFor(rule, group));
  for (let i = 0; i < thresholds.length; i++) thresholds[i] = own[Math.min(groups[i], own.length - 1)];
  return thresholds;
}

export function applyIntervals(rule: Rule, batch: IntervalBatch): Intervals {
  const ends = rule.ends ?? widen(boundsFor(rule, batch), batch.index, rule.byRow ?? thresholdsOf(rule, batch));
  return { ...ends, ...countIntervals(ends, batch.truth, batch.index) };
}

/** `rule` is one of the calibration's `methods`. Two of them, `localized` and `cv-plus`, need their `ruleFor` first. */
export function apply(calibration: SetCalibration, rule: Rule, batch: SetBatch): Sets;
export function apply(calibration: Exclude<Calibration, SetCalibration>, rule: Rule, batch: IntervalBatch): Intervals;
export function apply(calibration: Calibration, rule: Rule, batch: SetBatch | IntervalBatch): Sets | Intervals;
export function apply(calibration: Calibration, rule: Rule, batch: SetBatch | IntervalBatch): Sets | Intervals {
  return calibration.kind === 'sets'
    ? applySets(calibration, [rule], batch as SetBatch)[0]
    : applyIntervals(rule, batch);
}
