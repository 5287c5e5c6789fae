import * as z from 'zod';
import { defineAnalysis } from '../analysis.js';
import { about } from '../options.js';
import { scoringOptions } from '../sets/set-options.js';
import { sweepClusters } from './sweep.js';

const options = z.strictObject({
  ...scoringOptions,
  pair: about(
    z.array(z.string()).length(2).optional(),
    'Pair',
    'The two groups whose difference is explained. Unless set, those with the widest size gap.',
  ),
  clusters: about(z.int().min(1).optional(), 'Clusters', 'A number of clusters, K, that the sweep must include.'),
});

export type ClustersOptions = z.output<typeof options>;

export default defineAnalysis({
  title: 'Explain the Set-Size Gap',
  question: 'Why do set sizes differ between groups, and does clustering the labels help?',
  input: 'table',
  examples: [
    'clusters samples/wages.csv --group parttime',
    'clusters samples/wages.csv --group region --pair West,South',
  ],
  options,
  run: sweepClusters,
});
