// An audit's `calibration`: all that `predict` needs to make the same sets again.
import * as z from 'zod';
import { METHOD_NAMES } from '../../conformal/methods/index.js';
import { SCORE_NAMES } from '../../conformal/scores/score.js';
import { storedNumber } from '../predict/prediction.js';

const fitted = z.object({
  threshold: storedNumber,
  byGroup: z.array(storedNumber).optional(),
  byLabel: z.array(storedNumber).optional(),
  rankPenalty: z.number().min(0).optional(),
  atLeast: z.int().min(0).optional(),
  budget: z.object({ total: z.number(), count: z.int(), price: z.number(), meanSize: z.number() }).optional(),
  bandwidth: z.number().positive().optional(),
});

export const setCalibration = z
  .object({
    classes: z.array(z.string()).min(1),
    groups: z.array(z.string()).min(1),
    score: z.object({
      name: z.enum(SCORE_NAMES),
      temperature: z.number().positive(),
      penalty: z.number().min(0),
      freeRanks: z.int(),
      classShares: z.array(z.number().positive()).optional(),
    }),
    methods: z.partialRecord(z.enum(METHOD_NAMES), fitted),
  })
  .refine(({ classes, groups, score, methods }) => {
    const fits = (list: unknown[] | undefined, names: string[]) => !list || list.length === names.length;
    return (
      fits(score.classShares, classes) &&
      Object.values(methods).every(
        ({ byGroup, byLabel, atLeast = 0 }) =>
          fits(byGroup, groups) && fits(byLabel, classes) && atLeast <= classes.length,
      )
    );
  }, 'its thresholds do not match its classes and groups')
  .refine(
    ({ methods }) =>
      (!methods['adaptive-level'] || methods['adaptive-level'].budget) &&
      (!methods.localized || methods.localized.bandwidth),
    'a method lacks its parameters',
  );

export type SetCalibration = z.output<typeof setCalibration>;
