// For analyses that take both sets and intervals. The file's columns decide which.
import type * as z from 'zod';
import { type ReadIntervals, readIntervals } from '../../inputs/read-intervals.js';
import { type ReadPredictions, readPredictions } from '../../inputs/read-predictions.js';
import { holdsForecasts } from '../../inputs/roles/forecasts.js';
import type { Inputs } from '../../tables/table.js';
import { forecastRoles } from './interval-options.js';
import { methodOptions, scoringOptions } from './set-options.js';
import { usesOf } from './prepare-sets.js';
import { withOptionalGroup } from './optional-group.js';

export const eitherOptions = { ...scoringOptions, ...forecastRoles };

type EitherOptions = z.output<z.ZodObject<typeof eitherOptions>>;

type Either = { kind: 'sets'; read: ReadPredictions } | { kind: 'intervals'; read: ReadIntervals };

export async function readEither(
  inputs: Inputs,
  given: EitherOptions,
  alsoTaken: string[] = [],
  { weight = false } = {},
): Promise<Either> {
  return holdsForecasts(await inputs.main(), given)
    ? {
        kind: 'intervals',
        read: await withOptionalGroup(given, (roles) => readIntervals(inputs, roles, alsoTaken, { weight })),
      }
    : {
        kind: 'sets',
        read: await withOptionalGroup(given, (roles) =>
          readPredictions(inputs, roles, alsoTaken, usesOf(given, { sampling: weight })),
        ),
      };
}

const SCORING = ['score', 'empty', 'temperature', 'penalty', 'freeRanks', 'tune', 'ordered', 'key'];
const SET_METHODS = Object.keys(methodOptions).filter((name) => name !== 'features');

/** Where Fairset makes no sets, the options for making them have no place in the report. */
export const withoutScoring = (options: object): Record<string, unknown> =>
  Object.fromEntries(Object.entries(options).filter(([name]) => ![...SCORING, ...SET_METHODS].includes(name)));
