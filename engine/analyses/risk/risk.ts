import { SENTENCE_NEEDS } from '../../inputs/read-sentences.js';
import { defineAnalysis } from '../analysis.js';
import { options } from './options.js';
import { runRiskControl } from './run-risk-control.js';

export default defineAnalysis({
  title: 'Bound the Errors Left Unflagged',
  question: 'What must be flagged for review, to bound the errors that are missed?',
  input: 'table',
  needs: SENTENCE_NEEDS,
  examples: [
    'risk samples/synthetic_summaries.csv',
    'risk samples/synthetic_summaries.csv --group category --alpha 0.1',
  ],
  options,
  run: runRiskControl,
});
