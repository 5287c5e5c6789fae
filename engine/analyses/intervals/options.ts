import * as z from 'zod';
import { INTERVAL_METHOD_NAMES } from '../../conformal/intervals/methods.js';
import { about, alpha, columnOption, minGroup, rowRoles, seed } from '../options.js';
import { samplingOptions } from '../shared/splitting.js';
import { forecastRoles } from '../shared/interval-options.js';

const { group, ...otherRoles } = rowRoles;

export const options = z.strictObject({
  group,
  alpha,
  methods: about(
    z.array(z.enum(INTERVAL_METHOD_NAMES)).min(1).optional(),
    'Methods',
    'The methods to compare. Unless set, all that the columns allow.',
    { control: true },
  ),
  cover: about(
    z.enum(['overall', 'groups']).optional(),
    'Cover',
    'Where the recommended method must reach the target. Unless set, over all rows, with no group left 20 points behind.',
    { control: true },
  ),
  label: columnOption('Label', 'The column that holds the true value.'),
  ...forecastRoles,
  ...otherRoles,
  ...samplingOptions,
  seed,
  minGroup,
  repeats: about(
    z.int().min(1).max(10_000).default(1),
    'Repeats',
    'Redraws the split so many times, and adds the spread of coverage and width.',
  ),
});

export type IntervalsOptions = z.output<typeof options>;
