import type { Estimate } from '../core/estimate.js';
import { mean } from './arrays.js';
import { quantiles } from './quantile.js';

/** The mean of some draws, and the range that holds the middle 95% of them. */
export function spreadOf(draws: ArrayLike<number>): Estimate {
  const [low, high] = quantiles(draws, [0.025, 0.975]);
  return { value: mean(draws), low, high };
}
