// Clustered conformal prediction (Ding, Angelopoulos, Bates, Jordan and Tibshirani 2023, arXiv 2306.09335), over
// labels as they propose it, and over groups as in "Beyond Procedure" (arXiv 2602.16794).
import { valuesByCode } from '../../stats/arrays.js';
import { weightedKMeans } from '../../stats/kmeans.js';
import { quantiles } from '../../stats/quantile.js';
import { seededRandom } from '../../stats/random.js';
import { clusterPools, wholePool } from '../pools.js';
import type { SetMethod, SetSettings, SetTraining } from '../method.js';

export const NULL_CLUSTER = -1;
export const ROWS_TO_CLUSTER = 10;

/** Describes each label or group by its scores on the tuning rows, ready to be clustered at any K. */
export function prepareClustering(training: SetTraining, by: 'labels' | 'groups', { alpha, seed }: SetSettings) {
  const { tuning, calibration } = training;
  const keyCount = by === 'labels' ? training.scorer.classes : training.groupCount;
  const described = valuesByCode(tuning.scores, tuning[by], keyCount)
    .map((scores, key) => ({ key, scores }))
    .filter(({ scores }) => scores.length >= ROWS_TO_CLUSTER);
  const points = described.map(({ scores }) => quantiles(scores, [0.5, 0.6, 0.7, 0.8, 0.9, 1 - alpha]));
  const weights = described.map(({ scores }) => Math.sqrt(scores.length));
  const overall = wholePool(calibration).threshold(alpha);

  function at(k: number) {
    const clusters = new Array<number>(keyCount).fill(k === 1 ? 0 : NULL_CLUSTER);
    if (k > 1) {
      weightedKMeans(points, weights, k, seededRandom(seed, 'clusters')).forEach((cluster, i) => {
        clusters[described[i].key] = cluster;
      });
    }
    const own = clusterPools(calibration, by, clusters).map((pool) => pool.threshold(alpha));
    const thresholds = clusters.map((cluster) => (cluster === NULL_CLUSTER ? overall : own[cluster]));
    return { threshold: overall, clusters, ...(by === 'labels' ? { byLabel: thresholds } : { byGroup: thresholds }) };
  }
  return { at, describedKeys: described.length };
}

export const labelClustered: SetMethod = {
  guarantee: (coverage) =>
    `At least ${coverage} coverage within each cluster of labels. Nothing for groups, nor for labels too rare to cluster.`,
  covers: 'overall',
  needsTuning: true,
  fit: (training, settings) => prepareClustering(training, 'labels', settings).at(settings.clusters),
};

export const groupClustered: SetMethod = {
  guarantee: (coverage) =>
    `At least ${coverage} coverage within each cluster of groups. Nothing about set size, nor for groups too small to cluster.`,
  covers: 'overall',
  needsGroup: true,
  unseenGroup: 'the marginal threshold',
  needsTuning: true,
  fit: (training, settings) => prepareClustering(training, 'groups', settings).at(settings.clusters),
};
