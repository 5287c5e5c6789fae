// How many calibration rows keep coverage near its target, from the Beta law of law.ts.
import betaCdf from '@stdlib/stats-base-dists-beta-cdf';
import betaQuantile from '@stdlib/stats-base-dists-beta-quantile';
import binomialCdf from '@stdlib/stats-base-dists-binomial-cdf';
import { rowsNeeded } from '../threshold.js';
import { type Law, shapesOf } from './law.js';

export const DEFAULT_TOLERANCE = 0.02;
export const DEFAULT_RISK = 0.1;

/** The chance that a calibration set leaves coverage below `level`. */
export function chanceBelow(level: number, law: Law): number {
  const [a, b] = shapesOf(law);
  return b === 0 ? 0 : betaCdf(level, a, b);
}

/** Coverage over calibration sets: its mean, and the range that holds all but `tail` of them on each side. */
export function coverageRange(law: Law, tail: number) {
  const [a, b] = shapesOf(law);
  if (b === 0) return { value: 1, low: 1, high: 1 };
  return { value: a / (a + b), low: betaQuantile(tail, a, b), high: betaQuantile(1 - tail, a, b) };
}

/**
 * The fewest rows from which on the chance of falling over `tolerance` short is at most `risk`. That chance is a
 * sawtooth in n, so the search walks down to the last failure from where Chernoff's bound rules one out.
 */
export function calibrationRows(alpha: number, tolerance: number, risk: number): number {
  const [target, level] = [1 - alpha, 1 - alpha - tolerance];
  const least = Math.max(1, rowsNeeded(alpha));
  if (level <= 0) return least;
  const divergence = target * Math.log(target / level) + alpha * Math.log(alpha / (1 - level));
  let n = Math.ceil(Math.log(1 / risk) / divergence);
  while (n >= least && chanceBelow(level, { n, alpha }) <= risk) n--;
  return Math.max(least, n + 1);
}

/** The fewest rows to collect so that, 19 times in 20, `needed` of them are of a group with this share. */
export function rowsToCollect(needed: number, share: number): number {
  const suffices = (total: number) => binomialCdf(needed - 1, total, share) <= 0.05;
  let [low, high] = [needed, needed];
  while (!suffices(high)) high *= 2;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (suffices(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
