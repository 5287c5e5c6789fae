// A numeric column cut into bands. Each band includes its lower end.
import type { Categorical } from '../../core/columns.js';
import { InputError } from '../../core/problem.js';
import { isMissing, parseNumber } from '../../tables/cells.js';
import { countLevels, renameLevels } from '../../tables/levels.js';
import { limitOf } from '../../tables/limits.js';
import type { DecimalMark } from '../../tables/table.js';
import { isNamedCode } from './kinds.js';

export const MISSING_GROUP = '(missing)';

/** Whole numbers with more values than this are a quantity, and not codes. */
export const MOST_CODES = 12;

/** Each level's number (NaN where it is missing), or undefined if some level is no number. */
export function levelNumbers({ levels }: Categorical, mark: DecimalMark): Float64Array | undefined {
  const values = new Float64Array(levels.length);
  for (let code = 0; code < levels.length; code++) {
    const value = parseNumber(levels[code], mark);
    if (value === undefined) return undefined;
    values[code] = value;
  }
  return levels.every(isMissing) ? undefined : values;
}

export function isQuantity(column: string, values: Float64Array): boolean {
  const present = values.filter((value) => !Number.isNaN(value));
  return present.every(Number.isInteger) ? present.length > MOST_CODES && !isNamedCode(column) : present.length > 4;
}

/** `--bands 0` keeps every value as a group of its own. */
export const isNoBands = (bands: readonly number[] | undefined): boolean => bands?.length === 1 && bands[0] === 0;

function equalCuts(column: Categorical, values: Float64Array, bands: number): number[] {
  const counts = countLevels(column);
  const sorted = new Float64Array(column.codes.length);
  let rows = 0;
  values.forEach((value, code) => Number.isFinite(value) && sorted.fill(value, rows, (rows += counts[code])));
  const present = sorted.subarray(0, rows).sort();
  const aboveLeast = present.find((value) => value > present[0]) ?? present[0] ?? 0;
  // Rounded, so that the names are short and a report stores the very points that were used.
  return Array.from({ length: bands - 1 }, (_, k) => {
    const cut = Math.max(present[Math.floor(((k + 1) * rows) / bands)] ?? 0, aboveLeast);
    return Number(cut.toPrecision(Number.isInteger(cut) ? 8 : 6));
  });
}

/** The ascending cut points that `bands` asks for. */
export function cutPoints(column: Categorical, values: Float64Array, bands: readonly number[]): number[] {
  if (bands.length === 1 && !(Number.isInteger(bands[0]) && bands[0] >= 2 && bands[0] <= limitOf('groups'))) {
    const remedy = `For one cut point, give it twice: --bands ${bands[0]},${bands[0]}.`;
    throw new InputError(
      'bad-bands',
      `One number in --bands is how many bands, from 2 to ${limitOf('groups')}, or 0 for none. ${remedy}`,
    );
  }
  return [...new Set(bands.length === 1 ? equalCuts(column, values, bands[0]) : bands)].sort((a, b) => a - b);
}

/** Cut points as the option holds them: a lone one is given twice, or it would be a count. */
export const asBands = (cuts: number[]): number[] => (cuts.length === 1 ? [cuts[0], cuts[0]] : cuts);

export function cutIntoBands(column: Categorical, values: Float64Array, cuts: number[]): Categorical {
  const names = [
    `under ${cuts[0]}`,
    ...cuts.slice(1).map((cut, k) => `${cuts[k]} to under ${cut}`),
    `${cuts.at(-1)} or more`,
  ];
  const nameOf = (value: number) =>
    Number.isNaN(value) ? MISSING_GROUP : names[cuts.findLastIndex((cut) => cut <= value) + 1];
  const renamed = Array.from(values, nameOf);
  const used = new Set(renamed);
  const order = [...names, MISSING_GROUP].filter((name) => used.has(name));
  return renameLevels(column, renamed, order);
}
