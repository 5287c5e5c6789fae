// Seeded randomness. A draw depends only on the seed, its purpose and its number, never on what was drawn before
// for another purpose, so results do not change with method order or thread count.

/** Uniform draws on the open interval (0, 1). It fits the `source` of d3-random's distributions. */
export type Random = () => number;

/** The finaliser of MurmurHash3: every input bit reaches every output bit. */
function scramble(x: number): number {
  x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return x ^ (x >>> 16);
}

/** The key of the stream of draws for one purpose. */
export function streamKey(seed: number, purpose: string): number {
  let key = 0;
  for (const letter of `${seed} ${purpose}`) key = scramble(key + letter.charCodeAt(0));
  return key;
}

export const bitsAt = (key: number, index: number): number => scramble(scramble(index) ^ key) >>> 0;

/** Draw number `index` of a stream. */
export const uniformAt = (key: number, index: number): number => (bitsAt(key, index) + 0.5) / 2 ** 32;

export function seededRandom(seed: number, purpose: string): Random {
  const key = streamKey(seed, purpose);
  let index = 0;
  return () => uniformAt(key, ++index);
}

/** Shuffles in place. */
export function shuffle<Items extends { length: number; [index: number]: unknown }>(
  items: Items,
  random: Random,
): Items {
  for (let i = items.length - 1; i > 0; i--) {
    const j = Math.floor(random() * (i + 1));
    const item = items[i];
    items[i] = items[j];
    items[j] = item;
  }
  return items;
}
