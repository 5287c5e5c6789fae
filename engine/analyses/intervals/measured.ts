import { boundScores, countIntervals, type IntervalCounts } from '../../conformal/intervals/bounds.js';
import { gapsWithLuck, type GroupCalibration } from '../../conformal/intervals/group-luck.js';
import {
  boundsFor,
  type FittedIntervals,
  type IntervalMethodName,
  makeIntervals,
} from '../../conformal/intervals/methods.js';
import { type Measurement, measureSets } from '../../conformal/sets/measure.js';
import { independentRows } from '../../conformal/coverage-law/law.js';
import { mean, pick, positionsByCode } from '../../stats/arrays.js';
import type { GapSettings } from '../../stats/gap.js';
import type { PreparedIntervals } from './prepare.js';

export interface CountedIntervals {
  name: IntervalMethodName;
  fitted: FittedIntervals;
  counts: IntervalCounts;
}

/** `size` is width. */
export type MeasuredIntervals = CountedIntervals & Measurement;

export function countMethod(
  { data, split }: PreparedIntervals,
  name: IntervalMethodName,
  alpha: number,
): CountedIntervals {
  const { fitted, ends } = makeIntervals(name, data, split, alpha);
  return { name, fitted, counts: countIntervals(ends, data.truth, split.test) };
}

function groupCalibrations({ read, data, split }: PreparedIntervals, name: IntervalMethodName): GroupCalibration[] {
  const bounds = boundsFor(name, data);
  return positionsByCode(pick(data.groups, split.calibration), data.groupCount).map((positions) => {
    const rows = pick(split.calibration, positions);
    return {
      scores: boundScores(bounds, data.truth, rows),
      n: independentRows(rows, read.units),
      slope: 2 * (bounds.scale && rows.length > 0 ? mean(pick(bounds.scale, rows)) : 1),
    };
  });
}

export function measureMethod(
  prepared: PreparedIntervals,
  name: IntervalMethodName,
  settings: GapSettings & { alpha: number },
): MeasuredIntervals {
  const counted = countMethod(prepared, name, settings.alpha);
  const measured = measureSets(counted.counts, prepared.grouping, settings);
  const gaps =
    counted.fitted.byGroup && gapsWithLuck(measured, groupCalibrations(prepared, name), settings.alpha, settings);
  return { ...counted, ...measured, ...gaps };
}
