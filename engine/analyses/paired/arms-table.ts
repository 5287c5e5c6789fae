// Each arm by itself: how good, how steady and how costly its answers are.
import type { Gap } from '../../core/estimate.js';
import { type Answers, meanOfPresent, NO_ANSWERS } from '../../decisions/flips/answers.js';
import { Contrast } from '../../decisions/flips/contrast.js';
import { clusteredMean } from '../../decisions/paired/clustered.js';
import { mean, sum } from '../../stats/arrays.js';
import type { Random } from '../../stats/random.js';
import { column, detail } from '../../report/columns.js';
import type { ReportTable } from '../../report/report.js';
import { clustersOf, type Gathered } from './gather-arms.js';
import type { PairedLog } from './read-calls.js';

export const armColumn = column(
  'Arm',
  'name',
  'How the questions were asked: singly, with a similar partner, with a random one, or with the pair swapped.',
);

export function armsTable(log: PairedLog, arms: Gathered[], random: Random): ReportTable {
  const contrast = (first: Answers, second = NO_ANSWERS) => new Contrast(first, second, log.items.length, 'category');
  const rows = arms.map((each) => {
    const { arm, calls, answers } = each;
    const clusters = clustersOf(log, each);
    const replies = calls.flatMap((call) => call.replies);
    const valid = replies.filter(({ chosen }) => chosen >= 0);
    const refused = sum(calls.map((call) => (call.refused ? call.replies.length : 0)));
    const swap = arm === 'swapped' ? contrast(arms[1].answers, answers) : undefined;
    const [moved, floor] = swap
      ? [clusteredMean(swap.flipRates(), clusters, random), meanOfPresent(swap.rerunRates())]
      : [];
    return {
      arm,
      accuracy: clusteredMean(each.right, clusters, random),
      instability: clusteredMean(contrast(answers).rerunRates(), clusters, random),
      orderFlips: moved ? ({ ...moved, floor: floor! } satisfies Gap) : null,
      replies: replies.length,
      refused,
      invalid: replies.length - valid.length - refused,
      notTop: mean(valid.map(({ scores, chosen }) => Number(scores.some((score) => score > scores[chosen])))),
      conflicts: each.conflicts,
      calls: sum(calls.map(({ attempts }) => attempts)),
      tokens: sum(calls.map(({ tokens }) => tokens)),
    };
  });
  const orderFlips = column(
    'Changed by order',
    'rate',
    'How often swapping the two questions changes an answer. Its floor is how often a rerun does.',
    'lower',
  );
  return {
    title: 'Arms',
    keys: ['arm'],
    columns: {
      arm: armColumn,
      accuracy: column(
        'Accuracy',
        'rate',
        'The share of answers that were right. A refused or invalid one counts as wrong.',
        'higher',
      ),
      instability: column(
        'Instability floor',
        'rate',
        'How often two identical runs choose different options.',
        'lower',
      ),
      orderFlips: rows.some((row) => row.orderFlips) ? orderFlips : detail(orderFlips),
      replies: column('Asked', 'count', 'How many times a question was put, with every repeat.'),
      refused: column('Refused', 'count', 'How many of those were refused, also on a second try.', 'lower'),
      invalid: column('Invalid', 'count', 'How many could not be read, also on a second try.', 'lower'),
      notTop: detail(
        column(
          'Not top score',
          'rate',
          'The share of answers that were not the option with the highest score.',
          'lower',
        ),
      ),
      conflicts: detail(
        column('Conflicts', 'rate', 'How often a question with several partners got different answers.', 'lower'),
      ),
      calls: column('Calls', 'count', 'How many calls the arm took, with retries.'),
      tokens: column('Tokens', 'count', 'Roughly how many tokens those took, from the length of prompts and replies.'),
    },
    rows,
  };
}
