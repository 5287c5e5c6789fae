// Comparisons that rest on 95% intervals alone, which is all that a report holds. The interval of a difference is
// recovered from those of its terms: Zou and Donner, Statistics in Medicine 27 (2008).
import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import type { Estimate } from '../core/estimate.js';
import { Z95 } from './summary.js';

/** The distance from a value to an end of its interval. An infinite value with no doubt about it has none. */
const reach = (value: number, end: number) => (value === end ? 0 : Math.abs(end - value));

/** The interval that also allows for another draw of calibration rows, which moves the figure with this error. */
export function withLuck({ value, low, high, luck = 0 }: Estimate & { luck?: number }): Estimate {
  if (luck === 0 || !Number.isFinite(value)) return { value, low, high };
  const [below, above] = [low, high].map((end) => Math.hypot(reach(value, end), Z95 * luck));
  return { value, low: value - below, high: value + above };
}

/** `after` minus `before`, taken as independent. */
export function difference(before: Estimate, after: Estimate): Estimate {
  const value = before.value === after.value ? 0 : after.value - before.value;
  if (!Number.isFinite(value)) {
    const apart = after.low > before.high || after.high < before.low;
    return { value, low: apart ? value : -Infinity, high: apart ? value : Infinity };
  }
  return {
    value,
    low: value - Math.hypot(reach(after.value, after.low), reach(before.value, before.high)),
    high: value + Math.hypot(reach(after.value, after.high), reach(before.value, before.low)),
  };
}

/** The two-sided p-value of the figure's truly being `point`. */
export function pValue({ value, low, high }: Estimate, point = 0): number {
  if (value === point) return 1;
  const end = value > point ? low : high;
  if (!Number.isFinite(value)) return (value > point ? end > point : end < point) ? 0 : 1;
  return 2 * normalCdf((-Z95 * Math.abs(value - point)) / reach(value, end), 0, 1);
}

/** The interval that misses with the chance `level`, in place of 5%. */
export function atLevel({ value, low, high }: Estimate, level: number): Estimate {
  if (!Number.isFinite(value)) return { value, low, high };
  const factor = -normalQuantile(level / 2, 0, 1) / Z95;
  return { value, low: value - factor * (value - low), high: value + factor * (high - value) };
}

/** A figure, and how many independent rows it rests on. */
export interface Counted<Figure extends Estimate = Estimate> {
  figure: Figure;
  rows: number;
}

/** A few rows can agree by luck, so their figure is taken to be at least as erratic, row for row, as that of many. */
export function asErratic<Figure extends Estimate>({ figure, rows }: Counted<Figure>, many: Counted): Figure {
  const least = ((many.figure.high - many.figure.low) / 2) * Math.sqrt(many.rows / rows);
  if (!Number.isFinite(least)) return figure;
  return {
    ...figure,
    low: Math.min(figure.low, figure.value - least),
    high: Math.max(figure.high, figure.value + least),
  };
}
