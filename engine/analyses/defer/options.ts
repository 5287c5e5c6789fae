import * as z from 'zod';
import { about, fraction, minGroup, predictionRoles, seed } from '../options.js';
import { scoringOptions } from '../shared/set-options.js';

const { group, ...otherRoles } = predictionRoles;
const { empty, temperature, penalty, freeRanks } = scoringOptions;

export const options = z.strictObject({
  group,
  budget: about(fraction.default(0.1), 'Error budget', 'The share of the cases acted on that may be wrong.', {
    control: true,
  }),
  alpha: about(fraction.default(0.1), 'α', 'The share of deferred cases whose set may miss the true label.', {
    control: true,
  }),
  within: about(
    z.enum(['all', 'group', 'class']).default('all'),
    'Budget within',
    'Keeps the budget over all cases, within each group, or within each predicted class.',
    { control: true },
  ),
  score: about(
    z.enum(['hinge', 'aps', 'raps', 'saps']).default('hinge'),
    'Score',
    'How the sets of deferred cases judge a label.',
  ),
  ...otherRoles,
  ...{ seed, minGroup, empty, temperature, penalty, freeRanks },
});

export type DeferOptions = z.output<typeof options>;
