import { pick, valuesByCode } from '../../stats/arrays.js';
import { threshold, thresholdsByKey } from '../threshold.js';
import { boundScores, type Bounds, type Ends, widen } from './bounds.js';
import { cvPlusEnds } from './cv-plus.js';

/** A regression model's output, with one entry for each row of the input. */
interface Forecasts {
  point?: Bounds;
  quantiles?: Bounds;
  /** What each fold's model predicts. */
  byFold?: Float64Array[];
  groups: Int32Array;
}

export interface Regression extends Forecasts {
  /** NaN where a row has no label. */
  truth: Float64Array;
  groupCount: number;
  /** The fold that each row was held out of, or −1. Only where `point` was predicted out of fold. */
  folds?: { codes: Int32Array; count: number };
}

interface IntervalMethod {
  widens: 'point' | 'quantiles' | 'byFold';
  needsGroup?: true;
  outOfFold?: true;
  guarantee: (coverage: string) => string;
}

const methods = {
  split: {
    widens: 'point',
    guarantee: (coverage) =>
      `At least ${coverage} coverage over all rows. Nothing for any one group: one width for all under-covers the noisier ones.`,
  },
  'split-mondrian': {
    widens: 'point',
    needsGroup: true,
    guarantee: (coverage) =>
      `At least ${coverage} coverage in every group. Nothing about width: noisier groups get wider intervals.`,
  },
  cqr: {
    widens: 'quantiles',
    guarantee: (coverage) =>
      `At least ${coverage} coverage over all rows. Widths follow the quantile model, which often evens out coverage but promises nothing for any one group.`,
  },
  'cqr-mondrian': {
    widens: 'quantiles',
    needsGroup: true,
    guarantee: (coverage) =>
      `At least ${coverage} coverage in every group. Nothing about width, nor for parts of a group.`,
  },
  'cv-plus': {
    widens: 'byFold',
    outOfFold: true,
    guarantee: (coverage) =>
      `Usually close to ${coverage} coverage over all rows, but with folds of equal size it promises only 1 − 2α − √(2/n), for n training rows. Nothing for any one group.`,
  },
  pooled: {
    widens: 'point',
    outOfFold: true,
    guarantee: (coverage) =>
      `No guarantee. It is near ${coverage} coverage if the final model errs as the fold models did.`,
  },
} satisfies Record<string, IntervalMethod>;

export type IntervalMethodName = keyof typeof methods;
export const INTERVAL_METHODS: Record<IntervalMethodName, IntervalMethod> = methods;
export const INTERVAL_METHOD_NAMES = Object.keys(methods) as [IntervalMethodName, ...IntervalMethodName[]];

/** Plain data, for the report. Beside `byGroup`, `threshold` serves groups that were not seen. */
export interface FittedIntervals {
  threshold: number;
  byGroup?: number[];
}

/** The bounds whose scores calibrate a method. */
export const boundsFor = (name: IntervalMethodName, { point, quantiles }: Forecasts): Bounds =>
  (INTERVAL_METHODS[name].widens === 'quantiles' ? quantiles : point)!;

function fitIntervals(
  name: IntervalMethodName,
  data: Regression,
  calibration: Int32Array,
  alpha: number,
): FittedIntervals {
  const scores = boundScores(boundsFor(name, data), data.truth, calibration);
  if (!INTERVAL_METHODS[name].needsGroup) return { threshold: threshold(scores, alpha) };
  const byGroup = thresholdsByKey(scores, pick(data.groups, calibration), data.groupCount, alpha);
  return { threshold: Infinity, byGroup };
}

/** The intervals of any method but CV+, for the rows of `index`. */
export function fittedEnds(name: IntervalMethodName, fitted: FittedIntervals, data: Forecasts, index: Int32Array) {
  const thresholds = new Float64Array(index.length).fill(fitted.threshold);
  const { byGroup } = fitted;
  for (let i = 0; byGroup && i < index.length; i++) thresholds[i] = byGroup[data.groups[index[i]]] ?? fitted.threshold;
  return widen(boundsFor(name, data), index, thresholds);
}

/** Each fold's absolute out-of-fold errors. */
export function foldResiduals({ point, truth, folds }: Regression, calibration: Int32Array): Float64Array[] {
  const scores = boundScores(point!, truth, calibration);
  return valuesByCode(scores, pick(folds!.codes, calibration), folds!.count);
}

/** Calibrates a method and makes its intervals for the test rows. */
export function makeIntervals(
  name: IntervalMethodName,
  data: Regression,
  { calibration, test }: { calibration: Int32Array; test: Int32Array },
  alpha: number,
): { fitted: FittedIntervals; ends: Ends } {
  const fitted = fitIntervals(name, data, calibration, alpha);
  const ends =
    name === 'cv-plus'
      ? cvPlusEnds(foldResiduals(data, calibration), data.byFold!, test, alpha)
      : fittedEnds(name, fitted, data, test);
  return { fitted, ends };
}
