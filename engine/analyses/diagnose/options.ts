import * as z from 'zod';
import { INTERVAL_METHOD_NAMES } from '../../conformal/intervals/methods.js';
import { METHOD_NAMES } from '../../conformal/methods/index.js';
import { eitherOptions } from '../shared/read-either.js';
import { about, columnOption } from '../options.js';
import { methodOptions } from '../shared/set-options.js';
import { samplingOptions } from '../shared/splitting.js';

const { group, alpha, score, ...others } = eitherOptions;

export const options = z.strictObject({
  group,
  alpha,
  methods: about(
    z
      .array(z.enum([...METHOD_NAMES, ...INTERVAL_METHOD_NAMES]))
      .min(1)
      .optional(),
    'Methods',
    'The methods to examine; the verdict is on the first. Unless set, marginal for sets, and cqr or split for intervals.',
    { control: true },
  ),
  target: about(
    z.enum(['marginal', 'macro', 'class', 'group']).optional(),
    'Target',
    'The coverage that you have committed to: over all rows, averaged over classes, of every class or of every group.',
    { control: true },
  ),
  importance: about(
    z.string().optional(),
    'Importance file',
    "A table of the model's features and their importances, to check whether it leans on one.",
    { names: 'file' },
  ),
  score: score.meta({ ...score.meta(), control: false }),
  ...others,
  sets: columnOption('Sets', 'A column of sets that another tool made, to examine as they are.'),
  ...samplingOptions,
  ...methodOptions,
});

export type DiagnoseOptions = z.output<typeof options>;
