// Each rule of a policy, applied to each cell that it names. A rule that would pass by accident is refused.
import { collectBy } from '../core/collect.js';
import { type Estimate, isFound } from '../core/estimate.js';
import { InputError } from '../core/problem.js';
import { listOf, quoted } from '../core/words.js';
import { qValues } from '../stats/false-discovery.js';
import { atLevel, pValue, withLuck } from '../stats/from-intervals.js';
import { limitsOf, type Policy, type Rule, storedUnit } from './policy.js';
import { type Cell, type Column, estimateOf, own, type Report, type ReportTable } from './report.js';
import { keyText } from './review.js';
import { type Outlier, smallOutlier } from './small-groups.js';

export type Status = 'fail' | 'undecided' | 'pass';

/** One cell that a rule names. */
interface Match {
  rule: Rule;
  /** Where the rule stands in the policy, and the row in its table, from 0. */
  ruleIndex: number;
  rowIndex: number;
  table: ReportTable;
  cell: Cell;
}

export interface Ruling extends Match {
  status: Status;
  /** When undecided: how many times as many rows would settle it, if any number would. */
  growth?: number;
  /** Its own interval is outside the limit, but luck in calibration or among so many rows could have put it there. */
  byLuck?: boolean;
  /** A group that the gap leaves out, and that keeps the rule from passing. */
  outlier?: Outlier;
}

/** A rule that cannot be applied, and why. */
export interface RuleFault {
  ruleIndex: number;
  text: string;
}

const choices = (names: Iterable<string>) => listOf([...new Set(names)].map(quoted), 12) || 'none';

const isFigure = (cell: Cell) =>
  typeof cell === 'object' || typeof cell === 'number' || cell === 'Infinity' || cell === '-Infinity';

const figureOf = (cell: Cell) => estimateOf(cell) ?? { value: Number(cell), low: Number(cell), high: Number(cell) };

/** Rates that are ratios, and so have no bound on this side. */
const UNBOUNDED: Record<string, [number, number]> = { maxRor: [0, Infinity], removed: [-Infinity, 1] };

function rangeOf(name: string, { unit, better }: Column): [number, number] {
  if (unit === 'rate') return own(UNBOUNDED, name) ?? [0, 1];
  if (unit === 'points') return [-1, 1];
  return unit === 'count' || (unit === 'labels' && better === 'lower') ? [0, Infinity] : [-Infinity, Infinity];
}

/** Why the limits cannot be what was meant. A gap of at most "5" points would pass whatever the data. */
function limitFault(rule: Rule, column: Column, cells: Cell[]): string | undefined {
  const [name, unit] = [quoted(rule.column), storedUnit(column)];
  if (rule.unit && (rule.unit === 'percent' ? 'fraction' : rule.unit) !== unit) {
    return `the unit of ${name} is "${unit}", not "${rule.unit}"`;
  }
  const [least, most] = rangeOf(rule.column, column);
  const { min, max } = limitsOf(rule);
  // Drafts of the first release left room around an interval even past the end of its range.
  const isDrafted = (limit: number) =>
    (limit === min && column.unit === 'rate' && min < 0 && min > -1) ||
    cells.map(figureOf).some(({ low, high }) => {
      const room = 1.5 * (high - low) + 0.04 * Math.abs(high);
      return limit === min ? limit < low && limit >= low - room : high > most && limit <= high + room;
    });
  const wrong = [min, max].find(
    (limit) => Number.isFinite(limit) && (limit < least || limit > most) && !isDrafted(limit),
  );
  if (wrong === undefined) return;
  if (unit !== 'fraction' || (wrong < 0 && least === 0)) return `${name} is never below 0, and its limit is ${wrong}`;
  if (rule.unit === 'percent') return `${name} cannot reach ${Number((100 * wrong).toPrecision(12))}%`;
  const typed = column.unit === 'rate' ? `${wrong}%` : `${wrong} points`;
  return `${name} is a fraction, so a limit of ${typed} is written ${Number((wrong / 100).toPrecision(12))}, or with "unit": "percent"`;
}

/** The cells that a rule names, or why it cannot be applied. */
function matchesOf(report: Report, rule: Rule, ruleIndex: number): Match[] | string {
  const table = own(report.tables, rule.table);
  if (!table) return `the report has no table ${quoted(rule.table)}. It has ${choices(Object.keys(report.tables))}`;
  const wanted = Object.entries(rule.where ?? {});
  const unknown = [rule.column, ...wanted.map(([name]) => name)].find((name) => !own(table.columns, name));
  if (unknown !== undefined) {
    return `${quoted(rule.table)} has no column ${quoted(unknown)}. It has ${choices(Object.keys(table.columns))}`;
  }
  const matches = table.rows.flatMap((row, rowIndex) =>
    wanted.every(([name, value]) => keyText(own(row, name)) === keyText(value))
      ? [{ rule, ruleIndex, rowIndex, table, cell: own(row, rule.column) ?? null }]
      : [],
  );
  if (matches.length === 0) {
    const present = wanted.map(
      ([name]) => `; ${name} is one of ${choices(table.rows.map((row) => keyText(row[name])))}`,
    );
    return `no row of ${quoted(rule.table)} matches ${JSON.stringify(rule.where ?? {})}${present.join('')}`;
  }
  const cells = matches.map(({ cell }) => cell);
  if (!cells.every(isFigure)) return `the column ${quoted(rule.column)} holds no numbers`;
  return limitFault(rule, table.columns[rule.column], cells) ?? matches;
}

