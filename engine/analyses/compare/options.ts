import * as z from 'zod';
import { METHOD_NAMES } from '../../conformal/methods/index.js';
import { about, columnOption } from '../options.js';
import { methodOptions, scoringOptions } from '../shared/set-options.js';
import { samplingOptions } from '../shared/splitting.js';

const { group, alpha, score, ...others } = scoringOptions;

export const compareOptions = z
  .strictObject({
    group,
    alpha,
    score,
    method: about(z.enum(METHOD_NAMES).default('marginal'), 'Method', "How every model's sets are made.", {
      control: true,
    }),
    ...others,
    key: columnOption('Key', 'The column that identifies a case in every file. With none, rows are matched by order.'),
    weight: samplingOptions.weight,
    folds: about(
      z.int().min(2).max(100).default(10),
      'Folds',
      'Every row is tested once, against thresholds from the other folds. All models share them.',
    ),
    ...methodOptions,
  })
  // A model is compared as it is, on one file.
  .omit({ calibration: true, tune: true });

export type CompareOptions = z.output<typeof compareOptions>;
