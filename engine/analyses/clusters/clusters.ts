import { defineAnalysis } from '../analysis.js';
import { options } from './options.js';
import { sweepClusters } from './sweep.js';

export default defineAnalysis({
  title: 'Explain the Set-Size Gap',
  question: 'Why do set sizes differ between groups, and does clustering the labels help?',
  input: 'table',
  needs: ['probabilities'],
  examples: [
    'clusters samples/wages.csv --group parttime',
    'clusters samples/wages.csv --group region --pair West,South',
  ],
  options,
  run: sweepClusters,
});
