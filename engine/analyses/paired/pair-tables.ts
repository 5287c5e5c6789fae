// The pairs themselves, by id only: a report holds no question text.
import { collectBy } from '../../core/collect.js';
import type { PairedCall, PairedLog } from '../../inputs/logs/paired-log.js';
import { column } from '../../report/columns.js';
import type { ReportTable } from '../../report/report.js';
import { mean, tally } from '../../stats/arrays.js';
import type { Gaps, Gathered } from './gather.js';

const LISTED = 10;
const BANDS = 20;

const first = column('Question', 'name', 'The id of one question of the pair.');
const second = column('Partner', 'name', 'The id of the other.');
const distance = column(
  'Distance',
  'number',
  'How unlike the two are, from 0 to 1. Texts with nothing in common are at 0.71.',
);

/** One call for each pair whose distance is known, the closest first. */
export const distinctPairs = ({ calls }: Gathered): PairedCall[] =>
  [...new Map(calls.map((call) => [call.pair, call])).values()]
    .filter((call) => call.replies.length === 2 && call.distance >= 0)
    .sort((a, b) => a.distance - b.distance);

/** Each pair's match with the largest gap above its limit in the paired arm, averaged over the repeats. */
function worstPairs({ items }: PairedLog, { matches, arms }: Gaps, constant: number) {
  const repeatsOf = collectBy(matches.keys(), (at) => `${matches[at].options.join()} ${matches[at].call.pair}`);
  const ranked = [...repeatsOf.values()].map((places) => {
    const { call, options, distance, labelsAgree = null } = matches[places[0]];
    const [singleGap, gap] = arms.map(({ gaps }) => mean(places.map((at) => gaps[at])));
    const [a, b] = call.replies.map(({ item }) => items[item]);
    const names = { first: a.id, second: b.id, option: a.options[options[0]], match: b.options[options[1]] };
    return {
      pair: call.pair,
      row: { ...names, distance, gap, singleGap, labelsAgree },
      excess: gap - constant * distance,
    };
  });
  const worst = new Map<string, (typeof ranked)[number]['row']>();
  for (const { pair, row, excess } of ranked.sort((x, y) => y.excess - x.excess)) {
    if (excess > 1e-9 && worst.size < LISTED && !worst.has(pair)) worst.set(pair, row);
  }
  return [...worst.values()];
}

export function pairTables(
  log: PairedLog,
  paired: Gathered,
  gaps: Gaps,
  constant: number,
): Record<string, ReportTable> {
  const pairs = distinctPairs(paired);
  const bands = pairs.map((call) => Math.min(BANDS - 1, Math.floor(call.distance * BANDS)));
  const counts = [...tally(bands, BANDS).entries()].filter(
    ([band]) => band >= bands[0] && band <= bands[bands.length - 1],
  );
  return {
    worst: {
      title: 'The worst pairs',
      keys: ['first', 'second'],
      columns: {
        ...{ first, second },
        option: column('Option', 'name', "The question's option whose score is furthest above the limit."),
        match: column('Matched', 'name', "The partner's option that it was matched with."),
        distance,
        gap: column('Gap, paired', 'number', 'The difference between their scores when asked together.', 'lower'),
        singleGap: column('Gap, single', 'number', 'The same when asked one at a time.', 'lower'),
        labelsAgree: column(
          'Labels agree',
          'name',
          'Whether both options are right or both wrong. If not, a large gap is proper.',
        ),
      },
      rows: worstPairs(log, gaps, constant),
    },
    distances: {
      title: 'Distances within pairs',
      keys: ['band'],
      detail: true,
      columns: {
        band: { ...distance, unit: 'name' },
        pairs: column('Pairs', 'count', 'How many pairs are so far apart.'),
      },
      rows: counts.map(([band, count]) => ({
        band: `${(band / BANDS).toFixed(2)} to ${((band + 1) / BANDS).toFixed(2)}`,
        pairs: count,
      })),
    },
    closest: {
      title: 'The closest pairs',
      keys: ['first', 'second'],
      detail: true,
      columns: { first, second, distance },
      rows: pairs.slice(0, LISTED).map(({ replies: [a, b], distance }) => ({
        first: log.items[a.item].id,
        second: log.items[b.item].id,
        distance,
      })),
    },
  };
}
