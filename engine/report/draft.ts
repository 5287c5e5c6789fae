// A first policy for a report: limits that its main figures meet today, for a team to edit.
import type { Estimate } from '../core/estimate.js';
import { InputError } from '../core/problem.js';
import { quoted } from '../core/words.js';
import type { Policy, Rule } from './policy.js';
import { type Column, estimateOf, type Report, type ReportTable } from './report.js';

const MOST_ROWS = 12;

/** Room beyond each end of the interval, in its own widths: with less, fresh rows would often leave a rule undecided. */
const ROOM = 0.75;

function limitsFor({ value, low, high }: Estimate, { better, unit }: Column): Pick<Rule, 'min' | 'max'> {
  const room = ROOM * (high - low) || 0.02 * (Math.abs(value) || 1);
  const step = 10 ** Math.floor(Math.log10(room));
  const tidy = (steps: number) => Number((steps * step).toPrecision(12));
  const [min, max] = [tidy(Math.floor((low - room) / step)), tidy(Math.ceil((high + room) / step))];
  const share = unit === 'points' || (unit === 'rate' && high <= 1);
  return {
    ...(better !== 'lower' && Number.isFinite(min) && { min }),
    ...(better !== 'higher' && Number.isFinite(max) && { max: share ? Math.min(max, 1) : max }),
  };
}

function rulesFor(analysis: string, name: string, table: ReportTable, method?: string): Rule[] {
  const rows = table.rows.filter((row) => method === undefined || row.method === method).slice(0, MOST_ROWS);
  const columns = Object.entries(table.columns).filter(([, { better, detail }]) => better !== 'neither' && !detail);
  return rows.flatMap((row) =>
    columns.flatMap(([column, described]) => {
      const figure = estimateOf(row[column]);
      const limits = figure ? limitsFor(figure, described) : {};
      const keys = table.keys.flatMap((key) => (typeof row[key] === 'object' ? [] : [[key, row[key]] as const]));
      const where = Object.fromEntries(keys);
      return Object.keys(limits).length > 0 ? [{ analysis, table: name, where, column, ...limits }] : [];
    }),
  );
}

/** Rules for the first table that has figures to limit: for one method's rows, by default the recommended one's. */
export function draftPolicy(report: Report, method?: string): Policy {
  const tables = Object.entries(report.tables).filter(([, { detail }]) => !detail);
  const rules = tables
    .map(([name, table]) => {
      const recommended = table.keys.includes('method') ? report.recommendation?.method : undefined;
      return rulesFor(report.analysis, name, table, method ?? recommended);
    })
    .find((drafted) => drafted.length > 0);
  if (rules) return { rules };
  const subject =
    method === undefined ? 'This report has no figure' : `The method ${quoted(method)} has no figure here`;
  throw new InputError(
    'nothing-to-limit',
    `${subject} with an interval and a better direction, so no rule was drafted.`,
  );
}
