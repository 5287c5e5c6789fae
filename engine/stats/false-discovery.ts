// Benjamini and Hochberg 1995, "Controlling the false discovery rate", JRSS B 57.

/** A result counts as found when its q-value is at most this. */
const DISCOVERY_RATE = 0.05;

export interface Adjusted {
  p: number;
  q?: number;
}

/** Gives each test of one family its q-value. */
export function adjustTogether(family: (Adjusted | null | undefined)[]): void {
  const tests = family.filter((test) => test != null).sort((a, b) => a.p - b.p);
  let least = 1;
  for (let rank = tests.length; rank > 0; rank--) {
    tests[rank - 1].q = least = Math.min(least, (tests[rank - 1].p * tests.length) / rank);
  }
}

export const isFound = (test: Adjusted | null | undefined): boolean => (test?.q ?? 1) <= DISCOVERY_RATE;
