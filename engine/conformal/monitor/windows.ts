// Windows of consecutive rows, each tested against the law of coverage under a fixed threshold.
import { coveredCountCdf, type Law } from '../coverage-law/law.js';
import { mean, pick, range } from '../../stats/arrays.js';
import { effectiveCount, summarise } from '../../stats/summary.js';

const WARNING_LEVEL = 0.05;

type Status = 'ok' | 'warning' | 'alarm';

/** Full windows only: a test of a window that is still filling would be repeated on the same rows. */
export const windowsOf = (rows: Int32Array, size: number): Int32Array[] =>
  Array.from({ length: Math.floor(rows.length / size) }, (_, w) => rows.subarray(w * size, (w + 1) * size));

/** How many independent rows a window is worth, on average: fewer than it holds where a person's rows miss together. */
export function windowWorth(windows: Int32Array[], covered: Uint8Array, units: Int32Array): number {
  const worths = windows.map((rows) => effectiveCount(summarise(pick(covered, rows), { units: pick(units, rows) })));
  return Math.round(mean(worths));
}

/** Judges windows that are worth `size` rows, so that `tests` of them raise any false alarm at most one time in twenty. */
export function windowTest(size: number, law: Law, tests: number) {
  const cdf = coveredCountCdf(size, law);
  const alarmLevel = WARNING_LEVEL / tests;
  const limit = (level: number) => range(size + 1).findIndex((count) => cdf(count) > level) / size;
  return {
    /** The lowest coverage that raises no warning, and no alarm. */
    limits: { warningLimit: limit(WARNING_LEVEL), alarmLimit: limit(alarmLevel) },
    judge(covered: number, rows = size): { p: number; status: Status } {
      const p = cdf(Math.round((covered * size) / rows));
      return { p, status: p <= alarmLevel ? 'alarm' : p <= WARNING_LEVEL ? 'warning' : 'ok' };
    },
  };
}
