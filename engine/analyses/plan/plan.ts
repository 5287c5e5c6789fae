import { defineAnalysis } from '../analysis.js';
import { options } from './options.js';
import { planRows } from './plan-rows.js';

export default defineAnalysis({
  title: 'Plan the Calibration Set',
  question: 'How much calibration data do I need?',
  input: 'none',
  examples: ['plan --tolerance 0.02', 'plan --tolerance 0.03 --shares 0.8,0.15,0.05', 'plan --rows 100,1000'],
  options,
  declines: {
    weight: 'it reads no rows. With weights, take its counts as effective sample sizes, which audit reports',
    folds: 'it counts calibration rows, and with folds every row is one',
    ordered: 'the rows that are needed do not depend on the order of the classes',
  },
  run: (_inputs, given) => Promise.resolve(planRows(given)),
});
