// Logs of decisions as typed columns: what their readers give, and what engine/decisions measures.

/** One model's answers for one action under one condition: a row for each case and a column for each repeat. */
export interface Answers {
  repeats: number;
  /** NaN where there is no answer. A binary action holds 0 and 1, and a categorical one its categories' numbers. */
  values: Float64Array;
}

/** Two scores differ by their distance. Any other two answers differ by 1, or not at all. */
export type Kind = 'binary' | 'category' | 'score';

/** The report's name for all actions together. */
export const POOLED = 'pooled';

/** `straddles`: it has values on both sides of the cut. */
export interface CaseRange {
  straddles: boolean;
}

/** One entry for each decision. Arm 0 is the control arm, whose rows are never adopted. */
export interface Decisions {
  arms: number;
  groups: number;
  arm: Int32Array;
  group: Int32Array;
  /** Coded from 0, as is `participant`. */
  item: Int32Array;
  participant?: Int32Array;
  difficulty?: Float64Array;
  correct: Uint8Array;
  adopted: Uint8Array;
  invalid: Uint8Array;
  /** Whether the set held the label, and how many labels it held. */
  covered: Uint8Array;
  size: Int32Array;
  refused?: Uint8Array;
  /** Which of those the log can tell, for each arm. The rest are 0. */
  known: Record<'adopted' | 'covered' | 'size', boolean>[];
}

export type Total = 'correct' | 'adopted' | 'invalid' | 'covered' | 'size';
