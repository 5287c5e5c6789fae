import { Part } from '../core/columns.js';
import { positionsByCode, range } from '../stats/arrays.js';
import { seededRandom, shuffle } from '../stats/random.js';

/** Row numbers, ascending. */
export interface Split {
  tuning: Int32Array;
  calibration: Int32Array;
  test: Int32Array;
}

/** Shuffles `rows` (or their people) and cuts them into pieces with these shares. Each piece keeps its order. */
export function dealRows(rows: Int32Array, shares: number[], seed: number, units?: Int32Array): Int32Array[] {
  const [hands, handCount] = units ? numberUnits(rows, units) : [range(rows.length), rows.length];
  const pieceOfHand = new Uint8Array(handCount);
  let dealt = 0;
  shares.forEach((share, piece) => {
    pieceOfHand.fill(piece, Math.round(dealt * handCount));
    dealt += share;
  });
  shuffle(pieceOfHand, seededRandom(seed, 'split'));
  const pieces = new Uint8Array(rows.length);
  for (let i = 0; i < rows.length; i++) pieces[i] = pieceOfHand[hands[i]];
  return positionsByCode(pieces, shares.length).map((piece) => {
    for (let i = 0; i < piece.length; i++) piece[i] = rows[piece[i]];
    return piece;
  });
}

function numberUnits(rows: Int32Array, units: Int32Array): [Int32Array, number] {
  const numbers = new Int32Array(units.length).fill(-1);
  let count = 0;
  const hands = rows.map((row) => (numbers[units[row]] < 0 ? (numbers[units[row]] = count++) : numbers[units[row]]));
  return [hands, count];
}

/**
 * One seeded row for each person. People are exchangeable and their rows are not: four people with ten rows each
 * would pass for forty, and cover far less than promised (Dunn, Wasserman and Ramdas 2023, "subsampling once").
 */
function oneRowEach(rows: Int32Array, units: Int32Array, seed: number): Int32Array {
  const seen = new Uint8Array(units.length);
  return shuffle(rows.slice(), seededRandom(seed, 'one row each'))
    .filter((row) => !seen[units[row]] && (seen[units[row]] = 1))
    .sort();
}

/**
 * The input's own parts if it marks calibration rows, or else a seeded split of its test rows into 20% tuning, 40% calibration and 40% test.
 * Rows that are not `usable`, such as those with no label, are in no part.
 */
export function splitRows(
  rowCount: number,
  seed: number,
  { parts, units, usable }: { parts?: Uint8Array; units?: Int32Array; usable?: (row: number) => boolean },
): Split {
  const marks = parts?.slice() ?? new Uint8Array(rowCount).fill(Part.test);
  if (usable) for (let row = 0; row < rowCount; row++) if (!usable(row)) marks[row] = Part.unused;
  const marked = positionsByCode(marks, Object.keys(Part).length);
  const [tuning, calibration, test] = parts?.includes(Part.calibration)
    ? [marked[Part.tuning], marked[Part.calibration], marked[Part.test]]
    : dealRows(marked[Part.test], [0.2, 0.4, 0.4], seed, units);
  return { tuning, calibration: units ? oneRowEach(calibration, units, seed) : calibration, test };
}

/** For whatever needs tuning rows when the input has none: 30% of the calibration rows become them. */
export function withTuningRows(split: Split, seed: number, units?: Int32Array): Split {
  if (split.tuning.length > 0) return split;
  const [tuning, calibration] = dealRows(split.calibration, [0.3, 0.7], seed, units);
  return { tuning, calibration, test: split.test };
}

/** Each of `rows` is tested in one split, against all the other folds (Vovk 2015, "Cross-conformal predictors"). */
export function foldSplits(
  rows: Int32Array,
  folds: number,
  seed: number,
  units?: Int32Array,
  strata?: Int32Array,
): Split[] {
  const order = shuffle(rows.slice(), seededRandom(seed, 'folds'));
  if (strata) order.sort((a, b) => strata[a] - strata[b]);
  const personOf = (row: number) => (units ? units[row] : row);
  const foldOf = new Int32Array(units?.length ?? (rows.at(-1) ?? 0) + 1).fill(-1);
  let dealt = 0;
  for (const row of order) if (foldOf[personOf(row)] < 0) foldOf[personOf(row)] = dealt++ % folds;
  return Array.from({ length: Math.min(folds, dealt) }, (_, fold) => {
    const [others, test] = [false, true].map((side) => rows.filter((row) => (foldOf[personOf(row)] === fold) === side));
    return splitOf(others, test, seed, units);
  });
}

/** A split with no tuning rows of its own. */
export const splitOf = (calibration: Int32Array, test: Int32Array, seed: number, units?: Int32Array): Split => ({
  tuning: new Int32Array(0),
  calibration: units ? oneRowEach(calibration, units, seed) : calibration,
  test,
});
