import * as z from 'zod';
import { defineAnalysis } from '../analysis.js';
import { about, columnOption, fraction } from '../options.js';
import { methodOptions, methodsOption, scoringOptions } from '../shared/set-options.js';
import { samplingOptions } from '../shared/splitting.js';
import { auditMethods } from './audit-methods.js';

const { group, alpha, score, ...others } = scoringOptions;

const options = z.strictObject({
  group,
  alpha,
  score,
  methods: methodsOption([
    'marginal',
    'mondrian',
    'label-clustered',
    'group-clustered',
    'backward',
    'equal-size',
    'equal-size-blind',
  ]),
  ...others,
  ...samplingOptions,
  sets: columnOption('Sets', 'A column of sets that another tool made, to audit as they are.'),
  count: columnOption('Count', 'For a table of tallies: the column that says how many rows each line stands for.', {
    off: '',
  }),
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

export default defineAnalysis({
  title: 'Audit Prediction Sets',
  question: 'Do the prediction sets treat the groups alike, and which method would?',
  input: 'table',
  examples: [
    'audit samples/wages.csv --group parttime',
    'audit samples/wages.csv --group ethnicity --group region --score raps --alpha 0.05',
    'audit samples/wages.csv --group experience --bands 4 --alphas 0.05,0.2 --repeats 20',
    'audit samples/wages.csv --group parttime --methods marginal,class-conditional --details',
    'audit samples/wages.csv --group parttime --out wages.fairset.json',
  ],
  options,
  async run(inputs, { sets, count, ...options }, context) {
    if (sets === undefined && !count) return auditMethods(inputs, options, context);
    return (await import('./audit-given.js')).auditGivenSets(inputs, { ...options, sets, count });
  },
});
