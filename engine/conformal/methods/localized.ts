// Randomly localised conformal prediction (Hore and Barber 2025, arXiv 2310.07850).
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import type { Matrix } from '../../core/columns.js';
import { drawNumber } from '../apply/draws.js';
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
const BANDWIDTHS = Array.from({ length: 40 }, (_, step) => 0.02 * 1.25 ** step);

const rowOf = ({ values, columns }: Matrix, row: number) => values.subarray(row * columns, (row + 1) * columns);

/** Calibration rows in score order, with their features side by side. */
export class Neighbours {
  private readonly points: Float64Array;
  private readonly weights: Float64Array;
  private readonly scores: Float64Array;
  /** Sample weights, and last the new row's, which is the largest. */
  private readonly sampled?: Float64Array;

  constructor(rows: LabelledRows, features: Matrix) {
    const { index, scores, weights } = rowsAt(
      rows,
      range(rows.index.length).sort((a, b) => rows.scores[a] - rows.scores[b]),
    );
    this.scores = scores;
    this.sampled = weights && Float64Array.from([...weights, heaviest(weights)], (weight) => weight / weights[0]);
    this.points = new Float64Array(index.length * features.columns);
    index.forEach((row, i) => this.points.set(rowOf(features, row), i * features.columns));
    this.weights = new Float64Array(index.length + 1);
  }

  /** Kernel weights about `centre`, not normalised. The last is that of the row itself. */
  weigh(own: ArrayLike<number>, centre: Float64Array, bandwidth: number): Float64Array {
    const { points, weights } = this;
    const count = weights.length - 1;
    let nearest = (weights[count] = sum(centre.map((value, d) => (value - own[d]) ** 2)));
    for (let i = 0, cell = 0; i < count; i++) {
      let distance = 0;
      for (let d = 0; d < centre.length; d++) distance += (points[cell++] - centre[d]) ** 2;
      weights[i] = distance;
      if (distance < nearest) nearest = distance;
    }
    for (let i = 0; i <= count; i++) weights[i] = Math.exp((nearest - weights[i]) / (2 * bandwidth * bandwidth));
    this.sampled?.forEach((weight, i) => (weights[i] *= weight));
    return weights;
  }

  /** The weighted quantile, with the row's own weight placed at +∞. */
  threshold(own: ArrayLike<number>, centre: Float64Array, bandwidth: number, alpha: number): number {
    const weights = this.weigh(own, centre, bandwidth);
    let missing = (1 - alpha) * sum(weights);
    for (let i = 0; i < this.scores.length; i++) if ((missing -= weights[i]) <= 1e-12) return this.scores[i];
    return Infinity;
  }
}

/** The centre is drawn at random about the row. That draw is what makes the method valid. */
function drawCentre(own: ArrayLike<number>, bandwidth: number, key: number, draw: number): Float64Array {
  return Float64Array.from(own, (value, d) => value + bandwidth * normalQuantile(uniformAt(key + d, draw), 0, 1));
}

export const localized: SetMethod = {
  guarantee: (coverage) =>
    `At least ${coverage} coverage over all rows, and roughly so in regions of the features much wider than the bandwidth. Never for one row, whose set also depends on the seed.`,
  covers: 'overall',
  needsTuning: true,
  needsFeatures: true,
  fit({ tuning, features }, { seed }) {
    const rows = thin(tuning, NEIGHBOUR_ROWS);
    const neighbours = new Neighbours(rows, features!);
    const key = streamKey(seed, 'bandwidth');
    const effectiveRows = (bandwidth: number) =>
      Array.from(spread(rows.index.length, TRIAL_ROWS), (i) => {
        const own = rowOf(features!, rows.index[i]);
        const weights = neighbours.weigh(own, drawCentre(own, bandwidth, key, i), bandwidth);
        return sum(weights) ** 2 / weights.reduce((squares, weight) => squares + weight * weight, 0);
      });
    const bandwidth = BANDWIDTHS.find((width) => quantile(effectiveRows(width), 0.5) >= EFFECTIVE_ROWS);
    return { threshold: Infinity, bandwidth: bandwidth ?? BANDWIDTHS[BANDWIDTHS.length - 1] };
  },
  ruleFor(fitted, { index, features, draws = 0 }, training, { alpha, seed }) {
    const neighbours = new Neighbours(thin(training.calibration, NEIGHBOUR_ROWS), training.features!);
    const key = streamKey(seed, 'centre');
    const byRow = Float64Array.from(index, (row) => {
      const own = rowOf(features!, row);
      const centre = drawCentre(own, fitted.bandwidth!, key, drawNumber(draws, row));
      return neighbours.threshold(own, centre, fitted.bandwidth!, alpha);
    });
    return { ...fitted, byRow };
  },
};
