import { decompose, type Terms } from '../../conformal/sets/decompose.js';
import { column } from '../../report/columns.js';
import type { ReportTable } from '../../report/report.js';
import { PARTS } from '../shared/gap-parts.js';
import type { MeasuredSets, TestRows } from './audited.js';

/** Splits the size difference of the pair of groups that shows the gap, over a clustering of the labels. */
export function decompositionTable(
  sets: MeasuredSets,
  pair: [number, number],
  clusters: number[],
  test: TestRows,
): ReportTable {
  const sized = {
    sizes: sets.counts.sizes,
    labels: test.labels,
    groups: test.grouping.codes,
    weights: test.grouping.weights,
  };
  const { signed, bound } = decompose(sized, clusters, pair);
  const [larger, smaller] = pair.map((group) => test.groups[group]);
  return {
    title: `Where the ${sets.name} size gap comes from, at K = ${Math.max(0, ...clusters) + 1}: ${larger} minus ${smaller}`,
    detail: true,
    keys: ['part'],
    columns: {
      part: column('Part', 'name', 'One of three sources of a difference in mean set size.'),
      signed: column(
        'Signed part',
        'labels',
        "The three sum exactly to the difference between the groups' mean sizes.",
      ),
      bound: column('Bound', 'labels', 'The three sum to at least that difference.'),
      meaning: column('Meaning', 'name', 'What the part stands for.'),
    },
    rows: (Object.keys(PARTS) as (keyof Terms)[]).map((part) => ({
      part: PARTS[part].title,
      signed: signed[part],
      bound: bound[part],
      meaning: PARTS[part].help,
    })),
  };
}
