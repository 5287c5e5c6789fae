// A policy's rulings, in words.
import { info, warning } from '../core/finding.js';
import { count, plural } from '../core/words.js';
import { staleSentence } from './agreement.js';
import { column, detail } from './columns.js';
import { formatCell } from './format.js';
import type { Report, Row } from './report.js';
import { figureName, type Review, review, textColumn } from './review.js';
import type { Ruling, Status } from './rulings.js';

const GRAVEST_FIRST: Status[] = ['fail', 'undecided', 'pass'];

/** A limit is shown exactly as it was set. */
function limitText({ rule: { min, max, column: name }, table }: Ruling): string {
  const suffix = { rate: '%', points: ' pts' }[table.columns[name].unit as string];
  const [least, most] = [min, max].map((n = NaN) => (suffix ? `${Number((100 * n).toPrecision(12))}${suffix}` : n));
  return min === undefined ? `at most ${most}` : max === undefined ? `at least ${least}` : `${least} to ${most}`;
}

/** The rows of input that would settle a ruling, rounded up to two digits. */
function rowsToSettle({ growth }: Ruling, { inputs }: Report): number | null {
  const rows = (growth ?? 0) * (inputs.at(0)?.rows ?? 0);
  if (!(rows > 0)) return null;
  const step = 10 ** Math.max(0, Math.floor(Math.log10(rows)) - 1);
  return Math.ceil(rows / step) * step;
}

const nameOf = ({ table, rowIndex, rule }: Ruling) => figureName(table, table.rows[rowIndex], rule.column);
const measuredText = ({ cell, table, rule }: Ruling) => formatCell(cell, table.columns[rule.column]);

/** One ruling as a sentence or two. */
export function explainRuling(ruling: Ruling, report: Report): string {
  const { cell, status, rule } = ruling;
  const measured = cell === null ? 'could not be estimated' : `is ${measuredText(ruling)}`;
  const rows = rowsToSettle(ruling, report);
  const remedy = rows
    ? `About ${count(rows)} rows would settle it; there are ${count(report.inputs[0].rows)}.`
    : cell === null
      ? "The report's findings say why."
      : 'No number of rows can be named that would settle it.';
  const found = `${nameOf(ruling)} ${measured}, and must be ${limitText(ruling)}.`;
  return [found, status === 'undecided' && remedy, rule.reason].filter(Boolean).join(' ');
}

const SETTLING =
  'Rows to settle counts rows of input, in the same mix of groups and parts as now. With that many, the rule is ' +
  'decided about four times in five if the true figure is the one measured. If it is nearer the limit, more are needed.';

/** `changed` are the inputs that are no longer what the report was made from. */
export function checkReview(name: string, report: Report, rulings: Ruling[], changed: string[] = []): Review<Status> {
  const sorted = GRAVEST_FIRST.flatMap((status) => rulings.filter((ruling) => ruling.status === status));
  const isStale = changed.length > 0;
  const status = isStale && sorted[0].status === 'pass' ? 'undecided' : sorted[0].status;
  const stale = `${staleSentence(changed)} These results are for the earlier data, so run the analysis again.`;
  const why = sorted[0].status === 'pass' ? stale : explainRuling(sorted[0], report);
  const [failed, open, passed] = GRAVEST_FIRST.map((wanted) => sorted.filter((r) => r.status === wanted).length);
  const counts = `Of ${plural(sorted.length, 'figure')}: ${count(failed)} failed, ${count(open)} undecided, ${count(passed)} passed.`;
  const rows = sorted.map((ruling): Row => ({
    figure: nameOf(ruling),
    status: ruling.status,
    measured: measuredText(ruling),
    limit: limitText(ruling),
    rowsToSettle: rowsToSettle(ruling, report),
    rule: ruling.ruleIndex + 1,
    estimate: ruling.cell,
  }));
  const settling = rows.some((row) => row.rowsToSettle !== null);
  const toSettle = column('Rows to settle', 'count', 'About how many rows of input, in all, would decide the rule.');
  const reasons = new Set(
    sorted
      .slice(1)
      .filter((r) => r.status !== 'pass' && r.rule.reason)
      .map(({ rule, ruleIndex }) => `Rule ${ruleIndex + 1}, on ${rule.column}: ${rule.reason}`),
  );
  return review('check', {
    title: `Policy check: ${name}`,
    status,
    verdict:
      status === 'pass'
        ? `Pass. ${passed === 1 ? 'The figure is within its limit' : `All ${count(passed)} figures are within their limits`}, interval and all.`
        : `${status === 'fail' ? 'Fail' : 'Undecided'}. ${why} ${counts}`,
    findings: [
      ...(isStale ? [warning('stale-report', stale)] : []),
      ...[...reasons].map((text) => info('reason', text)),
      ...(settling ? [info('rows-to-settle', SETTLING)] : []),
    ],
    tables: {
      rules: {
        title: 'Rules',
        keys: ['figure', 'limit'],
        columns: {
          figure: textColumn('Figure', 'The column and the row that the rule names.'),
          limit: textColumn('Limit', 'What the policy allows.'),
          status: textColumn('Result', 'Pass if the whole interval is inside the limit, fail if all of it is outside.'),
          measured: textColumn('Measured', 'The figure, its 95% interval and, for a gap, its noise floor.'),
          rowsToSettle: settling ? toSettle : detail(toSettle),
          rule: detail(column('Rule', 'count', 'Which rule of the policy, from 1.')),
          estimate: detail(column('As stored', 'number', 'The cell as the report holds it.')),
        },
        rows,
      },
    },
  });
}
