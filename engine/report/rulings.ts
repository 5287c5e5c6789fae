// Each rule of a policy, applied to each cell that it names.
import type { Estimate } from '../core/estimate.js';
import { InputError } from '../core/problem.js';
import { listOf, quoted } from '../core/words.js';
import type { Policy, Rule } from './policy.js';
import { type Cell, estimateOf, type Report, type ReportTable } from './report.js';
import { keyText, own } from './review.js';

export type Status = 'fail' | 'undecided' | 'pass';

export interface Ruling {
  rule: Rule;
  /** Where the rule stands in the policy, and the row in its table, from 0. */
  ruleIndex: number;
  rowIndex: number;
  table: ReportTable;
  cell: Cell;
  status: Status;
  /** When undecided: how many times as many rows would settle it, if any number would. */
  growth?: number;
}

/** An interval that just reaches the limit settles a rule half the time. This much further, four times in five. */
const POWER_MARGIN = (1.96 + 0.8416) / 1.96;

/** Intervals narrow with the square root of the rows. It supposes that the true figure is the one measured. */
function growthToSettle(figure: Estimate & { floor?: number }, { min = -Infinity, max = Infinity }: Rule) {
  const { value, low, high, floor } = figure;
  const above = high - value;
  // A gap's interval is cut off at zero, which hides how far down it reaches.
  const below = floor !== undefined && low === 0 ? Math.max(above, value) : value - low;
  const toClear = (limit: number) =>
    Number.isFinite(limit) ? (limit > value ? above : below) / Math.abs(limit - value) : 0;
  const crossed = value > max ? [max] : value < min ? [min] : [min, max];
  const growth = (POWER_MARGIN * Math.max(...crossed.map(toClear))) ** 2;
  return Number.isFinite(growth) ? growth : undefined;
}

const isFigure = (cell: Cell) =>
  typeof cell === 'object' || typeof cell === 'number' || cell === 'Infinity' || cell === '-Infinity';

function decide(cell: Cell, rule: Rule): Pick<Ruling, 'status' | 'growth'> {
  if (cell === null) return { status: 'undecided' };
  const { min = -Infinity, max = Infinity } = rule;
  const figure = estimateOf(cell) ?? { value: Number(cell), low: Number(cell), high: Number(cell) };
  if (figure.low > max || figure.high < min) return { status: 'fail' };
  const inside = [figure.low, figure.value, figure.high].every((end) => end >= min && end <= max);
  return inside ? { status: 'pass' } : { status: 'undecided', growth: growthToSettle(figure, rule) };
}

const choices = (names: Iterable<string>) => listOf([...new Set(names)].map(quoted), 12) || 'none';

/** A rule's rulings, or why it matches no figure. */
export function applyRule(report: Report, rule: Rule, ruleIndex: number): Ruling[] | string {
  const table = own(report.tables, rule.table);
  if (!table) return `the report has no table ${quoted(rule.table)}. It has ${choices(Object.keys(report.tables))}`;
  const wanted = Object.entries(rule.where ?? {});
  const unknown = [rule.column, ...wanted.map(([name]) => name)].find((name) => !own(table.columns, name));
  if (unknown !== undefined) {
    return `${quoted(rule.table)} has no column ${quoted(unknown)}. It has ${choices(Object.keys(table.columns))}`;
  }
  const rulings = table.rows.flatMap((row, rowIndex) => {
    if (!wanted.every(([name, value]) => keyText(own(row, name)) === keyText(value))) return [];
    const cell = own(row, rule.column) ?? null;
    return [{ rule, ruleIndex, rowIndex, table, cell, ...decide(cell, rule) }];
  });
  if (!rulings.every(({ cell }) => isFigure(cell))) return `the column ${quoted(rule.column)} holds no numbers`;
  // A gap of at most "5" points would pass whatever the data.
  if (table.columns[rule.column].unit === 'points' && (rule.max ?? 0) > 1) {
    return `${quoted(rule.column)} is a fraction, so a limit of 5 points is written 0.05`;
  }
  if (rulings.length > 0) return rulings;
  const present = wanted.map(([name]) => `; ${name} is one of ${choices(table.rows.map((row) => keyText(row[name])))}`);
  return `no row of ${quoted(rule.table)} matches ${JSON.stringify(rule.where ?? {})}${present.join('')}`;
}

/** Every ruling on a report. A policy that would pass only because it looks at nothing is refused. */
export function applyPolicy(report: Report, { rules }: Policy, policyName: string): Ruling[] {
  const applied = rules.map((rule, i) => (rule.analysis === report.analysis ? applyRule(report, rule, i) : []));
  const faults = applied.flatMap((found, i) =>
    typeof found === 'string' ? [`${policyName}, rule ${i + 1}: ${found}.`] : [],
  );
  if (faults.length > 0) throw new InputError('unmatched-rule', faults.join('\n'));
  const rulings = (applied as Ruling[][]).flat();
  if (rulings.length > 0) return rulings;
  const advice = 'Add one, or draft some with "fairset policy REPORT".';
  throw new InputError('no-rule', `${policyName} has no rule for the analysis ${quoted(report.analysis)}. ${advice}`);
}
