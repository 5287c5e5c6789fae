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

const square = (value: number) => value * value;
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
  // Room for `distancesTo` to run past the last row, with points that are never the nearest.
  const points = new Float64Array((index.length + 3) * features.columns).fill(Infinity);
  index.forEach((row, i) => points.set(rowOf(features, row), i * features.columns));
  const sampled = weights && Float64Array.from([...weights, heaviest(weights)], (weight) => weight / weights[0]);
  return { scores, points, sampled };
}

/** Squared distances, four rows at a time: one sum alone would keep the processor waiting on itself. Gives the least. */
function distancesTo(centre: Float64Array, points: Float64Array, count: number, distances: Float64Array): number {
  const columns = centre.length;
  let nearest = Infinity;
  for (let i = 0; i < count; i += 4) {
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let k = 0, cell = i * columns; k < columns; k++, cell++) {
      const value = centre[k];
      a += square(points[cell] - value);
      b += square(points[cell + columns] - value);
      c += square(points[cell + 2 * columns] - value);
      d += square(points[cell + 3 * columns] - value);
    }
    if ((distances[i] = a) < nearest) nearest = a;
    if ((distances[i + 1] = b) < nearest) nearest = b;
    if ((distances[i + 2] = c) < nearest) nearest = c;
    if ((distances[i + 3] = d) < nearest) nearest = d;
  }
  return nearest;
}

/** Lists the places of the first `count` distances that are within `farthest`, and counts them. */
function placesWithin(farthest: number, distances: Float64Array, count: number, places: Int32Array): number {
  let near = 0;
  for (let i = 0; i < count; i++) {
    places[near] = i;
    near += +(distances[i] <= farthest);
  }
  return near;
}

/**
 * Gives the kernel weights about a centre that are not negligible, and the places of their neighbours, in arrays that it
 * reuses. They are not normalised. The row itself has the place after the last neighbour.
 */
function weigher({ scores: { length: count }, points, sampled }: Neighbours) {
  const distances = new Float64Array(count + 4);
  const weights = new Float64Array(count + 1);
  const places = new Int32Array(count + 2);
  return (own: ArrayLike<number>, centre: Float64Array, bandwidth: number) => {
    const toOwn = sum(centre.map((value, d) => square(value - own[d])));
    const nearest = Math.min(distancesTo(centre, points, count, distances), (distances[count] = toOwn));
    const width = 2 * bandwidth * bandwidth;
    const near = placesWithin(nearest + NEGLIGIBLE_EXPONENT * width, distances, count + 1, places);
    for (let i = 0; i < near; i++)
      weights[i] = Math.exp((nearest - distances[places[i]]) / width) * (sampled ? sampled[places[i]] : 1);
    return { weights: weights.subarray(0, near), places };
  };
}

/** Gives the weighted quantile about a centre, with the row's own weight placed at +∞. */
export function localThresholds(neighbours: Neighbours, bandwidth: number, alpha: number) {
  const [weigh, { scores }] = [weigher(neighbours), neighbours];
  return (own: ArrayLike<number>, centre: Float64Array): number => {
    const { weights, places } = weigh(own, centre, bandwidth);
    let missing = (1 - alpha) * sum(weights);
    for (let i = 0; i < weights.length; i++) if ((missing -= weights[i]) <= 1e-12) return scores[places[i]] ?? Infinity;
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
        const { weights } = weigh(own, drawCentre(own, bandwidth, key, i), bandwidth);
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
