import * as z from 'zod';
import { about, columnOption, minGroup, predictionRoles, seed } from '../options.js';
import { decisionOptions } from '../shared/decisions.js';

const { group, ...otherRoles } = predictionRoles;

export const parityOptions = z.strictObject({
  group,
  ...decisionOptions,
  decision: columnOption('Decision', "The column that holds the model's decisions. It needs no probabilities."),
  ...otherRoles,
  weight: columnOption('Weight', 'The column that holds sample weights.'),
  seed,
  minGroup: about(minGroup, 'Smallest group', 'Groups with fewer rows are listed but left out of gaps.'),
});

export type ParityOptions = z.output<typeof parityOptions>;
