import * as z from 'zod';
import { about, columnOption, minGroup, predictionRoles, seed } from '../options.js';

const { group, ...otherRoles } = predictionRoles;

export const parityOptions = z.strictObject({
  group,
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
  decision: columnOption('Decision', "The column that holds the model's decisions. It needs no probabilities."),
  ...otherRoles,
  weight: columnOption('Weight', 'The column that holds sample weights.'),
  seed,
  minGroup: about(minGroup, 'Smallest group', 'Groups with fewer rows are listed but left out of gaps.'),
});

export type ParityOptions = z.output<typeof parityOptions>;
