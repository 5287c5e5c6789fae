import type { Categorical } from '../core/columns.js';
import { textOf } from './cells.js';

const SLOTS = 256;

/** A cheap guess at a value's identity. Hashing every cell's text would cost more than parsing it. */
function slotOf(value: unknown): number {
  if (typeof value === 'number') return value & (SLOTS - 1);
  if (typeof value !== 'string' || value === '') return 0;
  return (31 * value.length + 7 * value.charCodeAt(0) + value.charCodeAt(value.length - 1)) & (SLOTS - 1);
}

/** Drawn afresh, so that no file can be written to make its texts collide. No code depends on it. */
const HASH_SEED = (Math.random() * 2 ** 32) | 0;

function hashOf(text: string): number {
  let hash = HASH_SEED;
  for (let at = 0; at < text.length; at++) {
    hash = Math.imul(hash ^ text.charCodeAt(at), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}

/** Numbers the distinct texts of a column in order of first appearance. */
export class LevelCoder {
  readonly levels: string[] = [];
  /** Pairs of a hash and its level's code + 1, at most half full. A Map takes nearly twice as long over identifiers. */
  #places = new Int32Array(16);
  /** The value last seen in each slot, and its code. NaN equals nothing. */
  readonly #recent = new Array<unknown>(SLOTS).fill(NaN);
  readonly #recentCodes = new Int32Array(SLOTS);

  code(value: unknown): number {
    const slot = slotOf(value);
    if (this.#recent[slot] !== value) {
      this.#recentCodes[slot] = this.#codeOfText(textOf(value));
      this.#recent[slot] = value;
    }
    return this.#recentCodes[slot];
  }

  codeEach(cells: ArrayLike<unknown>, into: Int32Array): void {
    for (let row = 0; row < cells.length; row++) into[row] = this.code(cells[row]);
  }

  /** Codes a column that is already coded. Levels that no row has are left out. */
  codeAll(codes: Int32Array, levels: readonly unknown[], into: Int32Array): void {
    const to = new Int32Array(levels.length).fill(-1);
    for (let row = 0; row < codes.length; row++) {
      const code = codes[row];
      into[row] = to[code] >= 0 ? to[code] : (to[code] = this.code(levels[code]));
    }
  }

  #codeOfText(text: string): number {
    const places = this.#places;
    const hash = hashOf(text);
    const mask = places.length - 2;
    let at = hash & mask;
    for (; places[at + 1] > 0; at = (at + 2) & mask)
      if (places[at] === hash && this.levels[places[at + 1] - 1] === text) return places[at + 1] - 1;
    places[at] = hash;
    places[at + 1] = this.levels.push(text);
    if (4 * this.levels.length > places.length) this.#places = doubled(places);
    return this.levels.length - 1;
  }
}

function doubled(places: Int32Array): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(2 * places.length);
  const mask = larger.length - 2;
  for (let from = 0; from < places.length; from += 2) {
    if (places[from + 1] === 0) continue;
    let at = places[from] & mask;
    while (larger[at + 1] > 0) at = (at + 2) & mask;
    larger[at] = places[from];
    larger[at + 1] = places[from + 1];
  }
  return larger;
}

/** Each code replaced by its entry in `to`. */
export function recode(
  codes: ArrayLike<number>,
  to: ArrayLike<number>,
  into: Int32Array = new Int32Array(codes.length),
) {
  for (let row = 0; row < codes.length; row++) into[row] = to[codes[row]];
  return into;
}

export function countLevels({ codes, levels }: Categorical): Int32Array {
  const counts = new Int32Array(levels.length);
  for (let row = 0; row < codes.length; row++) counts[codes[row]]++;
  return counts;
}

/** The column with each level given a new name, and with `order` as its levels. */
export function renameLevels({ codes }: Categorical, names: readonly string[], order: string[]): Categorical {
  const positions = new Map(order.map((name, position) => [name, position]));
  const to = Int32Array.from(names, (name) => positions.get(name) ?? -1);
  return { codes: to.every((position, code) => position === code) ? codes : recode(codes, to), levels: order };
}
