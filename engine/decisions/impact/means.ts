// Means over decisions, with errors that count items and participants instead of rows.
import type { Summary } from '../../stats/summary.js';
import { clusteredCovariance, type Covariance } from './covariance.js';
import { type Clustering, type Tallies, totalByBin } from './tallies.js';

/** A way to cut the tallies into bins, such as by arm, and what each bin rests on. */
export interface Bins {
  of: Int32Array;
  rows: Float64Array;
  items: Int32Array;
  /** Its items or its participants, whichever are fewer. */
  clusters: Int32Array;
}

function countClusters({ order, cluster }: Clustering, of: Int32Array, bins: number): Int32Array {
  const counts = new Int32Array(bins);
  const lastSeen = new Int32Array(bins).fill(-1);
  for (let i = 0; i < order.length; i++) {
    const bin = of[order[i]];
    if (lastSeen[bin] !== cluster[i]) counts[bin]++;
    lastSeen[bin] = cluster[i];
  }
  return counts;
}

export function binTallies(tallies: Tallies, of: Int32Array, bins: number): Bins {
  const items = countClusters(tallies.byItem, of, bins);
  const people = tallies.people ? countClusters(tallies.people.byParticipant, of, bins) : items;
  const clusters = items.map((count, bin) => Math.min(count, people[bin]));
  return { of, rows: totalByBin(tallies.rows, of, bins), items, clusters };
}

/** A sandwich variance is too small by this factor when it rests on few clusters. */
export const smallSampleFactor = (clusters: number): number => clusters / (clusters - 1);

/** Each tally's part in the error of its bin's mean. */
function errorParts(tallies: Tallies, { of, rows }: Bins, totals: Float64Array, means: Float64Array): Float64Array {
  const parts = new Float64Array(of.length);
  for (let k = 0; k < of.length; k++) parts[k] = (totals[k] - tallies.rows[k] * means[of[k]]) / rows[of[k]];
  return parts;
}

/** For each bin, the sum over clusters of the square of the cluster's total. */
function clusterSquares({ order, cluster }: Clustering, { of, rows }: Bins, parts: Float64Array): Float64Array {
  const [squares, running] = [new Float64Array(rows.length), new Float64Array(rows.length)];
  const lastSeen = new Int32Array(rows.length);
  for (let i = 0; i < order.length; i++) {
    const bin = of[order[i]];
    const part = parts[order[i]];
    const before = lastSeen[bin] === cluster[i] ? running[bin] : 0;
    squares[bin] += part * (2 * before + part);
    running[bin] = before + part;
    lastSeen[bin] = cluster[i];
  }
  return squares;
}

/** The mean of `totals` in each bin, or of `fitted` where a model gives its own totals. */
export function meansByBin(tallies: Tallies, bins: Bins, totals: Float64Array, fitted = totals): Summary[] {
  const { rows, items, clusters } = bins;
  const means = totalByBin(fitted, bins.of, rows.length).map((total, bin) => total / rows[bin]);
  const parts = errorParts(tallies, bins, totals, means);
  const { byItem, people } = tallies;
  const [ofItems, ofPeople, ofBoth] = [byItem, people?.byParticipant, people?.byBoth].map((clustering) =>
    clustering ? clusterSquares(clustering, bins, parts) : new Float64Array(rows.length),
  );
  return Array.from(means, (mean, bin) => {
    const ofMean = Math.max(0, ofItems[bin]) + Math.max(0, ofPeople[bin] - ofBoth[bin]);
    const variance = clusters[bin] < 2 ? 0 : ofMean * smallSampleFactor(clusters[bin]) * items[bin];
    return { rows: rows[bin], n: items[bin], mean, variance };
  });
}

/** Means that are compared with each other, and so need their covariance too. */
export interface Means {
  summaries: Summary[];
  covariance: Covariance;
}

export function withCovariance(tallies: Tallies, bins: Bins, totals: Float64Array, summaries: Summary[]): Means {
  const means = Float64Array.from(summaries, ({ mean }) => mean);
  const parts = errorParts(tallies, bins, totals, means);
  return {
    summaries,
    covariance: clusteredCovariance(tallies, means.length, (k, sum) => sum.add(bins.of[k], parts[k])),
  };
}
