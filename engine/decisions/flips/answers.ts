import type { Answers } from '../../core/decision-logs.js';
import { mean } from '../../stats/arrays.js';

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
