import { mean } from '../../stats/arrays.js';

/** One model's answers for one action under one condition: a row for each case and a column for each repeat. */
export interface Answers {
  repeats: number;
  /** NaN where there is no answer. A binary action holds 0 and 1, and a categorical one its categories' numbers. */
  values: Float64Array;
}

/** Two scores differ by their distance. Any other two answers differ by 1, or not at all. */
export type Kind = 'binary' | 'category' | 'score';

export const NO_ANSWERS: Answers = { repeats: 0, values: new Float64Array(0) };

/** The answers that a case has. */
export function answersOf({ repeats, values }: Answers, index: number): number[] {
  const present: number[] = [];
  for (let at = index * repeats; at < (index + 1) * repeats; at++)
    if (!Number.isNaN(values[at])) present.push(values[at]);
  return present;
}

/** Each case's mean answer, or NaN. */
export function caseMeans(answers: Answers, cases: number): Float64Array {
  return Float64Array.from({ length: cases }, (_, index) => mean(answersOf(answers, index)));
}

export const withoutMissing = (values: Float64Array): Float64Array => values.filter((value) => !Number.isNaN(value));

export const meanOfPresent = (values: ArrayLike<number>): number => mean(withoutMissing(Float64Array.from(values)));
