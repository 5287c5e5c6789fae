/** A measured figure with its 95% interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

/** A disparity. The type is the rule: none exists without its interval and its noise floor. */
export interface Gap extends Estimate {
  /** What chance alone exceeds one time in twenty. */
  floor: number;
}

export const isReal = (gap: Estimate | null | undefined): boolean => gap != null && gap.low > 0;
