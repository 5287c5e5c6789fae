// Each model as a whole: what its reruns show, how far apart all the conditions lie, and how often each got no answer.
import { POOLED } from '../../core/decision-logs.js';
import { column, detail } from '../../report/columns.js';
import type { ReportTable } from '../../report/report.js';
import { action, cases, condition, model, pColumn, qColumn } from './columns.js';
import type { Agreement, Measures } from './measure.js';

const instability = column('Instability', 'rate', 'The share of pairs of identical runs that disagree.', 'lower');
const pairs = column('Pairs', 'count', 'How many pairs of identical runs were compared.');

export function floorTables({ floors, votes }: Measures, agreement: Agreement[]): Record<string, ReportTable> {
  const hasDecisions = floors.some(({ kind, action }) => kind !== 'score' && action !== POOLED);
  return {
    floors: {
      title: 'Instability',
      keys: ['model', 'action'],
      columns: {
        ...{ model, action, instability },
        differing: column('Differing', 'count', 'How many of the pairs disagreed.'),
        pairs,
        cells: detail(column('Cells', 'count', 'How many cases were rerun, once for each action.')),
        varying: detail(
          column('Ever varied', 'count', 'The cells in which any run disagreed. It grows with the repeats.'),
        ),
      },
      rows: floors
        .filter(({ kind }) => hasDecisions && kind !== 'score')
        .map(({ model, action, instability, differing, pairs, cells, varying }) => ({
          model,
          action,
          instability,
          differing,
          pairs,
          cells,
          varying,
        })),
    },
    scoreFloors: {
      title: 'Instability of scores',
      keys: ['model', 'action'],
      columns: {
        model,
        action,
        instability: column(
          'Instability',
          'number',
          'The mean distance between the scores of two identical runs.',
          'lower',
        ),
        pairs,
        cases,
      },
      rows: floors
        .filter(({ kind }) => kind === 'score')
        .map(({ model, action, instability, pairs, cells }) => ({ model, action, instability, pairs, cases: cells })),
    },
    votes: {
      title: 'Majority votes',
      keys: ['model', 'votes'],
      columns: {
        model,
        votes: column('Votes', 'count', 'How many runs vote on each decision.'),
        instability: {
          ...instability,
          help: 'How often two votes, of different runs, disagree. The interval takes these repeats as given.',
        },
        removed: column('Removed', 'rate', "The share of one run's instability that the vote removes.", 'higher'),
        expected: column(
          'Independent noise',
          'rate',
          'The instability if each answer were a coin with its own odds: the mean and a 95% band, which is no interval.',
        ),
      },
      rows: votes.map((vote) => ({ ...vote })),
    },
    agreement: {
      title: 'Do the models rank the actions alike?',
      keys: ['model', 'other'],
      columns: {
        model,
        other: column('Other model', 'name', 'The model that it is compared with.'),
        rho: column(
          'Spearman',
          'number',
          "The rank correlation of the two models' instabilities. It ignores the noise in them.",
        ),
        p: column('p', 'number', 'The share of orderings of the actions that agree or disagree as strongly.'),
        actions: column('Actions', 'count', 'How many actions were rerun by both.'),
      },
      rows: agreement.map((row) => ({ ...row })),
    },
  };
}

function spreadTable(spreads: Measures['spreads'], ofScores: boolean): ReportTable {
  const mean = ofScores ? 'mean score' : 'rate';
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
      instability: column(
        'Instability',
        ofScores ? 'number' : 'rate',
        'The next figure for as many answers drawn regardless of condition.',
      ),
      range: ofScores
        ? column('Range', 'number', `The range of a case's scores, with one run of each condition.`, 'lower')
        : column('Not unanimous', 'rate', `How often one run of each condition gives a split decision.`, 'lower'),
    },
    rows: spreads
      .filter(({ kind }) => (kind === 'score') === ofScores)
      .map(({ model, action, between, range, instability, conditions }) => ({
        model,
        action,
        gap: between?.gap ?? null,
        highest: between?.gap.value ? conditions[between.highest] : null,
        lowest: between?.gap.value ? conditions[between.lowest] : null,
        p: between?.p ?? null,
        instability,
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
