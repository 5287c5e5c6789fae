// Whether figures have moved by more than noise. All of a report's are judged together, at a false discovery rate of
// 5%, with intervals widened to match (Benjamini and Yekutieli, JASA 100, 2005). Each table gets an equal share of the
// 5% (Genovese, Roeder and Wasserman, Biometrika 93, 2006), so that a thousand classes do not drown the main figures.
import { type Estimate, isFound } from '../core/estimate.js';
import { qValues } from '../stats/false-discovery.js';
import { asErratic, atLevel, difference, pValue, withLuck } from '../stats/from-intervals.js';
import { Z95 } from '../stats/summary.js';
import { alike, type Pair, type PairedColumn, type PairedTable } from './pairs.js';
import { type Cell, type Column, countOf, estimateOf, type Report, type Row } from './report.js';

/** Gravest first. `changed` is beyond noise but neither better nor worse; `differs` has no interval to judge it by. */
export const OUTCOMES = ['worse', 'better', 'changed', 'within noise', 'differs', 'added', 'removed', 'same'] as const;

export type Outcome = (typeof OUTCOMES)[number];

export interface Judged {
  outcome: Outcome;
  change: Estimate | number | null;
  /** Where there was a test. */
  p?: number;
}

/** A figure before and after, each with the direction that is better, and its change with a 95% interval. */
export interface Move {
  before: Estimate;
  after: Estimate;
  earlier: Column;
  column: Column;
  change: Estimate;
}

const LEVEL = 0.05;
const FEW_ROWS = 30;

/** How far a figure is from its target. */
function distance({ value, low, high }: Estimate, { better }: Column): Estimate {
  const target = typeof better === 'object' ? better.near : 0;
  return value < target
    ? { value: target - value, low: target - high, high: target - low }
    : { value: value - target, low: low - target, high: high - target };
}

/** What a change that is beyond noise, at this level, amounts to. */
function directionOf({ before, after, earlier, column, change }: Move, level: number): Outcome {
  const [{ better, unit }, rose] = [column, change.value > 0];
  if (better === 'neither') return 'changed';
  if (typeof better === 'string') return rose === (better === 'higher') ? 'better' : 'worse';
  // Coverage above its target harms nobody: what it costs shows as size.
  if (unit === 'rate' && alike(better, earlier.better)) {
    const lower = rose ? before : after;
    const isShort = lower.high < better.near || before.value + after.value < 2 * better.near;
    return isShort ? (rose ? 'better' : 'worse') : 'changed';
  }
  // A figure that crosses its target can move a long way and end no farther from it.
  const farther = difference(distance(before, earlier), distance(after, column));
  return pValue(farther) > level ? 'changed' : farther.value > 0 ? 'worse' : 'better';
}

/** Judges several families of moves together. Each family has the same weight, however many moves it holds. */
export function judgeMoves(families: Move[][]): Map<Move, Judged> {
  const present = families.filter((moves) => moves.length > 0);
  const total = present.reduce((sum, moves) => sum + moves.length, 0);
  const tests = present.flatMap((moves) =>
    moves.map((move) => ({ move, p: pValue(move.change), weight: total / (present.length * moves.length) })),
  );
  const found = qValues(tests.map(({ p, weight }) => p / weight)).map((q) => isFound({ q }));
  const share = Math.max(1, found.filter(Boolean).length) / total;
  return new Map(
    tests.map(({ move, p, weight }, i) => {
      // No figure needs less evidence than it would alone.
      const level = LEVEL * Math.min(1, share * weight);
      const outcome = found[i] && p <= level ? directionOf(move, level) : 'within noise';
      return [move, { outcome, change: atLevel(move.change, level), p }];
    }),
  );
}

/** Whether Fairset set thresholds on some of the rows, so that other rows would have given other figures. */
const isCalibrated = ({ options }: Report) => 'alpha' in options && 'split' in options && !options.sets;

/**
 * The luck of calibration in standard errors of the test rows, for a row that does not give its own. Coverage or a gap
 * moves with the threshold about as much as with the rows. Anything else, such as a size, can move far more.
 */
const ROUGH_LUCK = { steady: 1, other: 5 };

function sideOf(cell: Cell | undefined, row: Row, { better }: Column, report: Report) {
  const figure = estimateOf(cell);
  if (!figure) return null;
  if (isCalibrated(report) && !Object.values(row).some((other) => estimateOf(other)?.luck !== undefined)) {
    const isSteady = typeof better === 'object' || figure.floor !== undefined;
    figure.luck = (ROUGH_LUCK[isSteady ? 'steady' : 'other'] * (figure.high - figure.low)) / (2 * Z95) || 0;
  }
  return { figure, rows: countOf(row) };
}

type Side = NonNullable<ReturnType<typeof sideOf>>;

/** The pairs of a column that both have an interval and are not the same, as moves. */
function movesOf({ pairs, column, earlier }: PairedColumn, [old, fresh]: Report[]): [Pair, Move][] {
  const sides = pairs.map((pair) => [
    sideOf(pair.before, pair.earlierRow, earlier, old),
    sideOf(pair.after, pair.row, column, fresh),
  ]);
  const spreadOf = ({ figure, rows }: Side) => (figure.high - figure.low) * Math.sqrt(rows);
  const many = sides
    .flat()
    .filter((side): side is Side => !!side && side.rows >= FEW_ROWS && spreadOf(side) < Infinity);
  const typical = many.sort((a, b) => spreadOf(a) - spreadOf(b)).at(many.length >> 1);
  // A rate's interval is honest however few its rows are. A mean's is not.
  const widened = (side: Side) =>
    withLuck(typical && side.rows < FEW_ROWS && column.unit !== 'rate' ? asErratic(side, typical) : side.figure);
  return pairs.flatMap((pair, i) => {
    const [was, is] = sides[i];
    if (!was || !is || alike(pair.before, pair.after)) return [];
    const change = difference(widened(was), widened(is));
    return [[pair, { before: was.figure, after: is.figure, earlier, column, change }]];
  });
}

function unjudged({ before, after }: Pair): Judged {
  if (before === undefined) return { outcome: 'added', change: null };
  if (after === undefined) return { outcome: 'removed', change: null };
  if (alike(before, after)) return { outcome: 'same', change: null };
  return {
    outcome: 'differs',
    change: typeof before === 'number' && typeof after === 'number' ? after - before : null,
  };
}

/** The methods that made another discrete choice on their tuning rows, such as other clusters. No interval covers that. */
export function rechosen(tables: PairedTable[]): Set<unknown> {
  const choices = tables.find(({ name }) => name === 'methods')?.columns.find(({ name }) => name === 'choice');
  const changed = choices?.pairs.filter(
    ({ before, after }) => before !== undefined && after !== undefined && before !== after,
  );
  return new Set(changed?.map(({ row }) => row.method));
}

/** Gives the outcome of any pair of these tables. `byChance` says that only luck separates the reports. */
export function judgeTables(tables: PairedTable[], reports: Report[], byChance: boolean): (pair: Pair) => Judged {
  const otherRules = rechosen(tables);
  const families = tables.map(({ columns }) => columns.flatMap((column) => movesOf(column, reports)));
  const tested = families.map((moves) => moves.filter(([{ row }]) => !byChance && !otherRules.has(row.method)));
  const judged = judgeMoves(tested.map((moves) => moves.map(([, move]) => move)));
  const moves = new Map(families.flat());
  return (pair) => {
    const move = moves.get(pair);
    if (!move) return unjudged(pair);
    return judged.get(move) ?? { outcome: byChance ? 'within noise' : 'differs', change: move.change.value };
  };
}
