import { Part } from '../core/columns.js';
import { pick, positionsByCode } from '../stats/arrays.js';
import { seededRandom, shuffle } from '../stats/random.js';

/** Row numbers, ascending. */
export interface Split {
  tuning: Int32Array;
  calibration: Int32Array;
  test: Int32Array;
}

/** Shuffles `rows` (or their people) and cuts them into pieces with these shares. Each piece keeps its order. */
export function dealRows(rows: Int32Array, shares: number[], seed: number, units?: Int32Array): Int32Array[] {
  const [hands, handCount] = units ? numberUnits(rows, units) : [undefined, rows.length];
  const pieceOfHand = new Uint8Array(handCount);
  let dealt = 0;
  shares.forEach((share, piece) => {
    pieceOfHand.fill(piece, Math.round(dealt * handCount));
    dealt += share;
  });
  shuffle(pieceOfHand, seededRandom(seed, 'split'));
  return positionsByCode(hands ? pick(pieceOfHand, hands) : pieceOfHand, shares.length).map((piece) =>
    pick(rows, piece),
  );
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

function markUnused(marks: Uint8Array, usable: (row: number) => boolean): void {
  for (let row = 0; row < marks.length; row++) if (!usable(row)) marks[row] = Part.unused;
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
  if (usable) markUnused(marks, usable);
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
  const shuffled = shuffle(rows.slice(), seededRandom(seed, 'folds'));
  const foldOf = new Int32Array(units?.length ?? (rows.at(-1) ?? 0) + 1).fill(-1);
  let dealt = 0;
  for (const stratum of strata ? byStratum(shuffled, strata) : [shuffled]) {
    const people = units ? pick(units, stratum) : stratum;
    for (let i = 0; i < people.length; i++) if (foldOf[people[i]] < 0) foldOf[people[i]] = dealt++ % folds;
  }
  const own = pick(foldOf, units ? pick(units, rows) : rows);
  return positionsByCode(own, Math.min(folds, dealt)).map((places, fold) =>
    splitOf(outside(fold, rows, own, rows.length - places.length), pick(rows, places), seed, units),
  );
}

/** The rows of each stratum in turn, in their order. */
function byStratum(rows: Int32Array, strata: Int32Array): Int32Array[] {
  const codes = pick(strata, rows);
  let most = 0;
  for (let i = 0; i < codes.length; i++) most = Math.max(most, codes[i]);
  return positionsByCode(codes, most + 1).map((places) => pick(rows, places));
}

/** As `where` would, but `compare` runs it on every draw. */
function outside(fold: number, rows: Int32Array, foldOf: Int32Array, count: number): Int32Array {
  const others = new Int32Array(count + 1);
  for (let i = 0, at = 0; i < rows.length; at += +(foldOf[i++] !== fold)) others[at] = rows[i];
  return others.subarray(0, count);
}

/** A split with no tuning rows of its own. */
export const splitOf = (calibration: Int32Array, test: Int32Array, seed: number, units?: Int32Array): Split => ({
  tuning: new Int32Array(0),
  calibration: units ? oneRowEach(calibration, units, seed) : calibration,
  test,
});
