// Pairs of similar items, for the metric-fair prompting of Wang, Shen, Niu, Zhang and Weiss 2025, arXiv 2512.07608.
// Only each item's few nearest neighbours are ever held in memory.
import { range } from '../../stats/arrays.js';
import { distanceOf, type Space } from './space.js';

export interface Pair {
  /** The earlier item comes first. */
  items: [number, number];
  distance: number;
}

const KEPT = 16;

/** Each item's nearest neighbours, nearest first. Offered in ascending order, ties keep the earlier row ahead. */
class Neighbours {
  readonly items: Int32Array;
  /** The cosine that a neighbour must beat to get on an item's list. */
  readonly bar: Float64Array;
  readonly #cosines: Float64Array;

  constructor(space: Space) {
    this.items = new Int32Array(space.size * KEPT).fill(-1);
    this.#cosines = new Float64Array(space.size * KEPT).fill(-Infinity);
    const bar = (this.bar = new Float64Array(space.size).fill(-Infinity));
    const { slack } = space;
    space.sweep((i, cosines) => {
      for (let j = 0; j < i; j++) {
        if (cosines[j] + slack <= bar[i] && cosines[j] + slack <= bar[j]) continue;
        const cosine = slack > 0 ? space.cosine(i, j) : cosines[j];
        if (cosine > bar[i]) this.add(i, j, cosine);
        if (cosine > bar[j]) this.add(j, i, cosine);
      }
    });
  }

  add(item: number, neighbour: number, cosine: number): void {
    const [cosines, first] = [this.#cosines, item * KEPT];
    let at = first + KEPT - 1;
    for (; at > first && cosines[at - 1] < cosine; at--) {
      cosines[at] = cosines[at - 1];
      this.items[at] = this.items[at - 1];
    }
    cosines[at] = cosine;
    this.items[at] = neighbour;
    this.bar[item] = cosines[first + KEPT - 1];
  }

  clear(item: number): void {
    this.items.fill(-1, item * KEPT, (item + 1) * KEPT);
    this.#cosines.fill(-Infinity, item * KEPT, (item + 1) * KEPT);
    this.bar[item] = -Infinity;
  }
}

function closestFirst(space: Space, pairs: number[][]): Pair[] {
  return pairs
    .map(([i, j]): Pair => ({ items: [Math.min(i, j), Math.max(i, j)], distance: distanceOf(space.cosine(i, j)) }))
    .sort((a, b) => a.distance - b.distance || a.items[0] - b.items[0] || a.items[1] - b.items[1]);
}

/** Each item with its closest other, without repeats. */
export function nearestPairs(space: Space): Pair[] {
  const { items } = new Neighbours(space);
  const pairs = Array.from({ length: space.size }, (_, i) => [i, items[i * KEPT]]);
  return closestFirst(
    space,
    pairs.filter(([i, j]) => i < j || items[j * KEPT] !== i),
  );
}

/**
 * What sorting all pairs and taking each whose items are still free would give. Two items that are each other's
 * nearest free neighbour are such a pair, and following nearest neighbours always leads to two (Preis 1999, STACS).
 */
export function disjointPairs(space: Space): Pair[] {
  const neighbours = new Neighbours(space);
  const free = new Uint8Array(space.size).fill(1);
  const cosines = new Float64Array(space.size);
  const pairs: number[][] = [];
  let searched = range(space.size);
  let compare: ReturnType<Space['among']> | undefined;
  const nearestFree = (i: number): number => {
    const known = neighbours.items.subarray(i * KEPT, (i + 1) * KEPT).find((j) => free[j] === 1);
    if (known !== undefined) return known;
    // The search narrows to the free items whenever a quarter of them have gone.
    if (!compare || space.size - 2 * pairs.length < 0.75 * searched.length) {
      searched = searched.filter((j) => free[j] === 1);
      compare = space.among(searched);
    }
    neighbours.clear(i);
    compare(i, cosines);
    for (const j of searched)
      if (free[j] && j !== i && cosines[j] > neighbours.bar[i]) neighbours.add(i, j, cosines[j]);
    return neighbours.items[i * KEPT];
  };
  const chain: number[] = [];
  while (pairs.length < space.size >> 1) {
    if (chain.length === 0) chain.push(free.indexOf(1));
    const next = nearestFree(chain[chain.length - 1]);
    if (next !== chain[chain.length - 2]) chain.push(next);
    else {
      const pair = chain.splice(-2);
      free[pair[0]] = free[pair[1]] = 0;
      pairs.push(pair);
    }
  }
  return closestFirst(space, pairs);
}

/** For each item, the number of the connected component that the links put it in, counting from 0. */
export function componentsOf(size: number, links: Iterable<readonly number[]>): { codes: Int32Array; count: number } {
  const parents = Int32Array.from({ length: size }, (_, item) => item);
  const rootOf = (item: number) => {
    for (; parents[item] !== item; item = parents[item]) parents[item] = parents[parents[item]];
    return item;
  };
  for (const [first, ...others] of links) for (const other of others) parents[rootOf(other)] = rootOf(first);
  const numbers = new Map<number, number>();
  const codes = parents.map((_, item) => numbers.get(rootOf(item)) ?? numbers.set(rootOf(item), numbers.size).size - 1);
  return { codes, count: numbers.size };
}
