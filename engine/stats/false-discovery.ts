// Benjamini and Hochberg 1995, "Controlling the false discovery rate", JRSS B 57.
export { isFound } from '../core/estimate.js';

export interface Adjusted {
  p: number;
  q?: number;
}

/** The q-value of each p-value of one family, in the order given. */
export function qValues(ps: number[]): number[] {
  const qs = [...ps];
  const largestFirst = [...ps.keys()].sort((a, b) => ps[b] - ps[a]);
  let least = 1;
  largestFirst.forEach((test, above) => {
    qs[test] = least = Math.min(least, (ps[test] * ps.length) / (ps.length - above));
  });
  return qs;
}

/** Gives each test of one family its q-value. */
export function adjustTogether(family: (Adjusted | null | undefined)[]): void {
  const tests = family.filter((test) => test != null);
  qValues(tests.map(({ p }) => p)).forEach((q, i) => (tests[i].q = q));
}
