import type { Matrix } from '../core/columns.js';
import type { Threads } from '../core/jobs.js';
import type { IntervalBatch, SetBatch } from './apply/apply.js';
import type { EmptySets, Fitted, Rule } from './apply/calibration.js';
import type { Scorer } from './apply/scorer.js';
import type { LabelledRows, ScoredRows } from './rows.js';

export interface Settings {
  alpha: number;
  seed: number;
  minGroup: number;
}

/** All that a method may learn from. No test label is here, so no method can cheat. */
export interface Training {
  tuning: ScoredRows;
  calibration: ScoredRows;
  groupCount: number;
}

/** A way to calibrate sets or intervals. */
export interface Method<Learns = Training, Takes = Settings, Batch = unknown> {
  /** What it promises at this coverage, such as "90%", and what it does not. */
  guarantee(coverage: string, guard?: string): string;
  /** Where it promises 1 − α: over all rows, on average over classes, or in every class, group or pair of the two. */
  covers: 'overall' | 'macro' | 'class' | 'group' | 'cell' | 'nothing';
  /** It also promises every class a lower coverage, the guard. */
  guardsClasses?: true;
  basis?: Fitted['basis'];
  /** It must be told a new row's group. */
  needsGroup?: true;
  /** What rows get whose group calibration did not see, if not an infinite threshold. */
  unseenGroup?: string;
  needsTuning?: true;
  /** It cannot take sample weights. Every other method must give them to its thresholds. */
  unweighted?: true;
  /** For a method whose thresholds by group match mean sizes, not coverage: each group's rows that did so. */
  sizesMatchedOn?(training: Learns): number[];
  fit(training: Learns, settings: Takes): Fitted;
  /** For a method that compares each new row with the calibration rows themselves, and so cannot be exported. */
  ruleFor?(fitted: Fitted, batch: Batch, training: Learns, settings: Settings): Rule;
}

export interface SetSettings extends Settings {
  empty: EmptySets;
  clusters: number;
  strength: number;
  /** The mean size that `average-k` and `adaptive-level` aim at. */
  size?: number;
  cap?: number;
  guard?: number;
}

export interface SetTraining extends Training {
  scorer: Scorer;
  tuning: LabelledRows;
  calibration: LabelledRows;
  /** Standardised, with a row for each row of the probabilities. */
  features?: Matrix;
  threads?: Threads;
}

export interface SetMethod extends Method<SetTraining, SetSettings, SetBatch> {
  needsFeatures?: true;
  needsRanks?: true;
}

export interface IntervalTraining extends Training {
  /** The calibration rows' scores, by the fold that each was held out of. */
  byFold?: Float64Array[];
  weightsByFold?: Float64Array[];
}

export interface IntervalMethod extends Method<IntervalTraining, Settings, IntervalBatch> {
  basis: 'point' | 'quantiles' | 'byFold';
  /** It calibrates on predictions made out of fold. */
  outOfFold?: true;
}
