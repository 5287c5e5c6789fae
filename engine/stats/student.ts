import quantile from '@stdlib/stats-base-dists-t-quantile';

const known = new Map<string, number>();
const MOST_KNOWN = 10_000;

/** Student's quantile. It is found by iteration, and one report asks for the same few many times. */
export function tQuantile(level: number, freedom: number): number {
  const key = `${level} ${freedom}`;
  if (known.size > MOST_KNOWN) known.clear();
  return known.get(key) ?? known.set(key, quantile(level, freedom)).get(key)!;
}
