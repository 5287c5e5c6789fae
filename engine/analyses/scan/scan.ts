import * as z from 'zod';
import { defineAnalysis } from '../analysis.js';
import { about } from '../options.js';
import { scoringOptions } from '../shared/set-options.js';
import { samplingOptions } from '../shared/splitting.js';
import { rankColumns } from './rank-columns.js';

const options = z
  .strictObject({ ...scoringOptions, ...samplingOptions })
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
      'The columns to rank. Unless set, all that could be a group.',
      { names: 'column' },
    ),
  });

export type ScanOptions = z.output<typeof options>;

export default defineAnalysis({
  title: 'Scan Columns for Gaps',
  question: 'Which column splits the rows into groups with the most unequal sets?',
  input: 'table',
  needs: ['probabilities'],
  examples: ['scan samples/wages.csv', 'scan samples/insurance.csv --columns gender,ethnicity,age'],
  options,
  run: rankColumns,
});
