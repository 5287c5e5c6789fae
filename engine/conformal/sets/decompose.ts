// Why one group's sets are larger than another's: Theorem 4.1 of "Beyond Procedure" (arXiv 2602.16794), and the
// exact signed parts behind its three terms.
import type { SetSizes } from '../apply/count.js';
import { sum } from '../../stats/arrays.js';

export interface Terms {
  withinClusters: number;
  betweenClusters: number;
  betweenGroups: number;
}

export interface Decomposition {
  /** They sum to the mean size in the first group minus that in the second. */
  signed: Terms;
  /** They sum to at least the absolute value of that. */
  bound: Terms;
  /** Labels that only the second group has, for which the first took the mean size over all groups. */
  borrowedLabels: number[];
}

export interface SizedRows {
  sizes: SetSizes;
  labels: Int32Array;
  groups: ArrayLike<number>;
  weights?: Float64Array;
}

/** For each label: how many rows of `group` have it, and their mean set size. With no group, all rows count. */
function sizesByLabel({ sizes, labels, groups, weights }: SizedRows, classes: number, group?: number) {
  const [rows, means] = [new Float64Array(classes), new Float64Array(classes)];
  for (let i = 0; i < sizes.length; i++) {
    if (group !== undefined && groups[i] !== group) continue;
    const weight = weights ? weights[i] : 1;
    rows[labels[i]] += weight;
    means[labels[i]] += weight * sizes[i];
  }
  return { rows, means: means.map((total, label) => total / rows[label]), total: sum(rows) };
}

const rangeOf = (values: number[]) => values.reduce((a, b) => Math.max(a, b)) - values.reduce((a, b) => Math.min(a, b));

export function decompose(
  sized: SizedRows,
  clusterOfLabel: number[],
  [first, second]: [number, number],
): Decomposition {
  const classes = clusterOfLabel.length;
  const [a, b, all] = [first, second, undefined].map((group) => sizesByLabel(sized, classes, group));
  const sizeInA = a.means.map((size, label) => (a.rows[label] > 0 ? size : all.means[label]));

  const clusters = new Map<number, number[]>();
  clusterOfLabel.forEach((cluster, label) => {
    if (a.rows[label] + b.rows[label] === 0) return;
    if (!clusters.has(cluster)) clusters.set(cluster, []);
    clusters.get(cluster)!.push(label);
  });

  const signed = { withinClusters: 0, betweenClusters: 0, betweenGroups: 0 };
  const clusterMeans: number[] = [];
  let widestCluster = 0;
  for (const labels of clusters.values()) {
    const over = (term: (label: number) => number) => sum(labels.map(term));
    const shareInA = over((y) => a.rows[y]) / a.total;
    const shareInB = over((y) => b.rows[y]) / b.total;
    const weightedAsB = over((y) => b.rows[y] * sizeInA[y]) / b.total;
    const meanInA = shareInA > 0 ? over((y) => a.rows[y] * sizeInA[y]) / a.total / shareInA : weightedAsB / shareInB;
    signed.withinClusters += shareInB * meanInA - weightedAsB;
    signed.betweenClusters += (shareInA - shareInB) * meanInA;
    signed.betweenGroups += weightedAsB - over((y) => (b.rows[y] > 0 ? b.rows[y] * b.means[y] : 0)) / b.total;
    clusterMeans.push(meanInA);
    widestCluster = Math.max(widestCluster, rangeOf(labels.map((y) => sizeInA[y])));
  }
  return {
    signed,
    bound: {
      withinClusters: widestCluster,
      betweenClusters: rangeOf(clusterMeans),
      betweenGroups: Math.abs(signed.betweenGroups),
    },
    borrowedLabels: [...clusterOfLabel.keys()].filter((label) => a.rows[label] === 0 && b.rows[label] > 0),
  };
}
