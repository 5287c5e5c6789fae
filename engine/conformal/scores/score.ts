export const SCORE_NAMES = ['hinge', 'aps', 'raps', 'saps', 'pas'] as const;
export type ScoreName = (typeof SCORE_NAMES)[number];

/** A score and its parameters, as plain data that a report can store. */
export interface ScoreSpec {
  name: ScoreName;
  temperature: number;
  /** λ of RAPS and SAPS. */
  penalty: number;
  /** k of RAPS. */
  freeRanks: number;
  /** π of PAS. */
  classShares?: number[];
}

/**
 * How odd a label is: larger is odder. It must never fall as `rank` grows, so that a set is a run of the likeliest
 * labels. `rank` counts from 1, `above` is the probability of the labels before it, `top` that of the first, and
 * `u` is the row's uniform draw.
 */
export type ScoreFunction = (p: number, rank: number, above: number, top: number, u: number) => number;
