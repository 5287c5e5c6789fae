// A calibration holds all that making a new row's set or interval needs, as plain data. docs/report-format.md describes it.
import type { ScoreCells } from '../../core/columns.js';
import type { ScoreSpec } from './scores.js';

export const CALIBRATION_VERSION = 2;

/** What a method fits. A label or value is in when its score is at most the most particular threshold that applies. */
export interface Fitted {
  threshold: number;
  /** A group that calibration did not see takes `threshold`. */
  byGroup?: number[];
  byLabel?: number[];
  /** By group, then by label. A group that calibration did not see takes `byLabel`, or else `threshold`. */
  byCell?: number[][];
  /** Added to a score once for each step of its rank. */
  rankPenalty?: number;
  /** So many of the likeliest labels are in every set. */
  atLeast?: number;
  /** `adaptive-level`: the sum and number of calibration scores, and the labels that a whole unit of level is worth. */
  budget?: { total: number; count: number; price: number; meanSize: number };
  /** `localized`: the kernel's width, in standard deviations of the features. */
  bandwidth?: number;
  /** For readers only: the cluster of each label or group, where −1 is the null cluster. */
  clusters?: number[];
  /** For readers only: the mean level of `backward`, leaving one calibration row out. */
  level?: number;
  /** For readers only: where the method promises 1 − α. */
  covers?: 'overall' | 'macro' | 'class' | 'group' | 'cell' | 'nothing';
  /** What is scored. Sets take the calibration's score unless this is `probability`; intervals widen one of the others. */
  basis?: 'probability' | 'point' | 'quantiles' | 'byFold';
}

/** What is fitted, with anything that was worked out for one batch. The arrays here have one entry a row. */
export interface Rule extends Fitted {
  byRow?: Float64Array;
  /** Each set is this many of the likeliest labels. */
  sizes?: Uint16Array;
  /** The intervals themselves. */
  ends?: { low: Float64Array; high: Float64Array };
}

/** An empty set gets the likeliest label (`fill`) or stays empty (`keep`). */
export type EmptySets = 'fill' | 'keep';

/** Where a file holds each thing, by the name of the option that says so. */
export interface Columns {
  probabilities?: string;
  logits?: string;
  percent?: boolean;
  outOf?: number;
  scoreLabels?: string;
  /** The classes in the order of a matrix's columns or a list's entries. */
  classes?: string[];
  /** The identifier that a row's random draw comes from. */
  key?: string;
  prediction?: string;
  lower?: string;
  upper?: string;
  scale?: string;
  foldPredictions?: string;
  label?: string;
  split?: string;
  unit?: string;
  weight?: string;
  time?: string;
  fold?: string;
  features?: string[];
  calibration?: string;
  where?: string[];
}

interface Shared {
  version: typeof CALIBRATION_VERSION;
  alpha: number;
  seed: number;
  groups: string[];
  /** A group's name is its value in each of these columns, joined by " × ". A band includes its lower cut. */
  groupBy: { column: string; cuts?: number[] }[];
  columns: Columns;
  /** How many folds were tested. Every row in use then calibrates. */
  folds?: number;
  methods: Record<string, Fitted>;
}

export interface SetCalibration extends Shared {
  kind: 'sets';
  classes: string[];
  /** For a query. A matrix file has none, nor have scores that each row names for itself. */
  scoreCells?: ScoreCells;
  score: ScoreSpec;
  empty: EmptySets;
}

export interface IntervalCalibration extends Shared {
  kind: 'intervals';
}

export type Calibration = SetCalibration | IntervalCalibration;

export const usesGroup = ({ byGroup, byCell }: Fitted): boolean => byGroup !== undefined || byCell !== undefined;

/** The threshold of one label of one row. `group` may be any number that is no group's. */
export const thresholdFor = ({ threshold, byGroup, byLabel, byCell }: Fitted, group: number, label = -1): number =>
  byCell?.[group]?.[label] ?? byLabel?.[label] ?? byGroup?.[group] ?? threshold;

/** Whether probabilities are worked out from a row's numbers. Platforms differ in the last digit of those. */
export const worksOutProbabilities = ({ score, columns, scoreCells }: SetCalibration): boolean =>
  score.temperature !== 1 || columns.logits !== undefined || !!scoreCells?.includes(null);

/** The same rule, under which a score ties with a threshold that it passes by no more than a rounding error. */
export function withTies<Some extends Fitted>(rule: Some): Some {
  const raise = (threshold: number) => threshold + 1e-12;
  return {
    ...rule,
    threshold: raise(rule.threshold),
    byGroup: rule.byGroup?.map(raise),
    byLabel: rule.byLabel?.map(raise),
    byCell: rule.byCell?.map((own) => own.map(raise)),
  };
}
