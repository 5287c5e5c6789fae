import { defineAnalysis } from '../analysis.js';
import { options } from './options.js';
import { runDeferral } from './run-deferral.js';

export default defineAnalysis({
  title: 'Choose Which Cases to Defer',
  question: 'Which cases can be acted on, and what do the deferred ones get?',
  input: 'table',
  needs: ['probabilities'],
  examples: [
    'defer samples/insurance.csv --group ethnicity',
    'defer samples/insurance.csv --group gender --budget 0.12 --within group',
  ],
  options,
  run: runDeferral,
});
