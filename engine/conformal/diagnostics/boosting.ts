// Gradient boosting on the log loss (Friedman 2001), with trees of depth two on binned features.
import { sum } from '../../stats/arrays.js';
import { bestCondition, type Binned, BINS, type Condition, type Histogram, histogram } from './bins.js';

const TREES = 100;
const RATE = 0.05;
const LEAF_ROWS = 40;
/** Where nearly every row is covered, a Newton step can be absurdly long. */
const LONGEST_STEP = 1;
/** What a node that cannot be split tests: every row passes. */
const ALL_ROWS: Condition = { feature: 0, from: 0, to: BINS };

interface Tree {
  root: Condition;
  /** For the rows that fail the root, and for those that pass it. */
  children: Condition[];
}

function bestSplit({ binnings }: Binned, found: Histogram): Condition {
  const [total, rows] = [found.sums, found.counts].map((cells) => sum(cells.subarray(0, BINS)));
  const gain = (part: number, count: number) =>
    count < LEAF_ROWS || rows - count < LEAF_ROWS ? 0 : (part - (total * count) / rows) ** 2 / (count * (rows - count));
  let [best, most] = [ALL_ROWS, 0];
  binnings.forEach((binning, feature) => {
    const split = bestCondition(binning, feature, found, gain);
    if (split && split.merit > most) [best, most] = [{ feature, from: split.from, to: split.to }, split.merit];
  });
  return best;
}

/** Like `histogram` over every row, for when the counts are known. Most of the time is spent here. */
function sumsOverAll({ bins, binnings }: Binned, values: Float64Array): Float64Array {
  const end = binnings.length * BINS;
  const sums = new Float64Array(end);
  for (let row = 0, cell = 0; row < values.length; row++) {
    const value = values[row];
    for (let start = 0; start < end; start += BINS) sums[start + bins[cell++]] += value;
  }
  return sums;
}

function findLeaves({ bins, binnings }: Binned, { root, children }: Tree, leaves: Uint8Array): void {
  const width = binnings.length;
  const tests = Int32Array.from(children.flatMap(({ feature, from, to }) => [feature, from, to]));
  const { feature, from, to } = root;
  for (let row = 0, start = 0; row < leaves.length; row++, start += width) {
    const side = +(bins[start + feature] >= from) & +(bins[start + feature] <= to);
    const bin = bins[start + tests[3 * side]];
    leaves[row] = 2 * side + (+(bin >= tests[3 * side + 1]) & +(bin <= tests[3 * side + 2]));
  }
}

/** Only the smaller side is counted; the other is the whole less that. */
function splitSides(binned: Binned, whole: Histogram, root: Condition, residuals: Float64Array, scratch: Int32Array) {
  const { feature, from, to } = root;
  const { bins } = binned;
  const width = binned.binnings.length;
  const passing = sum(whole.counts.subarray(feature * BINS + from, feature * BINS + Math.min(to + 1, BINS)));
  const smaller = +(2 * passing < residuals.length);
  let count = 0;
  for (let row = 0; row < residuals.length; row++) {
    const bin = bins[row * width + feature];
    scratch[count] = row;
    count += +((+(bin >= from) & +(bin <= to)) === smaller);
  }
  const few = histogram(binned, residuals, scratch.subarray(0, count));
  const many = {
    sums: whole.sums.map((value, place) => value - few.sums[place]),
    counts: whole.counts.map((value, place) => value - few.counts[place]),
  };
  return (smaller ? [many, few] : [few, many]).map((side) => bestSplit(binned, side));
}

/** What each leaf multiplies the odds by: one Newton step, shortened. */
function leafFactors(leaves: Uint8Array, residuals: Float64Array): Float64Array {
  const [slopes, curvatures] = [new Float64Array(4), new Float64Array(4)];
  for (let row = 0; row < leaves.length; row++) {
    const size = Math.abs(residuals[row]);
    slopes[leaves[row]] += residuals[row];
    curvatures[leaves[row]] += size * (1 - size);
  }
  return slopes.map((slope, leaf) => {
    const step = (RATE * slope) / Math.max(curvatures[leaf], 1e-12);
    return Math.exp(Math.max(-LONGEST_STEP, Math.min(LONGEST_STEP, step)));
  });
}

function applyTree(odds: Float64Array, leaves: Uint8Array, factors: Float64Array): void {
  for (let row = 0; row < odds.length; row++) odds[row] *= factors[leaves[row]];
}

function findResiduals(outcomes: Uint8Array, odds: Float64Array, residuals: Float64Array): void {
  for (let row = 0; row < odds.length; row++) residuals[row] = outcomes[row] - odds[row] / (1 + odds[row]);
}

/** Fits the chance of a 1 on `training`, and predicts it for every row of `held`. */
export function boost(training: Binned, outcomes: Uint8Array, held: Binned): Float64Array {
  const [rows, heldRows] = [outcomes.length, held.bins.length / held.binnings.length];
  const ones = sum(outcomes);
  if (ones === 0 || ones === rows) return new Float64Array(heldRows).fill(+(ones > 0));
  const [odds, heldOdds] = [rows, heldRows].map((length) => new Float64Array(length).fill(ones / (rows - ones)));
  const [leaves, heldLeaves] = [new Uint8Array(rows), new Uint8Array(heldRows)];
  const residuals = new Float64Array(rows);
  const scratch = Int32Array.from(outcomes.keys());
  const { counts } = histogram(training, residuals, scratch);
  for (let tree = 0; tree < TREES; tree++) {
    findResiduals(outcomes, odds, residuals);
    const whole = { sums: sumsOverAll(training, residuals), counts };
    const root = bestSplit(training, whole);
    const shape = { root, children: splitSides(training, whole, root, residuals, scratch) };
    findLeaves(training, shape, leaves);
    findLeaves(held, shape, heldLeaves);
    const factors = leafFactors(leaves, residuals);
    applyTree(odds, leaves, factors);
    applyTree(heldOdds, heldLeaves, factors);
  }
  return heldOdds.map((value) => value / (1 + value));
}
