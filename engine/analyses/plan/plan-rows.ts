import { type Finding, info, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { count, listOf, plural, targetOf } from '../../core/words.js';
import { calibrationRows, chanceBelow, coverageRange, rowsToCollect } from '../../conformal/coverage-law/planner.js';
import { rowsNeeded } from '../../conformal/threshold.js';
import { column, coverageColumn } from '../../report/columns.js';
import { answered, type ReportTable, type Result } from '../../report/report.js';
import type { PlanOptions } from './options.js';

const CURVE_POINTS = 60;

const rowsColumn = column(
  'Rows needed',
  'count',
  'Calibration rows for each threshold. Any larger number will do too.',
);
const groupColumn = column('Group', 'name', 'Its place in the list that was given.');
const chanceColumn = column(
  'Chance of falling short',
  'rate',
  'The chance of falling further than the tolerance.',
  'lower',
);
const rangeColumn = (alpha: number) => ({
  ...coverageColumn(alpha),
  help: 'Coverage in use: the mean over calibration sets, and the range that holds 95% of them.',
});

function outlook(n: number, alpha: number, tolerance: number) {
  return { coverage: coverageRange({ n, alpha }, 0.025), chance: chanceBelow(1 - alpha - tolerance, { n, alpha }) };
}

function curveTable(needed: number, alpha: number, tolerance: number): ReportTable {
  const [from, to] = [Math.max(rowsNeeded(alpha), 1, needed / 10), 3 * needed];
  const steps = Array.from({ length: CURVE_POINTS }, (_, i) =>
    Math.round(from * (to / from) ** (i / (CURVE_POINTS - 1))),
  );
  return {
    title: 'Coverage by the number of calibration rows',
    detail: true,
    keys: ['rows'],
    columns: {
      rows: column('Calibration rows', 'count', 'The rows behind one threshold.'),
      coverage: rangeColumn(alpha),
      chance: chanceColumn,
    },
    rows: [...new Set([...steps, needed])]
      .sort((a, b) => a - b)
      .map((n) => ({ rows: n, ...outlook(n, alpha, tolerance) })),
  };
}

function inHandTable(rows: number[], needed: number, alpha: number, tolerance: number): ReportTable {
  return {
    title: 'The rows in hand',
    keys: ['group'],
    columns: {
      group: groupColumn,
      rows: column('Rows in hand', 'count', 'The calibration rows that you have.'),
      lacking: column('Still to collect', 'count', 'How many more are needed.', 'lower'),
      coverage: rangeColumn(alpha),
      chance: chanceColumn,
    },
    rows: rows.map((n, g) => ({
      group: String(g + 1),
      rows: n,
      lacking: Math.max(0, needed - n),
      ...outlook(n, alpha, tolerance),
    })),
  };
}

function sharesTable(shares: number[], needed: number): ReportTable {
  return {
    title: 'Rows to collect',
    keys: ['group'],
    columns: {
      group: groupColumn,
      share: column('Share', 'rate', "The group's share of the rows that you collect."),
      total: column('Rows to collect', 'count', 'Rows of all groups that hold enough of this one, 19 times in 20.'),
    },
    rows: shares.map((share, g) => ({ group: String(g + 1), share, total: rowsToCollect(needed, share) })),
  };
}

function inHandFindings(rows: number[], needed: number, alpha: number): Finding[] {
  const endless = rows.filter((n) => n < rowsNeeded(alpha));
  const few = rows.filter((n) => n < needed);
  const findings: Finding[] = [];
  if (endless.length > 0) {
    const text = `With fewer than ${plural(rowsNeeded(alpha), 'row')} the threshold is infinite: coverage is 100% only because every label is in every set.`;
    findings.push(warning('infinite-threshold', text));
  }
  if (few.length > 0) {
    const text = `Of the rows in hand, ${listOf(few.map(count))} ${few.length === 1 ? 'is' : 'are'} short of the ${count(needed)} needed. Collect more, accept a wider tolerance, or aim at coverage averaged over classes with audit ${mention('methods', 'label-weighted')}.`;
    findings.push(warning('too-few-rows', text));
  }
  return findings;
}

export function planRows(given: PlanOptions): Result {
  const { alpha, risk, shares, rows } = given;
  const tolerances = [...new Set(given.tolerance)];
  const groups = given.groups ?? Math.max(1, shares?.length ?? 0, rows?.length ?? 0);
  if (tolerances.some((tolerance) => tolerance >= 1 - alpha)) {
    throw new InputError(
      'bad-option',
      `A tolerance must be less than the target, ${targetOf(alpha)}. Two points is 0.02.`,
    );
  }
  const needs = tolerances.map((tolerance) => calibrationRows(alpha, tolerance, risk / groups));
  const [needed, tolerance] = [needs[0], tolerances[0]];
  const who = groups > 1 ? ` in each of ${count(groups)} groups` : '';
  const plan: ReportTable = {
    title: 'Calibration rows needed',
    keys: ['tolerance'],
    columns: {
      tolerance: column('Tolerance', 'points', 'How far below the target coverage may fall.'),
      rows: rowsColumn,
      coverage: rangeColumn(alpha),
      chance: chanceColumn,
    },
    rows: tolerances.map((one, i) => ({ tolerance: one, rows: needs[i], ...outlook(needs[i], alpha, one) })),
  };
  return {
    ...answered({
      headline: `You need ${plural(needed, 'calibration row')}${who}.`,
      evidence: [
        `Aiming at ${targetOf(alpha)}, coverage then stays at or above ${targetOf(alpha + tolerance)}${groups > 1 ? ' in all of them' : ''} for at least ${targetOf(risk)} of calibration sets.`,
        ...(shares
          ? [`To get them, collect ${plural(rowsToCollect(needed, Math.min(...shares)), 'row')} in all.`]
          : []),
      ],
    }),
    options: { ...given, groups },
    findings: [
      ...inHandFindings(rows ?? [], needed, alpha),
      info(
        'size-has-no-law',
        `Set size and width follow no such law. See their spread with audit or intervals and ${mention('repeats', 200)}.`,
      ),
    ],
    guarantees: [
      {
        method: 'plan',
        text: 'Exact for any model and score, if rows are independent and alike; tied scores only raise coverage. Nothing under drift, and rows about the same person count as one.',
      },
    ],
    tables: {
      plan,
      ...(rows && { inHand: inHandTable(rows, needed, alpha, tolerance) }),
      ...(shares && { shares: sharesTable(shares, needed) }),
      curve: curveTable(needed, alpha, tolerance),
    },
  };
}
