// A policy's rulings, in words.
import { info, thoseFound, warning } from '../core/finding.js';
import { count, listOf, plural, quoted } from '../core/words.js';
import { staleSentence } from './agreement.js';
import { column, detail } from './columns.js';
import { formatCell } from './format.js';
import { limitsOf } from './policy.js';
import { type Answer, answered, type Report, type Row } from './report.js';
import { figureName, keyText, type Review, review, textColumn } from './review.js';
import { cannotFail, type Ruling, type Status } from './rulings.js';

const GRAVEST_FIRST: Status[] = ['fail', 'undecided', 'pass'];
const MOST_EVIDENCE = 4;
/** More passes than this are left to the details, so that they do not bury what did not pass. */
const MOST_ROWS = 12;

/** A limit is shown exactly as it was set. */
function limitText({ rule, table }: Ruling): string {
  const suffix = { rate: '%', points: ' pts' }[table.columns[rule.column].unit as string];
  const { min, max } = limitsOf(rule);
  const [least, most] = [min, max].map((n) => (suffix ? `${Number((100 * n).toPrecision(12))}${suffix}` : n));
  return min === -Infinity ? `at most ${most}` : max === Infinity ? `at least ${least}` : `${least} to ${most}`;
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

function causeText({ outlier, byLuck, cell }: Ruling, { tables }: Report): string | undefined {
  if (outlier) {
    const [small, other] = [outlier.small, outlier.other].map((row) =>
      formatCell(row[outlier.column], tables.groups.columns[outlier.column]),
    );
    const group = `${quoted(keyText(outlier.small.group))}, with ${plural(Number(outlier.small.n), 'row')}`;
    return `It leaves out ${group}, which has ${small} against ${other} for ${quoted(keyText(outlier.other.group))}.`;
  }
  if (byLuck) return 'Luck in calibration, or among so many figures, could explain that.';
  if (cell === null) return "The report's findings say why.";
}

function remedyText(ruling: Ruling, report: Report): string | undefined {
  if (ruling.status !== 'undecided' || ruling.cell === null) return;
  if (ruling.outlier) return 'More rows of that group would settle it.';
  const rows = rowsToSettle(ruling, report);
  if (rows === null) return 'No number of rows can be named that would settle it.';
  return `About ${count(rows)} rows would settle it; there are ${count(report.inputs[0].rows)}.`;
}

/** One ruling as a few sentences. */
export function explainRuling(ruling: Ruling, report: Report): string {
  const measured = ruling.cell === null ? 'could not be estimated' : `is ${measuredText(ruling)}`;
  const found = `${nameOf(ruling)} ${measured}, and must be ${limitText(ruling)}.`;
  return [found, causeText(ruling, report), remedyText(ruling, report), ruling.rule.reason].filter(Boolean).join(' ');
}

function checkAnswer(report: Report, [failed, open, passed]: Ruling[][], stale?: string): Answer {
  const total = failed.length + open.length + passed.length;
  if (total === passed.length) {
    const within =
      total === 1 ? 'The figure is within its limit' : `All ${count(total)} figures are within their limits`;
    return { headline: stale ? `Undecided. ${stale}` : `Pass. ${within}, interval and all.`, evidence: [] };
  }
  const counts = `${count(failed.length)} failed, ${count(open.length)} undecided, ${count(passed.length)} passed`;
  return {
    headline: `${failed.length > 0 ? 'Fail' : 'Undecided'}. Of ${plural(total, 'figure')}: ${counts}.`,
    evidence: (failed.length > 0 ? failed : open).slice(0, MOST_EVIDENCE).map((one) => explainRuling(one, report)),
  };
}

const SETTLING =
  'Rows to settle counts rows of input, in the same mix of groups and parts as now. With that many, the rule is ' +
  'decided about four times in five if the true figure is the one measured. If it is nearer the limit, more are needed.';

function rulesTable(rulings: Ruling[], report: Report) {
  const rows = rulings.map((ruling): Row => ({
    figure: nameOf(ruling),
    status: ruling.status,
    measured: measuredText(ruling),
    limit: limitText(ruling),
    rowsToSettle: rowsToSettle(ruling, report),
    rule: ruling.ruleIndex + 1,
    estimate: ruling.cell,
  }));
  const toSettle = column('Rows to settle', 'count', 'About how many rows of input, in all, would decide the rule.');
  const columns = {
    figure: textColumn('Figure', 'The column and the row that the rule names.'),
    limit: textColumn('Limit', 'What the policy allows.'),
    status: textColumn('Result', 'Pass if the whole interval is inside the limit, fail if it is surely outside.'),
    measured: textColumn('Measured', 'The figure, its 95% interval and, for a gap, its noise floor.'),
    rowsToSettle: rows.some((row) => row.rowsToSettle !== null) ? toSettle : detail(toSettle),
    rule: detail(column('Rule', 'count', 'Which rule of the policy, from 1.')),
    estimate: detail(column('As stored', 'number', 'The cell as the report holds it.')),
  };
  return { title: 'Rules', keys: ['figure', 'limit'], columns, rows };
}

/** `changed` are the inputs that are no longer what the report was made from. */
export function checkReview(name: string, report: Report, rulings: Ruling[], changed: string[] = []): Review<Status> {
  const byStatus = GRAVEST_FIRST.map((status) => rulings.filter((ruling) => ruling.status === status));
  const [sorted, unpassed] = [byStatus.flat(), byStatus.slice(0, 2).flat()];
  const stale =
    changed.length > 0
      ? `${staleSentence(changed)} These results are for the earlier data, so run the analysis again.`
      : undefined;
  const answer = checkAnswer(report, byStatus, stale);
  const reasons = new Set(
    unpassed
      .filter(({ rule: { reason } }) => reason && !answer.evidence.some((line) => line.includes(reason)))
      .map(({ rule, ruleIndex }) => `Rule ${ruleIndex + 1}, on ${rule.column}: ${rule.reason}`),
  );
  const idle = [...new Set(rulings.filter(cannotFail).map(({ ruleIndex }) => `rule ${ruleIndex + 1}`))];
  const rules = rulesTable(sorted, report);
  const worst = { ...rulesTable(unpassed.slice(0, MOST_ROWS), report), title: 'The first that did not pass' };
  return review('check', {
    title: `Policy check: ${name}`,
    status: stale && unpassed.length === 0 ? 'undecided' : sorted[0].status,
    ...answered(answer),
    findings: thoseFound([
      stale !== undefined && warning('stale-report', stale),
      idle.length > 0 && warning('idle-rule', `Nothing can fail ${listOf(idle)}. A limit of 1 on a rate is 100%.`),
      ...[...reasons].map((text) => info('reason', text)),
      !rules.columns.rowsToSettle.detail && info('rows-to-settle', SETTLING),
    ]),
    tables: sorted.length <= MOST_ROWS ? { rules } : { rules: { ...rules, detail: true }, worst },
  });
}
