// The `calibration` of an intervals report. CV+ rests on every calibration row, so `predict` reads those again.
import * as z from 'zod';
import { INTERVAL_METHOD_NAMES } from '../../conformal/intervals/methods.js';
import { storedNumber } from '../predict/prediction.js';

const fitted = z.object({ threshold: storedNumber, byGroup: z.array(storedNumber).optional() });

export const intervalCalibration = z
  .object({ groups: z.array(z.string()).min(1), methods: z.partialRecord(z.enum(INTERVAL_METHOD_NAMES), fitted) })
  .refine(
    ({ groups, methods }) => Object.values(methods).every(({ byGroup = groups }) => byGroup.length === groups.length),
    'its thresholds do not match its groups',
  );

export type IntervalCalibration = z.output<typeof intervalCalibration>;
