import * as z from 'zod';
import { INTERVAL_METHOD_NAMES } from '../../conformal/intervals/methods.js';
import { defineAnalysis } from '../analysis.js';
import { about, alpha, columnOption, minGroup, rowRoles, seed } from '../options.js';
import { samplingOptions } from '../shared/splitting.js';
import { auditIntervals } from './audit-intervals.js';
import { forecastRoles } from '../shared/interval-options.js';

const { group, ...otherRoles } = rowRoles;

const options = z.strictObject({
  group,
  alpha,
  methods: about(
    z.array(z.enum(INTERVAL_METHOD_NAMES)).min(1).optional(),
    'Methods',
    'The methods to compare. Unless set, all that the columns allow.',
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

export default defineAnalysis({
  title: 'Audit Prediction Intervals',
  question: 'My model predicts a number: do its intervals treat the groups alike?',
  input: 'table',
  examples: [
    'intervals samples/earnings_intervals.csv --group gender',
    'intervals samples/earnings_intervals.csv --group age --bands 4 --methods split,cqr --repeats 200',
    'intervals samples/synthetic_folds.csv',
  ],
  options,
  run: auditIntervals,
});
