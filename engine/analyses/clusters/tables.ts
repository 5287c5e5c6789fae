import { NULL_CLUSTER } from '../../conformal/methods/clustered.js';
import type { Measurement } from '../../conformal/measure.js';
import { sizeEstimate } from '../../stats/by-group.js';
import type { Step, Sweep } from '../../conformal/sets/cluster-sweep.js';
import { type Codes, sum, tally } from '../../stats/arrays.js';
import { type GroupGap, meanGap } from '../../stats/gap.js';
import { summariseByGroup } from '../../stats/summary.js';
import {
  column,
  coverageColumn,
  coverageGapColumn,
  groupColumn,
  rowsColumn,
  sizeColumn,
  sizeGapColumn,
} from '../../report/columns.js';
import type { ReportTable } from '../../report/report.js';
import { PARTS } from '../shared/gap-parts.js';
import type { Prepared } from '../shared/prepare-sets.js';

const HEATMAP_LABELS = 30;
const HEATMAP_GROUPS = 8;

const clustersColumn = column('K', 'count', 'The number of clusters of labels. K = 1 is one threshold for all.');
const labelColumn = column('Label', 'name', 'The true label.');

/** The gap of one pair, corrected for all the pairs that it could have been picked from. */
export function pairGapOf(
  { sizeByGroup }: Measurement,
  pair: [number, number],
  { seed, minGroup }: { seed: number; minGroup: number },
): GroupGap {
  const groups = Math.max(2, sizeByGroup.filter(({ n }) => n >= minGroup).length);
  const found = meanGap(
    pair.map((group) => sizeByGroup[group]),
    { seed, minGroup: 2, comparisons: (groups * (groups - 1)) / 2 },
  )!;
  return { gap: found.gap, pair: [pair[found.pair[0]], pair[found.pair[1]]] };
}

/** The `most` commonest codes in their own order, with the `first` ones always among them. */
function commonest(codes: Codes, levels: number, most: number, first: number[] = []): number[] {
  const counts = tally(codes, levels);
  const byCount = [...counts.keys()].filter((code) => counts[code] > 0).sort((a, b) => counts[b] - counts[a]);
  return [...new Set([...first, ...byCount])].slice(0, most).sort((a, b) => a - b);
}

function heatmapTables(
  steps: Step[],
  pair: [number, number],
  { experiment, predictions }: Prepared,
): Record<string, ReportTable> {
  const { test, testLabels } = experiment;
  const {
    classes,
    groups: { levels },
  } = predictions;
  const labels = commonest(testLabels, classes.length, HEATMAP_LABELS);
  const groups = commonest(test.groups, levels.length, HEATMAP_GROUPS, pair);
  const cells = labels.flatMap((label) => groups.map((group) => ({ label, group })));
  const cellOf = new Map(cells.map(({ label, group }, cell) => [label * levels.length + group, cell]));
  const codes = testLabels.map((label, i) => cellOf.get(label * levels.length + test.groups[i]) ?? cells.length);
  const shown = labels.length < classes.length ? `the ${labels.length} commonest labels` : 'each label';
  return {
    labels: {
      title: `The cluster of ${shown}`,
      detail: true,
      keys: ['clusters', 'label'],
      columns: {
        clusters: clustersColumn,
        label: labelColumn,
        cluster: column('Cluster', 'count', 'Counted from 1; 0 holds the labels too rare to cluster.'),
      },
      rows: steps.flatMap(({ k, fitted }) =>
        labels.map((label) => ({
          clusters: k,
          label: classes[label],
          cluster: fitted.clusters![label] - NULL_CLUSTER,
        })),
      ),
    },
    cells: {
      title: `Set size by group, for ${shown}`,
      detail: true,
      keys: ['clusters', 'label', 'group'],
      columns: { clusters: clustersColumn, label: labelColumn, group: groupColumn, n: rowsColumn, size: sizeColumn },
      rows: steps.flatMap(({ k, counts }) => {
        const summaries = summariseByGroup(counts.sizes, { ...experiment.grouping, codes, count: cells.length + 1 });
        return cells.map(({ label, group }, cell) => ({
          clusters: k,
          label: classes[label],
          group: levels[group],
          n: summaries[cell].rows,
          size: sizeEstimate(summaries[cell]),
        }));
      }),
    },
  };
}

export function sweepTables({ steps, suggested, pair }: Sweep, prepared: Prepared): Record<string, ReportTable> {
  const [first, second] = pair.map((group) => prepared.predictions.groups.levels[group]);
  const signed = (part: keyof typeof PARTS) =>
    column(
      PARTS[part].title,
      'labels',
      `${PARTS[part].help} The three signed parts sum to the first group's mean size minus the second's.`,
    );
  const bound = (numeral: string, help: string) => ({ ...column(`Bound ${numeral}`, 'labels', help), detail: true });
  const sweep: ReportTable = {
    title: `The sweep over K, with the parts of ${first} minus ${second}`,
    keys: ['clusters'],
    columns: {
      clusters: clustersColumn,
      sizeGap: sizeGapColumn,
      size: sizeColumn,
      coverage: coverageColumn(prepared.options.alpha),
      coverageGap: coverageGapColumn,
      suggested: column(
        'Suggested',
        'name',
        'The smallest K whose gap on the tuning rows is within a standard error of the least.',
      ),
      pairGap: column('Gap of the pair', 'labels', 'The size gap between the two groups that are explained.', 'lower'),
      withinClusters: signed('withinClusters'),
      betweenClusters: signed('betweenClusters'),
      betweenGroups: signed('betweenGroups'),
      bound: column('Bound', 'labels', 'The sum of the three terms, which is at least the gap of the pair.'),
      boundWithin: bound('I', 'The widest range of mean set size between labels of one cluster.'),
      boundBetween: bound('II', 'The range of mean set size between clusters.'),
      boundGroups: bound('III', 'The difference between the groups for the same true label.'),
    },
    rows: steps.map((step) => ({
      clusters: step.k,
      sizeGap: step.sizeGap?.gap ?? null,
      size: step.size,
      coverage: step.coverage,
      coverageGap: step.coverageGap?.gap ?? null,
      suggested: step === suggested,
      pairGap: pairGapOf(step, pair, prepared.options).gap,
      ...step.signed,
      bound: sum(Object.values(step.bound)),
      boundWithin: step.bound.withinClusters,
      boundBetween: step.bound.betweenClusters,
      boundGroups: step.bound.betweenGroups,
    })),
  };
  return { sweep, ...heatmapTables(steps, pair, prepared) };
}
