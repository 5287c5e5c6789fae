import type { Matrix } from '../../core/columns.js';
import type { Scorer } from '../scores/scorer.js';
import type { LabelledRows, Rows } from '../sets/rows.js';
import type { EmptySets, Fitted, Rule } from '../sets/rule.js';

export interface MethodSettings {
  alpha: number;
  seed: number;
  empty: EmptySets;
  minGroup: number;
  clusters: number;
  strength: number;
  /** The mean size that `average-k` and `adaptive-level` aim at. */
  size?: number;
  cap?: number;
}

/** All that a method may learn from. No test label is here, so no method can cheat. */
export interface Training {
  scorer: Scorer;
  tuning: LabelledRows;
  calibration: LabelledRows;
  groupCount: number;
  /** Standardised, with a row for each row of the probabilities. */
  features?: Matrix;
}

/** The rows to make sets for. */
export interface Target {
  scorer: Scorer;
  rows: Rows;
  features?: Matrix;
}

export interface Method {
  /** What it promises at this coverage, such as "90%", and what it does not. */
  guarantee(coverage: string): string;
  /** It must be told a new row's group. */
  needsGroup?: true;
  needsTuning?: true;
  /** It aims at a size, and promises no particular coverage. */
  fixesSize?: true;
  /** Its sets depend on the calibration rows themselves, and on features. */
  needsFeatures?: true;
  /** It ranks by probability, whatever score was chosen. */
  ownScore?: true;
  fit(training: Training, settings: MethodSettings): Fitted;
  /** For a method whose rule is worked out row by row. `training` is given when it needs features. */
  ruleFor?(fitted: Fitted, target: Target, settings: Pick<MethodSettings, 'alpha' | 'seed'>, training?: Training): Rule;
}
