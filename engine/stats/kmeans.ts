// Lloyd's algorithm from k-means++ starts, with a weight on each point. The k-means packages take no weights.
import type { Random } from './random.js';

const STARTS = 10;
const MOST_STEPS = 100;

function squaredDistance(a: number[], b: number[]): number {
  let total = 0;
  for (let d = 0; d < a.length; d++) total += (a[d] - b[d]) * (a[d] - b[d]);
  return total;
}

/** Fewer than `k` when there are not that many distinct points. */
function startingCentres(points: number[][], weights: number[], k: number, random: Random): number[][] {
  const centres: number[][] = [];
  const nearest = points.map(() => Infinity);
  let chances = weights;
  while (centres.length < k && chances.some((chance) => chance > 0)) {
    let rest = random() * chances.reduce((a, b) => a + b);
    const drawn = chances.findIndex((chance) => (rest -= chance) < 0);
    const centre = points[drawn < 0 ? chances.findLastIndex((chance) => chance > 0) : drawn];
    centres.push(centre);
    chances = points.map(
      (point, i) => weights[i] * (nearest[i] = Math.min(nearest[i], squaredDistance(point, centre))),
    );
  }
  return centres;
}

/** Moves each point to its nearest centre, and adds up the points of each centre. */
function assign(points: number[][], weights: number[], centres: number[][], clusters: number[]) {
  const sums = centres.map((centre) => new Float64Array(centre.length));
  const masses = new Float64Array(centres.length);
  const step = { sums, masses, cost: 0, moved: false };
  for (let i = 0; i < points.length; i++) {
    const point = points[i];
    let best = 0;
    let least = Infinity;
    for (let c = 0; c < centres.length; c++) {
      const distance = squaredDistance(point, centres[c]);
      best = distance < least ? c : best;
      least = Math.min(least, distance);
    }
    step.moved ||= clusters[i] !== best;
    clusters[i] = best;
    step.cost += weights[i] * least;
    masses[best] += weights[i];
    for (let d = 0; d < point.length; d++) sums[best][d] += weights[i] * point[d];
  }
  return step;
}

function settle(points: number[][], weights: number[], centres: number[][]) {
  const clusters = points.map(() => -1);
  for (let step = 1; ; step++) {
    const { sums, masses, cost, moved } = assign(points, weights, centres, clusters);
    if (!moved || step === MOST_STEPS) return { clusters, cost };
    centres = centres.map((centre, c) => (masses[c] > 0 ? centre.map((_, d) => sums[c][d] / masses[c]) : centre));
  }
}

/** The cluster of each point, numbered from 0 in order of first appearance. */
export function weightedKMeans(points: number[][], weights: number[], k: number, random: Random): number[] {
  const runs = Array.from({ length: STARTS }, () =>
    settle(points, weights, startingCentres(points, weights, k, random)),
  );
  const { clusters } = runs.reduce((best, run) => (run.cost < best.cost ? run : best));
  const numbers = new Map([...new Set(clusters)].map((cluster, number) => [cluster, number]));
  return clusters.map((cluster) => numbers.get(cluster)!);
}
