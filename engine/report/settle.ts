import { version as release } from '../../package.json';
import { withOrder } from './order.js';
import { FORMAT_VERSION, type Report, type ReportInput, type Result } from './report.js';

const SIGNIFICANT_DIGITS = 8;

/** `value` as JSON holds it. A figure that is NaN becomes null, interval and all. */
function storable(value: unknown, round: boolean): unknown {
  if (typeof value === 'number') {
    if (Number.isNaN(value)) return null;
    if (!Number.isFinite(value)) return String(value);
    return (round && !Number.isInteger(value) ? Number(value.toPrecision(SIGNIFICANT_DIGITS)) : value) || 0;
  }
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => storable(item, round));
  if ('low' in value && Object.values(value).some(Number.isNaN)) return null;
  const stored: Record<string, unknown> = {};
  for (const key of Object.keys(value)) {
    const item = (value as typeof stored)[key];
    if (item !== undefined) stored[key] = storable(item, round);
  }
  return stored;
}

/** Completes a result into the report that is shown, printed and saved: all three hold the same numbers. */
export function settle(analysis: string, inputs: ReportInput[], result: Result): Report {
  const { verdict, answer, recommendation, findings, guarantees } = result;
  const options = Object.fromEntries(Object.entries(result.options).sort(([a], [b]) => (a < b ? -1 : 1)));
  const head = { fairset: FORMAT_VERSION, release, analysis, verdict, answer, recommendation };
  return {
    ...(storable({ ...head, inputs, options, findings, guarantees }, false) as Report),
    ...withOrder(storable(result.tables, true) as Report['tables']),
    ...(result.calibration !== undefined && { calibration: storable(result.calibration, false) }),
  };
}
