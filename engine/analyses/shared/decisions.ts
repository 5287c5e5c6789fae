// How a model's own decisions are made from its probabilities, for the analyses that compare them.
import * as z from 'zod';
import type { Matrix } from '../../core/columns.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { about } from '../options.js';

export const decisionOptions = {
  positive: about(
    z.string().optional(),
    'Positive class',
    'The class that counts as selected. Of more than two, it is set against all the others.',
    { control: true },
  ),
  threshold: about(
    z.number().min(0).max(1).optional(),
    'Threshold',
    'Selects a row when the positive class has at least this probability. Unless set, the likeliest class is chosen.',
    { control: true },
  ),
};

/** A 1 for each of `rows` whose positive class has at least this probability. */
export function selectedAt(
  { values, columns }: Matrix,
  rows: Int32Array,
  positive: number | undefined,
  threshold: number,
): Uint8Array {
  if (positive === undefined) {
    throw new InputError(
      'bad-option',
      `With more than two classes, ${mention('threshold')} needs ${mention('positive', 'CLASS')}.`,
    );
  }
  // A probability stored in 32 bits may lie just under the threshold that it was meant to equal.
  const least = values instanceof Float32Array ? Math.fround(threshold) : threshold;
  return new Uint8Array(rows.length).map((_, at) => +(values[rows[at] * columns + positive] >= least));
}
