// Whether one row of numbers is a row of probabilities. Exported code carries this too, so it imports nothing.

/** What 16-bit floats lose. */
export const ALWAYS_CLOSE = 0.005;
export const NEVER_CLOSE = 0.05;
/** Two, three and four decimals. */
export const ROUNDING_STEPS = [100, 1000, 10_000];

type Row = Float32Array | Float64Array | readonly number[];

/** Whether rounding to as many decimals as this row shows can explain how far its sum is from `total`. */
function roundsTo(total: number, sum: number, row: Row): boolean {
  const off = Math.abs(sum / total - 1);
  if (off <= ALWAYS_CLOSE || off > NEVER_CLOSE) return off <= ALWAYS_CLOSE;
  const onGrid = (steps: number) => row.every((value) => Math.abs((((value / total) * steps + 0.5) % 1) - 0.5) < 1e-3);
  return ROUNDING_STEPS.some((steps) => off <= row.length / (2 * steps) + 1e-9 && onGrid(steps));
}

/**
 * What to divide the row by: 1 or 100 if it sums to that within rounding, so that ties survive, and else its sum.
 * NaN if a value is negative or not finite, or if all are 0.
 */
export function rowDivisor(row: Row): number {
  let sum = 0;
  for (const value of row) sum += value >= 0 && value < Infinity ? value : NaN;
  return sum > 0 ? ([1, 100].find((total) => roundsTo(total, sum, row)) ?? sum) : NaN;
}

/** Turns a row of logits into probabilities, by way of `weights`. Classes at +∞ share all; all at −∞ give NaN. */
export function softmax(values: Float32Array | Float64Array, start: number, weights: Float64Array): void {
  let [top, sum] = [-Infinity, 0];
  for (let k = 0; k < weights.length; k++) if (values[start + k] > top) top = values[start + k];
  const atTop = top > -Infinity ? 1 : NaN;
  for (let k = 0; k < weights.length; k++)
    sum += weights[k] = values[start + k] === top ? atTop : Math.exp(values[start + k] - top);
  for (let k = 0; k < weights.length; k++) values[start + k] = weights[k] / sum;
}
