// A random split hides drift. These splits calibrate on the earlier rows and test on all the later ones.
import { pick } from '../stats/arrays.js';
import { spread } from './rows.js';
import { type Split, splitOf } from './split.js';
import { rowsNeeded } from './threshold.js';

/** One cut is not enough: over a year of seasons, the first half can cover the second while its first months do not. */
const CUTS = [0.2, 0.4, 0.6, 0.8];
const MOST_ROWS = 50_000;
const FEWEST_ROWS = 50;

/** Rows at one time stay on one side. `from` is the first time that is tested. */
export function splitsInTime(
  rows: Int32Array,
  times: Float64Array,
  { alpha, seed }: { alpha: number; seed: number },
  units?: Int32Array,
): { from: number; split: Split }[] {
  const kept = pick(rows, spread(rows.length, MOST_ROWS));
  const sorted = pick(times, kept).sort();
  return [...new Set(CUTS.map((share) => sorted[Math.floor(share * sorted.length)]))]
    .map((from) => {
      const [earlier, later] = [true, false].map((side) => kept.filter((row) => times[row] < from === side));
      return { from, split: splitOf(earlier, later, seed, units) };
    })
    .filter(
      ({ split: { calibration, test } }) =>
        Math.min(calibration.length - 2 * rowsNeeded(alpha), test.length) >= FEWEST_ROWS,
    );
}
