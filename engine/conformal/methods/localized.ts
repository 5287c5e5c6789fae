// Randomly localised conformal prediction (Hore and Barber 2025, arXiv 2310.07850).
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import type { Matrix } from '../../core/columns.js';
import { type Job, oneThread } from '../../core/jobs.js';
import { drawNumber, type Draws } from '../apply/draws.js';
import { type LabelledRows, rowsAt, spread, thin } from '../rows.js';
import { range, sum } from '../../stats/arrays.js';
import { quantile } from '../../stats/quantile.js';
import { streamKey, uniformAt } from '../../stats/random.js';
import type { SetMethod } from '../method.js';
import { heaviest } from '../threshold.js';

/** Each set costs a pass over the calibration rows, so only this many are used. The guarantee holds for any number. */
export const NEIGHBOUR_ROWS = 5000;
const EFFECTIVE_ROWS = 50;
const TRIAL_ROWS = 50;
const PIECE_ROWS = 200;
/** All the neighbours together that are further than this hold under a billionth of the weight. */
const NEGLIGIBLE_EXPONENT = 30;
const BANDWIDTHS = Array.from({ length: 40 }, (_, step) => 0.02 * 1.25 ** step);

const rowOf = ({ values, columns }: Matrix, row: number) => values.subarray(row * columns, (row + 1) * columns);

/** Calibration rows in score order, with their features side by side. */
interface Neighbours {
  scores: Float64Array;
  points: Float64Array;
  /** Sample weights, and last the new row's, which is the largest. */
  sampled?: Float64Array;
}

export function neighboursOf(rows: LabelledRows, features: Matrix): Neighbours {
  const { index, scores, weights } = rowsAt(
    rows,
    range(rows.index.length).sort((a, b) => rows.scores[a] - rows.scores[b]),
  );
  // Room for `distancesTo` to run past the last row.
  const points = new Float64Array((index.length + 3) * features.columns);
  index.forEach((row, i) => points.set(rowOf(features, row), i * features.columns));
  const sampled = weights && Float64Array.from([...weights, heaviest(weights)], (weight) => weight / weights[0]);
  return { scores, points, sampled };
}

/** Squared distances, four rows at a time: one sum alone would keep the processor waiting on itself. */
function distancesTo(centre: Float64Array, points: Float64Array, count: number, distances: Float64Array): void {
  const columns = centre.length;
  for (let i = 0; i < count; i += 4) {
    let [a, b, c, d] = [0, 0, 0, 0];
    for (let k = 0, cell = i * columns; k < columns; k++, cell++) {
      const value = centre[k];
      a += (points[cell] - value) ** 2;
      b += (points[cell + columns] - value) ** 2;
      c += (points[cell + 2 * columns] - value) ** 2;
      d += (points[cell + 3 * columns] - value) ** 2;
    }
    distances[i] = a;
    distances[i + 1] = b;
    distances[i + 2] = c;
    distances[i + 3] = d;
  }
}

/** Gives kernel weights about a centre, not normalised, in one array that it reuses. The last is that of the row itself. */
function weigher({ scores: { length: count }, points, sampled }: Neighbours) {
  const distances = new Float64Array(count + 4);
  const weights = new Float64Array(count + 1);
  return (own: ArrayLike<number>, centre: Float64Array, bandwidth: number): Float64Array => {
    distancesTo(centre, points, count, distances);
    let nearest = (distances[count] = sum(centre.map((value, d) => (value - own[d]) ** 2)));
    for (let i = 0; i < count; i++) if (distances[i] < nearest) nearest = distances[i];
    const width = 2 * bandwidth * bandwidth;
    const farthest = nearest + NEGLIGIBLE_EXPONENT * width;
    for (let i = 0; i <= count; i++)
      weights[i] = distances[i] > farthest ? 0 : Math.exp((nearest - distances[i]) / width);
    for (let i = 0; sampled && i <= count; i++) weights[i] *= sampled[i];
    return weights;
  };
}

/** Gives the weighted quantile about a centre, with the row's own weight placed at +∞. */
export function localThresholds(neighbours: Neighbours, bandwidth: number, alpha: number) {
  const [weigh, { scores }] = [weigher(neighbours), neighbours];
  return (own: ArrayLike<number>, centre: Float64Array): number => {
    const weights = weigh(own, centre, bandwidth);
    let missing = (1 - alpha) * sum(weights);
    for (let i = 0; i < scores.length; i++) if ((missing -= weights[i]) <= 1e-12) return scores[i];
    return Infinity;
  };
}

/** The centre is drawn at random about the row. That draw is what makes the method valid. */
function drawCentre(own: ArrayLike<number>, bandwidth: number, key: number, draw: number): Float64Array {
  return Float64Array.from(own, (value, d) => value + bandwidth * normalQuantile(uniformAt(key + d, draw), 0, 1));
}

interface Localizing {
  neighbours: Neighbours;
  features: Matrix;
  index: Int32Array;
  draws: Draws;
  bandwidth: number;
  alpha: number;
  seed: number;
}

export const localizeJob: Job<Localizing, Float64Array> = {
  name: 'localize',
  start({ neighbours, features, index, draws, bandwidth, alpha, seed }) {
    const thresholdAt = localThresholds(neighbours, bandwidth, alpha);
    const key = streamKey(seed, 'centre');
    return (piece) =>
      Float64Array.from(index.subarray(piece * PIECE_ROWS, (piece + 1) * PIECE_ROWS), (row) => {
        const own = rowOf(features, row);
        return thresholdAt(own, drawCentre(own, bandwidth, key, drawNumber(draws, row)));
      });
  },
};

export const localized: SetMethod = {
  guarantee: (coverage) =>
    `At least ${coverage} coverage over all rows, and roughly so in regions of the features much wider than the bandwidth. Never for one row, whose set also depends on the seed.`,
  covers: 'overall',
  needsTuning: true,
  needsFeatures: true,
  fit({ tuning, features }, { seed }) {
    const rows = thin(tuning, NEIGHBOUR_ROWS);
    const weigh = weigher(neighboursOf(rows, features!));
    const key = streamKey(seed, 'bandwidth');
    const effectiveRows = (bandwidth: number) =>
      Array.from(spread(rows.index.length, TRIAL_ROWS), (i) => {
        const own = rowOf(features!, rows.index[i]);
        const weights = weigh(own, drawCentre(own, bandwidth, key, i), bandwidth);
        return sum(weights) ** 2 / weights.reduce((squares, weight) => squares + weight * weight, 0);
      });
    const bandwidth = BANDWIDTHS.find((width) => quantile(effectiveRows(width), 0.5) >= EFFECTIVE_ROWS);
    return { threshold: Infinity, bandwidth: bandwidth ?? BANDWIDTHS[BANDWIDTHS.length - 1] };
  },
  ruleFor(fitted, { index, features, draws = 0 }, training, { alpha, seed }) {
    const { calibration, threads = oneThread } = training;
    const neighbours = neighboursOf(thin(calibration, NEIGHBOUR_ROWS), training.features!);
    const input = { neighbours, features: features!, index, draws, bandwidth: fitted.bandwidth!, alpha, seed };
    const byRow = new Float64Array(index.length);
    threads(localizeJob, input, Math.ceil(index.length / PIECE_ROWS)).forEach((own, piece) =>
      byRow.set(own, piece * PIECE_ROWS),
    );
    return { ...fitted, byRow };
  },
};
