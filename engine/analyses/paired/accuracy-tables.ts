// Whether pairing makes the answers better.
import { withoutMissing } from '../../decisions/flips/answers.js';
import { clusteredGain, clusteredMean } from '../../decisions/paired/clustered.js';
import { signFlipTest } from '../../stats/chance-test.js';
import { sum } from '../../stats/arrays.js';
import type { Random } from '../../stats/random.js';
import { column, detail, groupColumn } from '../../report/columns.js';
import type { ReportTable } from '../../report/report.js';
import { checkLimit } from '../../tables/limits.js';
import { inNaturalOrder } from '../../tables/names.js';
import { armColumn } from './arms-table.js';
import { clustersOf, type Gathered } from './gather-arms.js';
import type { PairedLog } from './read-calls.js';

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
