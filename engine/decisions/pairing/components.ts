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
