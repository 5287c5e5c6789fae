import * as z from 'zod';
import type { MethodName } from '../../conformal/methods/index.js';
import { about, columnOption, countOption, fraction } from '../options.js';
import { methodOptions, methodsOption, scoringOptions } from '../shared/set-options.js';
import { samplingOptions } from '../shared/splitting.js';

const { group, alpha, score, ...others } = scoringOptions;

export const DEFAULT_METHODS: MethodName[] = [
  'marginal',
  'guarded',
  'mondrian',
  'label-clustered',
  'group-clustered',
  'backward',
  'equal-size',
  'equal-size-blind',
];

export const options = z.strictObject({
  group,
  alpha,
  score,
  methods: methodsOption(DEFAULT_METHODS),
  cover: about(
    z.enum(['overall', 'classes', 'groups', 'both']).optional(),
    'Cover',
    'Where the recommended method must reach the target. Unless set, over all rows, with no class or group left 20 points behind.',
    { control: true },
  ),
  ...others,
  ...samplingOptions,
  sets: columnOption('Sets', 'A column of sets that another tool made, to audit as they are.'),
  count: countOption,
  ...methodOptions,
  alphas: about(
    z.array(fraction).max(20).optional(),
    'Other α',
    'Audits at these values of α too, since a ranking at one may not hold at another.',
  ),
  repeats: about(
    z.int().min(1).max(10_000).default(1),
    'Repeats',
    'Redraws the split so many times, and adds the spread of each figure.',
  ),
});

export type AuditOptions = z.output<typeof options>;