/** An interval that just reaches the limit settles a rule half the time. This much further, four times in five. */
const POWER = 0.8416 / 1.96;

/** Intervals narrow with the square root of the rows. It supposes that the true figure is the one measured. */
function growthToSettle({ cell, rule }: Match, family: number): number | undefined {
  const { min, max } = limitsOf(rule);
  const figure: Estimate & { floor?: number } = figureOf(cell);
  const crossed = figure.value > max ? max : figure.value < min ? min : undefined;
  const plain = crossed === undefined ? figure : withLuck(figure);
  const needed = crossed === undefined ? figure : atLevel(plain, 0.05 / family);
  const toClear = (limit: number) => {
    const reachOf = ({ value, low, high }: Estimate) =>
      // A gap's interval is cut off at zero, which hides how far down it reaches.
      limit > value
        ? high - value
        : figure.floor !== undefined && figure.low === 0
          ? Math.max(high - value, value)
          : value - low;
    return Number.isFinite(limit) ? (reachOf(needed) + POWER * reachOf(plain)) / Math.abs(limit - figure.value) : 0;
  };
  const growth = Math.max(...(crossed === undefined ? [min, max] : [crossed]).map(toClear)) ** 2;
  return Number.isFinite(growth) ? growth : undefined;
}

/** The p-value of a figure that lies outside its limits. */
function chanceOutside({ cell, rule }: Match): number {
  const [{ min, max }, figure] = [limitsOf(rule), withLuck(figureOf(cell))];
  if (cell === null) return 1;
  return figure.low > max ? pValue(figure, max) : figure.high < min ? pValue(figure, min) : 1;
}

/**
 * Rules on one column are one family. A pass needs every interval inside, so many rows make it harder by themselves.
 * A failure needs only one outside, so it allows for how many were looked at.
 */
function decide(report: Report, family: Match[]): Ruling[] {
  const qs = qValues(family.map(chanceOutside));
  return family.map((match, i): Ruling => {
    if (isFound({ q: qs[i] })) return { ...match, status: 'fail' };
    const { min, max } = limitsOf(match.rule);
    const outlier = smallOutlier(report, match.table, match.rowIndex, match.rule.column, max);
    if (outlier) return { ...match, status: outlier.isSure ? 'fail' : 'undecided', outlier };
    if (match.cell === null) return { ...match, status: 'undecided' };
    const { value, low, high } = figureOf(match.cell);
    if ([low, value, high].every((end) => end >= min && end <= max)) return { ...match, status: 'pass' };
    const growth = growthToSettle(match, family.length);
    return { ...match, status: 'undecided', growth, byLuck: low > max || high < min };
  });
}

/** The rulings of the rules for this report's analysis, in the policy's order, and the rules that are at fault. */
export function rulingsOf(report: Report, { rules }: Policy): { rulings: Ruling[]; faults: RuleFault[] } {
  const faults: RuleFault[] = [];
  const matches = rules.flatMap((rule, ruleIndex) => {
    const found = rule.analysis === report.analysis ? matchesOf(report, rule, ruleIndex) : [];
    if (typeof found !== 'string') return found;
    faults.push({ ruleIndex, text: `rule ${ruleIndex + 1}: ${found}.` });
    return [];
  });
  const families = collectBy(matches, ({ rule }) => JSON.stringify([rule.table, rule.column]));
  const rulings = [...families.values()].flatMap((family) => decide(report, family));
  return { rulings: rulings.sort((a, b) => a.ruleIndex - b.ruleIndex), faults };
}

/** Every ruling on a report. A policy that would pass only because it looks at nothing is refused. */
export function applyPolicy(report: Report, policy: Policy, policyName: string): Ruling[] {
  const { rulings, faults } = rulingsOf(report, policy);
  if (faults.length > 0) {
    throw new InputError('unmatched-rule', faults.map(({ text }) => `${policyName}, ${text}`).join('\n'));
  }
  if (rulings.length > 0) return rulings;
  const advice = 'Add one, or draft some from the report.';
  throw new InputError('no-rule', `${policyName} has no rule for the analysis ${quoted(report.analysis)}. ${advice}`);
}

/** Whether a rule's limits admit every value that its figure can take. */
export function cannotFail({ rule, table }: Ruling): boolean {
  const [{ min, max }, [least, most]] = [limitsOf(rule), rangeOf(rule.column, table.columns[rule.column])];
  return min <= least && max >= most;
}
