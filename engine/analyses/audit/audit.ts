import { defineAnalysis } from '../analysis.js';
import { auditMethods } from './audit-methods.js';
import { options } from './options.js';

export default defineAnalysis({
  title: 'Audit Prediction Sets',
  question: 'Do the prediction sets treat the groups alike, and which method should I use?',
  input: 'table',
  needs: [['probabilities', 'sets']],
  examples: [
    'audit samples/insurance.csv --group ethnicity',
    'audit samples/wages.csv --group parttime',
    'audit samples/wages.csv --group ethnicity --group region --score raps --alpha 0.05',
    'audit samples/wages.csv --group experience --bands 4 --alphas 0.05,0.2 --repeats 20',
    'audit samples/wages.csv --group parttime --cover classes --details',
    'audit samples/wages.csv --group parttime --out wages.fairset.json',
  ],
  options,
  async run(inputs, { sets, count, ...options }, context) {
    if (sets === undefined && !count) return auditMethods(inputs, options, context);
    return (await import('./audit-given.js')).auditGivenSets(inputs, { ...options, sets, count }, context);
  },
});
