// All the conditions side by side: how far apart they lie, and how often each got no answer.
import { column } from '../../report/columns.js';
import type { ReportTable } from '../../report/report.js';
import { action, condition, model, pColumn, qColumn } from './columns.js';
import type { Measures } from './measure-log.js';

function spreadTable(spreads: Measures['spreads'], ofScores: boolean): ReportTable {
  const mean = ofScores ? 'mean score' : 'rate';
  const floor = 'Its floor is the same for as many answers drawn regardless of condition.';
  return {
    title: `${ofScores ? 'Scores' : 'Decisions'} across all conditions`,
    keys: ['model', 'action'],
    detail: true,
    columns: {
      model,
      action,
      gap: column(
        'Widest gap',
        ofScores ? 'number' : 'points',
        `The highest ${mean} of any condition minus the lowest.`,
        'lower',
      ),
      highest: column('Highest', 'name', `The condition with the highest ${mean}.`),
      lowest: column('Lowest', 'name', `The condition with the lowest ${mean}.`),
      p: pColumn('p', 'the gap'),
      range: ofScores
        ? column('Range', 'number', `The range of a case's scores, with one run of each condition. ${floor}`, 'lower')
        : column(
            'Not unanimous',
            'rate',
            `How often one run of each condition gives a split decision. ${floor}`,
            'lower',
          ),
    },
    rows: spreads
      .filter(({ kind }) => (kind === 'score') === ofScores)
      .map(({ model, action, between, range, conditions }) => ({
        model,
        action,
        gap: between?.gap ?? null,
        highest: between?.gap.value ? conditions[between.highest] : null,
        lowest: between?.gap.value ? conditions[between.lowest] : null,
        p: between?.p ?? null,
        range,
      })),
  };
}

export function conditionTables({ spreads, missing }: Measures): Record<string, ReportTable> {
  return {
    spread: spreadTable(spreads, false),
    scoreSpread: spreadTable(spreads, true),
    missing: {
      title: 'Refused and unreadable answers',
      keys: ['model', 'condition'],
      detail: missing.every(({ refused, invalid }) => refused + invalid === 0),
      columns: {
        model,
        condition,
        answers: column('Asked', 'count', 'How many answers the log has rows for.'),
        refused: column(
          'Refused',
          'count',
          'How many were refusals. They are left out, and never count as "no".',
          'lower',
        ),
        invalid: column(
          'Unreadable',
          'count',
          'How many were empty or could not be read. They are left out too.',
          'lower',
        ),
        shift: column('Shift', 'points', "The share that is missing, minus the reference's.", { near: 0 }),
        q: qColumn('q', 'the shift'),
      },
      rows: missing.map(({ shift, ...counts }) => ({ ...counts, shift: shift?.gap ?? null, q: shift?.q ?? null })),
    },
  };
}
