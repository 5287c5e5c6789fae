import type { Estimate } from '../../core/estimate.js';
import { mean, sum } from '../../stats/arrays.js';
import { tQuantile } from '../../stats/student.js';

/**
 * The least-squares slope with its t interval. Null for fewer than three points, or for equal xs. `reaches` are the
 * half-widths of the ys' own intervals: noisy points can lie on a line by luck, and that makes the slope no surer.
 */
export function slopeOf(xs: number[], ys: number[], reaches: number[] = []): Estimate | null {
  const [meanX, meanY] = [mean(xs), mean(ys)];
  const spread = sum(xs.map((x) => (x - meanX) ** 2));
  if (xs.length < 3 || spread < 1e-18) return null;
  const value = sum(xs.map((x, i) => (x - meanX) * (ys[i] - meanY))) / spread;
  const unexplained = sum(xs.map((x, i) => (ys[i] - meanY - value * (x - meanX)) ** 2));
  const reach = Math.max(
    tQuantile(0.975, xs.length - 2) * Math.sqrt(unexplained / (xs.length - 2) / spread),
    Math.hypot(...reaches.map((own, i) => (own * (xs[i] - meanX)) / spread)),
  );
  return { value, low: value - reach, high: value + reach };
}
