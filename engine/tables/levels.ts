import type { Categorical } from '../core/columns.js';
import { textOf } from './cells.js';

const SLOTS = 256;

/** A cheap guess at a value's identity. A map would hash every cell's text afresh, which costs more than parsing it. */
function slotOf(value: unknown): number {
  if (typeof value === 'number') return value & (SLOTS - 1);
  if (typeof value !== 'string' || value === '') return 0;
  return (31 * value.length + 7 * value.charCodeAt(0) + value.charCodeAt(value.length - 1)) & (SLOTS - 1);
}

/** Numbers the distinct texts of a column in order of first appearance. */
export class LevelCoder {
  readonly levels: string[] = [];
  readonly #codes = new Map<unknown, number>();
  /** The value last seen in each slot, and its code. NaN equals nothing. */
  readonly #recent = new Array<unknown>(SLOTS).fill(NaN);
  readonly #recentCodes = new Int32Array(SLOTS);

  code(value: unknown): number {
    const slot = slotOf(value);
    if (this.#recent[slot] !== value) {
      this.#recentCodes[slot] = this.#codes.get(value) ?? this.#add(value);
      this.#recent[slot] = value;
    }
    return this.#recentCodes[slot];
  }

  /** Codes a column that is already coded. Levels that no row has are left out. */
  codeAll(codes: Int32Array, levels: readonly unknown[], into: Int32Array): void {
    const to = new Int32Array(levels.length).fill(-1);
    for (let row = 0; row < codes.length; row++) {
      const code = codes[row];
      into[row] = to[code] >= 0 ? to[code] : (to[code] = this.code(levels[code]));
    }
  }

  #add(value: unknown): number {
    const text = textOf(value);
    const code = text === value ? this.levels.push(text) - 1 : this.code(text);
    if (typeof value !== 'object') this.#codes.set(value, code);
    return code;
  }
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
