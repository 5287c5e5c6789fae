import * as z from 'zod';
import { about } from '../options.js';
import { decisionOptions } from '../shared/decisions.js';
import { scoringOptions } from '../shared/set-options.js';
import { samplingOptions } from '../shared/splitting.js';

export const scanOptions = z
  .strictObject({ ...scoringOptions, ...samplingOptions, ...decisionOptions })
  .omit({ group: true, bands: true, banded: true })
  .extend({
    tune: about(
      z.enum(['size']).optional(),
      'Tune',
      "Searches the score's parameters on tuning rows, for the smallest sets.",
    ),
    columns: about(
      z.array(z.string()).min(1).optional(),
      'Columns',
      'The columns to look at. Unless set, all that could be a group.',
      { names: 'column' },
    ),
  });

export type ScanOptions = z.output<typeof scanOptions>;
