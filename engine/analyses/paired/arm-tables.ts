// Each arm by itself, and whether pairing makes the answers better.
import { collectBy } from '../../core/collect.js';
import type { Answers } from '../../core/decision-logs.js';
import { NO_ANSWERS, withoutMissing } from '../../decisions/flips/answers.js';
import { Contrast } from '../../decisions/flips/contrast.js';
import { againstReruns, clusteredGain, clusteredMean } from '../../decisions/paired.js';
import type { PairedLog } from '../../inputs/logs/paired-log.js';
import { column, detail, groupColumn } from '../../report/columns.js';
import type { ReportTable } from '../../report/report.js';
import { mean, sum } from '../../stats/arrays.js';
import { signFlipTest } from '../../stats/chance-test.js';
import { rateGap } from '../../stats/gap.js';
import { type Random, seededRandom } from '../../stats/random.js';
import { rateEstimate, summarise } from '../../stats/summary.js';
import { checkLimit } from '../../tables/limits.js';
import { inNaturalOrder } from '../../tables/names.js';
import { clustersOf, type Gathered } from './gather.js';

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
    const moved = swap && againstReruns(swap.flipRates(), [swap.rerunRates()], clusters, random);
    return {
      arm,
      accuracy: clusteredMean(each.right, clusters, random),
      instability: clusteredMean(contrast(answers).rerunRates(), clusters, random),
      orderFlips: moved?.gap ?? null,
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
    'How often swapping the two questions changes an answer.',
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
      instability: column('Instability', 'rate', 'How often two identical runs choose different options.', 'lower'),
      orderFlips: rows.some((row) => row.orderFlips) ? orderFlips : detail(orderFlips),
      replies: column('Asked', 'count', 'How many times a question was put, with every repeat.'),
      refused: column('Refused', 'count', 'How many of those were refused, by the model or by a filter.', 'lower'),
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

const gainColumn = column('Gain', 'points', "This arm's accuracy minus the other's, on the same questions.", 'higher');
const questions = column('Questions', 'count', 'How many questions with a known answer both arms were asked.');
const share = (title: string, help: string) =>
  column(title, 'number', `${help} With repeats, a question counts by its share.`);

export function gainsTable(log: PairedLog, arms: Gathered[], random: Random): ReportTable {
  const [single, paired] = arms;
  const chance = arms.filter(({ arm }) => arm === 'random');
  const compared = [
    [paired, single],
    ...chance.flatMap((each) => [
      [each, single],
      [paired, each],
    ]),
  ];
  const rows = compared.flatMap(([to, from]) => {
    const clusters = clustersOf(log, from, to);
    const gain = clusteredGain(from.right, to.right, clusters, random);
    const cell = (weigh: (before: number, after: number) => number) =>
      withoutMissing(from.right.map((before, item) => weigh(before, to.right[item])));
    const differences = cell((before, after) => after - before);
    if (differences.length === 0) return [];
    return {
      arm: to.arm,
      against: from.arm,
      gain: gain?.gap ?? null,
      p: gain?.p ?? null,
      mcnemar: differences.some(Boolean) ? signFlipTest(differences, 1, { random }).p : 'no discordant items',
      validGain: clusteredGain(from.rightIfValid, to.rightIfValid, clusters, random)?.gap ?? null,
      bothRight: sum(cell((before, after) => before * after)),
      onlyThis: sum(cell((before, after) => (1 - before) * after)),
      onlyOther: sum(cell((before, after) => before * (1 - after))),
      bothWrong: sum(cell((before, after) => (1 - before) * (1 - after))),
      questions: differences.length,
      clusters: gain?.clusters ?? null,
    };
  });
  return {
    title: 'Gains in accuracy',
    keys: ['arm', 'against'],
    columns: {
      arm: armColumn,
      against: column('Against', 'name', 'The arm that it is compared with.'),
      gain: gainColumn,
      p: column('p', 'number', 'From flipping the signs of whole clusters of questions that share a call.'),
      mcnemar: column(
        'McNemar p',
        'number',
        'The exact test that takes the questions for independent, which they are not.',
      ),
      validGain: detail({
        ...gainColumn,
        title: 'Gain if valid',
        help: 'The gain without the refused and invalid replies.',
      }),
      bothRight: share('Both right', 'Questions that both arms got right.'),
      onlyThis: share('Only this arm', 'Questions that only this arm got right.'),
      onlyOther: share('Only the other', 'Questions that only the other arm got right.'),
      bothWrong: share('Both wrong', 'Questions that both arms got wrong.'),
      questions: detail(questions),
      clusters: detail(column('Clusters', 'count', 'How many independent sets of questions the test rests on.')),
    },
    rows,
  };
}

export function groupsTable(log: PairedLog, [single, paired]: Gathered[], random: Random): ReportTable {
  const names = inNaturalOrder([...new Set(log.items.map(({ group }) => group))]);
  checkLimit('groups', names.length, 'The log');
  const clusters = clustersOf(log, paired);
  const rows = (names.length > 1 ? names : []).map((name) => {
    const [before, after] = [single, paired].map(({ right }) =>
      right.map((value, item) => (log.items[item].group === name ? value : NaN)),
    );
    return {
      group: name,
      questions: withoutMissing(after).length,
      single: clusteredMean(before, clusters, random),
      paired: clusteredMean(after, clusters, random),
      gain: clusteredGain(before, after, clusters, random)?.gap ?? null,
    };
  });
  const accuracy = (title: string) => column(title, 'rate', "The group's accuracy in that arm.", 'higher');
  return {
    title: 'Gain by group',
    keys: ['group'],
    columns: {
      group: groupColumn,
      questions,
      single: accuracy('Single'),
      paired: accuracy('Paired'),
      gain: gainColumn,
    },
    rows: rows.filter((row) => row.questions > 0),
  };
}

/** Whether some groups' questions are refused more often. Only single questions count: a partner's words may be the cause too. */
export function refusalTables(log: PairedLog, arms: Gathered[], seed: number): Record<string, ReportTable> {
  if (!log.calls.some(({ refused }) => refused)) return {};
  const [single, ...others] = arms.map(({ calls }) => {
    const byItem = collectBy(
      calls.flatMap(({ replies, refused }) => replies.map(({ item }) => ({ item, refused }))),
      ({ item }) => item,
    );
    return Float64Array.from(log.items, (_, item) =>
      mean((byItem.get(item) ?? []).map(({ refused }) => Number(refused))),
    );
  });
  const names = inNaturalOrder([...new Set(log.items.map(({ group }) => group))]);
  const summaries = names.map((name) =>
    summarise(withoutMissing(single.filter((_, item) => log.items[item].group === name))),
  );
  const gap = rateGap(summaries, { seed, minGroup: 2 })?.gap ?? null;
  const random = seededRandom(seed, 'refusals');
  const refused = column('Refused', 'rate', 'The share of the questions that the model or a filter refused.', 'lower');
  const change = column('Change', 'points', 'That share minus the same for single questions.', 'lower');
  const groupGap = column('Gap', 'points', 'The highest share of any group minus the lowest.', 'lower');
  const rows = [single, ...others].map((shares, at) => ({
    arm: arms[at].arm,
    refused: clusteredMean(shares, clustersOf(log, arms[at]), random),
    change: (at > 0 && clusteredGain(single, shares, clustersOf(log, arms[at]), random)?.gap) || null,
    groupGap: at === 0 ? gap : null,
  }));
  return {
    refusals: { title: 'Refusals', keys: ['arm'], columns: { arm: armColumn, refused, change, groupGap }, rows },
    groupRefusals: {
      title: 'Refusals of single questions by group',
      keys: ['group'],
      columns: { group: groupColumn, refused },
      rows: names.length > 1 ? names.map((group, at) => ({ group, refused: rateEstimate(summaries[at]) })) : [],
    },
  };
}
