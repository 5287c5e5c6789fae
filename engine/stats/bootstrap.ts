// Percentile intervals for ratios of sums over independent units. With `redraw` it is the crossed, or pigeonhole,
// bootstrap of Owen 2007, Annals of Applied Statistics 1.
import type { Estimate } from '../core/estimate.js';
import { sum } from './arrays.js';
import { quantiles } from './quantile.js';
import type { Random } from './random.js';

/** The sum of `top` over the sum of `bottom`, each with an entry for every unit. */
export interface Ratio {
  top: Float64Array;
  bottom: Float64Array;
}

interface Resampled extends Estimate {
  /** The share of draws in which the ratio had nothing below the line. */
  undefinedShare: number;
}

const DRAWS = 5000;
/** `redraw` costs far more than a draw of units, so with many units several draws share one. */
const REDRAWN_UNITS = 80_000;
const FEWEST_REDRAWS = 200;

export const emptyRatio = (units: number): Ratio => ({ top: new Float64Array(units), bottom: new Float64Array(units) });

export const valueOfRatio = ({ top, bottom }: Ratio): number => sum(top) / sum(bottom);

/** Fills `times` with how often each of its places is drawn, in as many draws with replacement. */
export function drawWithReplacement(times: Int32Array, random: Random): Int32Array {
  times.fill(0);
  for (let i = 0; i < times.length; i++) times[(random() * times.length) | 0]++;
  return times;
}

function drawnRatio({ top, bottom }: Ratio, units: Int32Array): number {
  let above = 0;
  let below = 0;
  for (let k = 0; k < units.length; k++) {
    above += top[units[k]];
    below += bottom[units[k]];
  }
  return below === 0 ? NaN : above / below;
}

/**
 * An interval for each ratio, from the same draws of units; null for a ratio of nothing. `redraw` resamples whatever
 * is crossed with the units, and rewrites the ratios in place.
 */
export function bootstrap(ratios: Ratio[], random: Random, redraw?: () => void): (Resampled | null)[] {
  if (ratios.length === 0) return [];
  const values = ratios.map(valueOfRatio);
  const units = new Int32Array(ratios[0].top.length);
  const sharing = Math.min(DRAWS / FEWEST_REDRAWS, Math.ceil((DRAWS * units.length) / REDRAWN_UNITS));
  const drawn = ratios.map(() => new Float64Array(DRAWS));
  for (let draw = 0; draw < DRAWS; draw++) {
    if (draw % sharing === 0) redraw?.();
    for (let k = 0; k < units.length; k++) units[k] = random() * units.length;
    for (let k = 0; k < ratios.length; k++) drawn[k][draw] = drawnRatio(ratios[k], units);
  }
  return values.map((value, k) => {
    const defined = drawn[k].filter((ratio) => !Number.isNaN(ratio));
    if (!Number.isFinite(value) || defined.length === 0) return null;
    const [low, high] = quantiles(defined, [0.025, 0.975]);
    return {
      value,
      low: Math.min(low, value),
      high: Math.max(high, value),
      undefinedShare: 1 - defined.length / DRAWS,
    };
  });
}

export const intervalOf = ({ value, low, high }: Estimate): Estimate => ({ value, low, high });

/** The one-sided 95% bound on the chance of something that `trials` trials never showed. */
export const unseenBound = (trials: number): number => 1 - 0.05 ** (1 / trials);
