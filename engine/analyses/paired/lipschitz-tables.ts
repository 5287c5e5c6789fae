// Whether similar options got similar scores. Each floor comes from the same figure between reruns of one option.
import { againstReruns, clusteredGain, excesses, smallestConstants, violations } from '../../decisions/paired.js';
import { column, detail } from '../../report/columns.js';
import type { ReportTable, Row } from '../../report/report.js';
import { mean } from '../../stats/arrays.js';
import { quantiles } from '../../stats/quantile.js';
import type { Random } from '../../stats/random.js';
import { armColumn } from './arm-tables.js';
import type { ArmGaps, Gaps, Match } from './gather.js';

const violationColumn = column(
  'Violations',
  'rate',
  `The share of matched options whose scores differ by more than L times their distance.`,
  'lower',
);
const matchesColumn = column(
  'Matches',
  'count',
  'How many pairs of matched options the figures rest on, with every repeat.',
);
const CURVE = [0.1, 0.25, 0.5, 0.75, 1, 1.5, 2];
const MOST_BINS = 8;
const LEAST_IN_BIN = 40;

type Keep = (match: Match) => boolean;

export function lipschitzTables(
  { matches, distances, arms }: Gaps,
  constant: number,
  random: Random,
): Record<string, ReportTable> {
  if (matches.length === 0) return {};
  const only = (values: Float64Array, keep: Keep) => values.map((value, at) => (keep(matches[at]) ? value : NaN));
  const measure = (arm: ArmGaps, figure: (gaps: Float64Array) => Float64Array) =>
    againstReruns(figure(arm.gaps), arm.reruns.map(figure), arm.clusters, random);
  const withFloor = (...given: Parameters<typeof measure>) => measure(...given)?.gap ?? null;
  const violating =
    (at: number, keep: Keep = () => true) =>
    (gaps: Float64Array) =>
      only(violations(gaps, distances, at), keep);

  const overall = (arm: ArmGaps, labels: string, keep: Keep): Row => {
    const figure = violating(constant, keep);
    const change = arm === arms[0] ? null : clusteredGain(figure(arms[0].gaps), figure(arm.gaps), arm.clusters, random);
    const { most, all } = smallestConstants(only(arm.gaps, keep), distances);
    const violations = measure(arm, figure);
    return {
      arm: arm.arm,
      labels,
      violations: violations?.gap ?? null,
      instability: violations?.instability ?? null,
      change: change?.gap ?? null,
      p: change?.p ?? null,
      excess: withFloor(arm, (gaps) => only(excesses(gaps, distances, constant), keep)),
      ...{ ratio95: most, ratioMax: all, matches: matches.filter(keep).length },
    };
  };
  const subsets: [string, Keep][] = [
    ['all', () => true],
    ['agree', ({ labelsAgree }) => labelsAgree === true],
    ['differ', ({ labelsAgree }) => labelsAgree === false],
  ];

  const count = Math.max(1, Math.min(MOST_BINS, Math.floor(matches.length / LEAST_IN_BIN)));
  const ends = [
    ...new Set(
      quantiles(
        distances,
        Array.from({ length: count }, (_, bin) => (bin + 1) / count),
      ),
    ),
  ];
  const bins = ends.map((end, bin) => {
    const keep: Keep = ({ distance }) => distance <= end && distance > (ends[bin - 1] ?? -1);
    return { bin: bin + 1, keep, inside: matches.filter(keep).map(({ distance }) => distance) };
  });
  const constants = [...new Set([...CURVE, constant])].sort((a, b) => a - b);

  return {
    lipschitz: {
      title: 'Similar options, similar scores?',
      keys: ['arm', 'labels'],
      columns: {
        arm: armColumn,
        labels: column(
          'True labels',
          'name',
          'Matches agree when both options are right or both wrong. Where they differ, a large gap is proper.',
        ),
        violations: violationColumn,
        instability: column('Instability', 'rate', 'The same share between two runs of one option.', 'lower'),
        change: column(
          'Change',
          'points',
          "This arm's violations minus those of single questions, on the same matches.",
          'lower',
        ),
        p: column('p', 'number', 'From flipping the signs of whole clusters of questions that share a call.'),
        excess: detail(
          column('Mean excess', 'number', `How far the gap is above L times the distance, on average.`, 'lower'),
        ),
        ratio95: column('L for 95%', 'number', 'The smallest constant that 95% of the matches keep to.', 'lower'),
        ratioMax: detail(
          column(
            'L for all',
            'number',
            'The smallest constant that every match at a distance above 0 keeps to.',
            'lower',
          ),
        ),
        matches: detail(matchesColumn),
      },
      rows: subsets
        .filter(([, keep]) => matches.some(keep))
        .flatMap(([labels, keep]) => arms.map((arm) => overall(arm, labels, keep))),
    },
    curve: {
      title: 'Violations by constant',
      keys: ['arm', 'constant'],
      detail: true,
      columns: {
        arm: armColumn,
        constant: column('L', 'number', 'The Lipschitz constant.'),
        violations: violationColumn,
      },
      rows: arms.flatMap((arm) =>
        constants.map((at) => ({ arm: arm.arm, constant: at, violations: withFloor(arm, violating(at)) })),
      ),
    },
    gaps: {
      title: 'Confidence gap by distance',
      keys: ['arm', 'bin'],
      detail: true,
      columns: {
        arm: armColumn,
        bin: column('Band', 'count', 'The matches in bands of equal size, the closest first.'),
        distance: column('Distance', 'number', 'The mean distance of the matched options, from 0 to 1.'),
        gap: column('Confidence gap', 'number', `The mean difference between the scores of matched options.`, 'lower'),
        matches: matchesColumn,
      },
      rows: arms.flatMap((arm) =>
        bins.map(({ bin, keep, inside }) => ({
          arm: arm.arm,
          bin,
          distance: mean(inside),
          gap: withFloor(arm, (gaps) => only(gaps, keep)),
          matches: inside.length,
        })),
      ),
    },
  };
}
