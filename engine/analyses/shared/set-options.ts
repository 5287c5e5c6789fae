// The options of every analysis that makes prediction sets.
import * as z from 'zod';
import { METHOD_NAMES, type MethodName } from '../../conformal/methods/index.js';
import { SCORE_NAMES } from '../../conformal/apply/scores.js';
import { about, alpha, columnOption, fraction, minGroup, predictionRoles, seed } from '../options.js';
import type { SamplingOptions } from './splitting.js';

const { group, ...otherRoles } = predictionRoles;

/** How rows are read and scored. */
export const scoringOptions = {
  group,
  alpha,
  score: about(z.enum(SCORE_NAMES).default('hinge'), 'Score', 'How a label is judged to be odd for a row.', {
    control: true,
  }),
  ...otherRoles,
  seed,
  minGroup,
  empty: about(
    z.enum(['fill', 'keep']).default('fill'),
    'Empty sets',
    'Fill an empty set with the likeliest label, or keep it empty.',
  ),
  temperature: about(
    z.number().min(0.001).max(1000).default(1),
    'Temperature',
    'Above 1 it flattens the probabilities; below 1 it sharpens them.',
  ),
  penalty: about(
    z.number().min(0).max(1000).optional(),
    'Penalty',
    'λ, the cost of each further rank: 0.01 for raps and 0.2 for saps unless set.',
  ),
  freeRanks: about(z.int().min(0).default(2), 'Free ranks', 'k of raps: so many ranks carry no penalty.'),
  tune: about(
    z.enum(['size', 'gap']).optional(),
    'Tune',
    'Searches temperature, penalty and free ranks on tuning rows, for the smallest sets or the smallest size gap.',
  ),
  ordered: about(
    z.boolean().optional(),
    'Ordered',
    'Makes every set a range with no holes. The order is that of the classes as given, of numeric names, or else of the columns.',
  ),
  key: columnOption(
    'Key',
    "The column that identifies a row. A randomised score draws from it, so that a row's set does not depend on its batch.",
    { off: '' },
  ),
};

export const methodsOption = (defaults: MethodName[]) =>
  about(z.array(z.enum(METHOD_NAMES)).min(1).default(defaults), 'Methods', 'The methods to compare.', {
    control: true,
  });

/** What single methods take. */
export const methodOptions = {
  guard: about(
    fraction.optional(),
    'Guard',
    'The coverage that guarded promises every class. Unless set, 1 − 2α, and at least half of 1 − α.',
  ),
  clusters: about(z.int().min(1).default(2), 'Clusters', 'K, the number of clusters of labels or groups.'),
  strength: about(
    z.number().min(0).max(1).default(1),
    'Strength',
    'How far equal-size goes: 0 keeps one threshold for all groups, 1 aims at equal sizes.',
  ),
  size: about(
    z.number().positive().optional(),
    'Mean size',
    "The mean set size for average-k (marginal's unless set) and adaptive-level (2 unless set).",
  ),
  cap: about(
    z.int().min(1).optional(),
    'Cap',
    'The set size for backward: unless set, the smallest that reaches the target on calibration rows.',
  ),
  features: about(
    z.array(z.string()).optional(),
    'Features',
    'The columns that describe a row. Unless set, all that play no other part.',
    { names: 'column' },
  ),
};

export type SetOptions = z.output<z.ZodObject<typeof scoringOptions>> &
  Partial<z.output<z.ZodObject<typeof methodOptions>>> &
  SamplingOptions;
