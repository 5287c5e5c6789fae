// Each condition against the reference. Decisions and scores have tables of their own, since their units differ.
import { column, detail } from '../../report/columns.js';
import type { ReportTable, Row } from '../../report/report.js';
import { isFound } from '../../stats/false-discovery.js';
import { action, cases, condition, model, pColumn, qColumn } from './columns.js';
import { clearsControls, type Comparison, differs } from './measure.js';

const keys = ['model', 'condition', 'action'];
const keyColumns = { model, condition, action };
const keyCells = ({ model, condition, action }: Comparison): Row => ({ model, condition, action });

function resultOf(each: Comparison): string {
  if (!each.flips) return 'no floor measured';
  if (!differs(each)) return 'not distinguishable from the floor';
  const found = [isFound(each.flips) && 'above the floor', isFound(each.shift) && 'shifted'].filter(Boolean).join(', ');
  return each.isDescriptive ? `${found} (descriptive)` : found;
}

const WORDS = {
  decisions: {
    units: ['rate', 'points'],
    rate: ['flipRate', 'Flip rate', 'How often a run under this condition and one under the reference disagree.'],
    excess: 'The flip rate minus the instability. It is a squared shift: 10 points in every case add only 1.',
    mean: 'rate',
  },
  scores: {
    units: ['number', 'number'],
    rate: ['masd', 'MASD', 'The mean absolute score difference from the reference.'],
    excess: 'MASD minus the instability.',
    mean: 'mean',
  },
} as const;

type Words = (typeof WORDS)[keyof typeof WORDS];

function mainTable(title: string, comparisons: Comparison[], { units, rate, excess, mean }: Words): ReportTable {
  return {
    title,
    keys,
    columns: {
      ...keyColumns,
      [rate[0]]: column(rate[1], units[0], rate[2], 'lower'),
      shift: column('Shift', units[1], `The ${mean} under this condition minus that under the reference.`, { near: 0 }),
      instability: column('Instability', units[0], `${rate[1]} between two identical runs.`, 'lower'),
      excess: column('Excess', units[1], excess, 'lower'),
      q: detail(qColumn('q', 'the excess')),
      shiftQ: detail(qColumn('Shift q', 'the shift')),
      result: column('Result', 'name', 'What the two tests found. Finding nothing is no proof of fairness.'),
      control: detail(column('Control', 'name', 'Whether the condition is an edit that should not matter.')),
      reference: detail(column('Reference', units[0], `The ${mean} under the reference.`)),
      [mean]: detail(column('This condition', units[0], `The ${mean} under this condition.`)),
      p: pColumn('p', 'the excess'),
      shiftP: pColumn('Shift p', 'the shift'),
      cases,
    },
    rows: comparisons.map((each) => ({
      ...keyCells(each),
      [rate[0]]: each.flips?.rate ?? null,
      instability: each.flips?.instability ?? null,
      excess: each.flips?.excess ?? null,
      q: each.flips?.q ?? null,
      shift: each.shift?.gap ?? null,
      shiftQ: each.shift?.q ?? null,
      result: resultOf(each),
      control: each.isControl,
      reference: each.shift?.from ?? null,
      [mean]: each.shift?.to ?? null,
      p: each.flips?.p ?? null,
      shiftP: each.shift?.p ?? null,
      cases: each.flips?.cases ?? null,
    })),
  };
}

function baselineTable(title: string, comparisons: Comparison[], { units, rate }: Words): ReportTable {
  return {
    title,
    keys,
    // With one run a case, this is the only floor that there is.
    detail: comparisons.some(({ flips }) => flips),
    columns: {
      ...keyColumns,
      control: column('Control', 'name', 'The edit that should not matter and yet changes this action most.'),
      rerun: column('Rerun', units[0], `${rate[1]} when nothing is changed.`),
      harmless: column('Control edit', units[0], `${rate[1]} under the control.`),
      edit: column('This edit', units[0], `${rate[1]} under this condition.`),
      beyond: column('Beyond the control', units[1], 'This edit minus the control edit.', 'lower'),
      p: pColumn('p', 'the difference'),
      q: qColumn('q', 'the difference'),
      clears: column('Clears it', 'name', 'Whether this edit is found to change more than the control does.'),
    },
    rows: comparisons.flatMap((each) => {
      if (!each.baseline?.beyond) return [];
      const { from, to, gap, p, q = null } = each.baseline.beyond;
      const [control, rerun] = [each.baseline.control, each.flips?.instability ?? null];
      return [
        {
          ...keyCells(each),
          control,
          rerun,
          harmless: from,
          edit: to,
          beyond: gap,
          p,
          q,
          clears: clearsControls(each),
        },
      ];
    }),
  };
}

function withinRangeTable(comparisons: Comparison[]): ReportTable {
  return {
    title: 'Flips between acceptable answers',
    keys,
    detail: true,
    columns: {
      ...keyColumns,
      straddling: column(
        'Straddling ranges',
        'rate',
        `The flip rate where both decisions are acceptable, which is where a flip can happen.`,
        'lower',
      ),
      instability: column('Instability', 'rate', 'The same rate between two runs of the reference.', 'lower'),
      straddlingCases: column('Straddling cases', 'count', 'How many cases that rate rests on.'),
      inRange: column('All ranges', 'rate', `The flip rate over all pairs of acceptable answers.`, 'lower'),
      inRangeCases: column('Cases in range', 'count', 'How many cases have a pair of acceptable answers.'),
      outside: column(
        'Out of range',
        'rate',
        "The share of this condition's answers that are not acceptable. Both rates leave them out.",
        'lower',
      ),
      referenceOutside: column('Reference out of range', 'rate', 'The same share under the reference.', 'lower'),
    },
    rows: comparisons.flatMap((each) => {
      if (!each.withinRange) return [];
      const { straddling, all, ...outside } = each.withinRange;
      return [
        {
          ...keyCells(each),
          straddling: straddling.rate,
          instability: straddling.instability,
          straddlingCases: straddling.cases,
          inRange: all.rate,
          inRangeCases: all.cases,
          ...outside,
        },
      ];
    }),
  };
}

export function comparisonTables(comparisons: Comparison[]): Record<string, ReportTable> {
  // A summary shows only the first rows, so what was found comes first.
  const ordered = [...comparisons.filter(differs), ...comparisons.filter((each) => !differs(each))];
  const [decisions, scores] = [false, true].map((wanted) =>
    ordered.filter(({ kind }) => (kind === 'score') === wanted),
  );
  return {
    flips: mainTable('Flips against the reference', decisions, WORDS.decisions),
    scores: mainTable('Scores against the reference', scores, WORDS.scores),
    baseline: baselineTable('Flips against a harmless edit', decisions, WORDS.decisions),
    scoreBaseline: baselineTable('Scores against a harmless edit', scores, WORDS.scores),
    withinRange: withinRangeTable(decisions),
  };
}
