// What reruns of the reference show: the floors, what a vote does to them, and whether models agree on them.
import { column, detail } from '../../report/columns.js';
import type { ReportTable } from '../../report/report.js';
import { action, cases, model } from './columns.js';
import type { Agreement } from './measure-agreement.js';
import type { Measures } from './measure-log.js';
import { POOLED } from './read-layout.js';

const instability = column('Instability floor', 'rate', 'The share of pairs of identical runs that disagree.', 'lower');
const pairs = column('Pairs', 'count', 'How many pairs of identical runs were compared.');

export function floorTables({ floors, votes }: Measures, agreement: Agreement[]): Record<string, ReportTable> {
  const hasDecisions = floors.some(({ kind, action }) => kind !== 'score' && action !== POOLED);
  return {
    floors: {
      title: 'Instability floors',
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
      title: 'Instability floors of scores',
      keys: ['model', 'action'],
      columns: {
        model,
        action,
        instability: column(
          'Instability floor',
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
        removed: column('Removed', 'rate', "The share of one run's floor that the vote removes.", 'higher'),
        expected: column(
          'Independent noise',
          'rate',
          'The floor if each answer were a coin with its own odds: the mean and a 95% band, which is no interval.',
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
          "The rank correlation of the two models' floors. It ignores the noise in them.",
        ),
        p: column('p', 'number', 'The share of orderings of the actions that agree or disagree as strongly.'),
        actions: column('Actions', 'count', 'How many actions have a floor for both.'),
      },
      rows: agreement.map((row) => ({ ...row })),
    },
  };
}
