export const SCORE_NAMES = ['hinge', 'aps', 'raps', 'saps', 'pas'] as const;
export type ScoreName = (typeof SCORE_NAMES)[number];

/** A score and its parameters. */
export interface ScoreSpec {
  name: ScoreName;
  temperature: number;
  /** λ of RAPS and SAPS. */
  penalty: number;
  /** k of RAPS. */
  freeRanks: number;
  /** π of PAS (Ding, Fermanian and Salmon 2025, arXiv 2507.06867), which is the hinge score of p / π. */
  classShares?: number[];
  /** For ordered classes: their numbers, from the lowest class to the highest. */
  order?: number[];
}

export const DEFAULT_PENALTY: Partial<Record<ScoreName, number>> = { raps: 0.01, saps: 0.2 };

/** Whether the score takes a random draw for each row. */
export const isRandomised = (name: ScoreName): boolean => name !== 'hinge' && name !== 'pas';

/**
 * How odd a label is: larger is odder. It must never fall as `rank` grows, so that a set is a run of the likeliest
 * labels. `rank` counts from 1, `above` is the probability of the labels before it, `top` that of the first, and
 * `u` is the row's uniform draw.
 */
export type ScoreFunction = (p: number, rank: number, above: number, top: number, u: number) => number;

/** Sadinle, Lei and Wasserman (2019), "Least ambiguous set-valued classifiers with bounded error levels". */
export const hinge = (p: number): number => 1 - p;

/** Angelopoulos, Bates, Malik and Jordan (2021). With no penalty it is APS (Romano, Sesia and Candès 2020). */
export function raps(penalty: number, freeRanks: number): ScoreFunction {
  return (p, rank, above, _top, u) => above + u * p + penalty * Math.max(0, rank - freeRanks);
}

/** Huang et al. (2024), "Conformal prediction for deep classifier via label ranking". */
export function saps(penalty: number): ScoreFunction {
  return (_p, rank, _above, top, u) => (rank === 1 ? u * top : top + (rank - 2 + u) * penalty);
}

export function scoreFunction({ name, penalty, freeRanks }: ScoreSpec): ScoreFunction {
  if (!isRandomised(name)) return hinge;
  return name === 'saps' ? saps(penalty) : raps(name === 'aps' ? 0 : penalty, freeRanks);
}
