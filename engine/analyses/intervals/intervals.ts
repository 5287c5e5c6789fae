import { defineAnalysis } from '../analysis.js';
import { auditIntervals } from './audit-intervals.js';
import { options } from './options.js';

export default defineAnalysis({
  title: 'Audit Prediction Intervals',
  question: 'My model predicts a number: do its intervals treat the groups alike?',
  input: 'table',
  needs: ['forecasts'],
  examples: [
    'intervals samples/earnings_intervals.csv --group gender',
    'intervals samples/earnings_intervals.csv --group age --bands 4 --methods split,cqr --repeats 200',
    'intervals samples/synthetic_folds.csv',
  ],
  options,
  declines: { ordered: 'an interval is already a range. For ordered classes, give their probabilities to audit' },
  run: auditIntervals,
});
