import * as z from 'zod';
import { about, columnOption } from '../options.js';

/** The columns of a regression model's output. */
export const forecastRoles = {
  prediction: columnOption('Prediction', 'The column that holds the predicted number.'),
  lower: columnOption('Lower bound', "The column that holds a quantile model's lower bound."),
  upper: columnOption('Upper bound', "The column that holds a quantile model's upper bound."),
  scale: columnOption('Scale', 'The column that holds the expected size of each error; split intervals grow with it.'),
  fold: columnOption(
    'Fold',
    'The column that says which fold a training row was held out of. Test rows leave it blank.',
  ),
  foldPredictions: about(
    z.string().optional(),
    'Fold predictions',
    "The prefix of the columns that hold each fold model's prediction for the test rows.",
  ),
};
