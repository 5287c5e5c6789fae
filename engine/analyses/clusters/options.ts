import * as z from 'zod';
import { about } from '../options.js';
import { scoringOptions } from '../shared/set-options.js';
import { samplingOptions } from '../shared/splitting.js';

export const options = z.strictObject({
  ...scoringOptions,
  weight: samplingOptions.weight,
  pair: about(
    z.array(z.string()).length(2).optional(),
    'Pair',
    'The two groups whose difference is explained. Unless set, those with the widest size gap.',
  ),
  clusters: about(z.int().min(1).optional(), 'Clusters', 'A number of clusters, K, that the sweep must include.'),
});

export type ClustersOptions = z.output<typeof options>;
