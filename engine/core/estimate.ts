/** A measured figure with its 95% interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
  /** The standard error that other calibration rows would add, and that the interval leaves out. */
  luck?: number;
}

/** A disparity. The type is the rule: none exists without its interval and its noise floor. */
export interface Gap extends Estimate {
  /** What chance alone exceeds one time in twenty. */
  floor: number;
}

/** A gap is real when its whole interval, which allows for luck and for all that was looked at, is above zero. */
export const isReal = (gap: Estimate | null | undefined): boolean => gap != null && gap.low > 0;

/** A test counts as found at a false discovery rate of 5%. A q-value that is missing finds nothing. */
export const isFound = (test: { q?: unknown } | null | undefined): boolean =>
  typeof test?.q === 'number' && test.q <= 0.05;
