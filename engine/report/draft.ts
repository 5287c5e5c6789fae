// A first policy for a report: limits that its figures meet today, for a team to edit.
import { mention } from '../core/mention.js';
import { InputError } from '../core/problem.js';
import { percent, quoted } from '../core/words.js';
import { withLuck } from '../stats/from-intervals.js';
import { LEFT_BEHIND } from '../stats/shortfall.js';
import { type Policy, type Rule, storedUnit } from './policy.js';
import { type Cell, type Column, estimateOf, own, type Report, type ReportTable, type Row } from './report.js';
import { keyText } from './review.js';
import { smallOutlier } from './small-groups.js';

const MOST_ROWS = 12;
/** An average can hold while one group, one class, or one class of one group is missed. */
const GUARDED_TABLES = ['groups', 'classes', 'cells'];
const MOST_GUARDED_ROWS = 30;
const LEAST_GUARDED_COUNT = 30;

/** Room beyond each end of the interval, in its own widths: with less, fresh rows would often leave a rule undecided. */
const ROOM = 0.75;

/** Limits with room, to two digits or so. One that nothing could fail is left out. */
function limitsFor(cell: Cell | undefined, { better, unit }: Column): Pick<Rule, 'min' | 'max'> {
  const figure = estimateOf(cell);
  if (!figure) return {};
  const { value, low, high } = withLuck(figure);
  const room = ROOM * (high - low) || 0.02 * (Math.abs(value) || 1);
  const step = 10 ** Math.floor(Math.log10(room));
  const tidy = (steps: number) => Number((steps * step).toPrecision(12));
  const [min, max] = [tidy(Math.floor((low - room) / step)), tidy(Math.ceil((high + room) / step))];
  const isShare = unit === 'points' || (unit === 'rate' && figure.high <= 1);
  const least = unit === 'points' ? -1 : unit === 'rate' && figure.low >= 0 ? 0 : -Infinity;
  return {
    ...(better !== 'lower' && min > least && { min }),
    ...(better !== 'higher' && max < (isShare ? 1 : Infinity) && { max }),
  };
}

type Drafted = Omit<Rule, 'analysis' | 'table'>;

function ruleFor(table: ReportTable, row: Row, column: string, limits: Pick<Rule, 'min' | 'max'>): Drafted[] {
  const keys = table.keys.flatMap((key) => (typeof row[key] === 'object' ? [] : [[key, row[key]] as const]));
  const rule = { where: Object.fromEntries(keys), column, ...limits, unit: storedUnit(table.columns[column]) };
  return Object.keys(limits).length > 0 ? [rule] : [];
}

function mainRules(table: ReportTable, rows: Row[], report: Report): Drafted[] {
  const columns = Object.entries(table.columns).filter(([, { better, detail }]) => better !== 'neither' && !detail);
  const rulesOf = (row: Row, name: string, column: Column): Drafted[] => {
    const limits = limitsFor(row[name], column);
    const rules = ruleFor(table, row, name, limits);
    const outlier = smallOutlier(report, table, table.rows.indexOf(row), name, limits.max ?? Infinity);
    if (!outlier) return rules;
    const reason = `It did not pass when this was drafted: ${quoted(keyText(outlier.small.group))} is too small for the gap, and lies far outside it.`;
    return rules.map((rule) => ({ ...rule, reason }));
  };
  return rows.slice(0, MOST_ROWS).flatMap((row) => columns.flatMap(([name, column]) => rulesOf(row, name, column)));
}

/** A least coverage for each row that is large enough to judge. None is asked to do better than the target. */
function coverageRules(table: ReportTable, rows: Row[]): Drafted[] {
  const column = own(table.columns, 'coverage');
  if (typeof column?.better !== 'object') return [];
  const target = column.better.near;
  const judged = rows.filter(({ n }) => Number(n) >= LEAST_GUARDED_COUNT);
  const largest = new Set(judged.toSorted((a, b) => Number(b.n) - Number(a.n)).slice(0, MOST_GUARDED_ROWS));
  return judged.flatMap((row) => {
    const [{ min }, today] = [limitsFor(row.coverage, column), estimateOf(row.coverage)];
    if (min === undefined || !today || !largest.has(row)) return [];
    const rules = ruleFor(table, row, 'coverage', { min: Math.min(min, target) });
    const reason = `It was ${percent(today.value)} when this was drafted, far below the target. Raise this limit.`;
    return today.high < target - LEFT_BEHIND ? rules.map((rule) => ({ ...rule, reason })) : rules;
  });
}

/**
 * Rules for the first table that has figures to limit, and for coverage by group, class and cell. Where a table lists
 * methods, they are for one, by default the recommended one.
 */
export function draftPolicy(report: Report, method?: string): Policy {
  const { analysis, recommendation, tables } = report;
  if (method === undefined && recommendation?.method === null && own(tables, 'methods')?.rows.length !== 1) {
    const advice = `Name the one to limit with ${mention('method')}.`;
    throw new InputError('no-method', `This report recommends no method. ${advice}`);
  }
  const rulesOf = (name: string, draft: typeof mainRules): Rule[] => {
    const table = own(tables, name);
    const wanted = method ?? (table?.keys.includes('method') ? (recommendation?.method ?? undefined) : undefined);
    const rows = table?.rows.filter((row) => wanted === undefined || row.method === wanted) ?? [];
    return table ? draft(table, rows, report).map((rule) => ({ analysis, table: name, ...rule })) : [];
  };
  const main = Object.keys(tables)
    .map((name) => (tables[name].detail ? [] : rulesOf(name, mainRules)))
    .find((drafted) => drafted.length > 0);
  if (main) {
    const guarded = GUARDED_TABLES.filter((name) => name !== main[0].table);
    return { rules: [...main, ...guarded.flatMap((name) => rulesOf(name, coverageRules))] };
  }
  const subject =
    method === undefined ? 'This report has no figure' : `The method ${quoted(method)} has no figure here`;
  throw new InputError(
    'nothing-to-limit',
    `${subject} with an interval and a better direction, so no rule was drafted.`,
  );
}
