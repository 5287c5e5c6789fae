import type { Gap } from '../../core/estimate.js';
import { type Distance, expectedCovGap, targetGaps } from '../../conformal/diagnostics/covgap.js';
import type { Summary } from '../../stats/summary.js';
import { cellsOf, judgeCells, type Standing } from '../shared/advice/standing.js';
import type { DiagnoseOptions } from './options.js';
import { type Hidden, searchHidden, type Space } from './hidden.js';
import { type NamedStratum, type Strata, stratify } from './strata.js';
import type { Examined, Subject } from './subjects.js';

/** No group has an empty name. */
export const EVERY_GROUP = '';

/** One way of parting the test rows, and how far its parts are from the target. */
export interface Partition {
  strata: NamedStratum[];
  gaps: Record<Distance, Gap> | null;
  /** Covered less than chance explains, allowing for how many were looked at. Lowest first. */
  low: NamedStratum[];
  /** The least covered of those that are large enough. */
  worst?: NamedStratum;
}

export interface Diagnosis {
  subject: Subject;
  overall: Summary;
  strata: Strata;
  groups: Partition & { expected: number };
  classes?: Partition;
  /** Without empty sets, which always miss, and without small bins. */
  sizes: Partition;
  /** Pairs of group and class. */
  cellsBehind: Standing[];
  hidden?: Hidden & { slabShortfall: Gap | null; worstServedShortfall: Gap | null };
}

function partition(all: NamedStratum[], { seed, minGroup }: DiagnoseOptions): Partition {
  const strata = all.filter(({ summary }) => summary.rows > 0);
  const lowestFirst = strata.toSorted((a, b) => a.summary.mean - b.summary.mean);
  return {
    strata,
    gaps: targetGaps(strata, seed),
    low: lowestFirst.filter(({ shortfall }) => shortfall),
    worst: lowestFirst.find(({ summary }) => summary.n >= minGroup),
  };
}

export function diagnoseSubject(
  examined: Examined,
  subject: Subject,
  space: Space | undefined,
  options: DiagnoseOptions,
): Diagnosis {
  const { seed } = options;
  const { tested } = examined;
  const { grouping, labels, classes } = tested;
  const cells = labels && classes && cellsOf({ grouping, labels, classes });
  const strata = stratify(examined, subject, options);
  const shortfall = (summary: Summary) => targetGaps([{ summary, law: strata.law }], seed)?.shortfall ?? null;
  const hidden = space && searchHidden(space, subject.covered, strata.law, seed);
  const overall = subject.judged.coverageOverall;
  const groups = partition(strata.groups, options);
  // Many small groups can each pass while their sum is plainly short.
  if (groups.strata.length > 1 && subject.judged.isShort)
    groups.low.unshift({ name: EVERY_GROUP, summary: overall, law: strata.law });
  return {
    subject,
    overall,
    strata,
    groups: { ...groups, expected: expectedCovGap(strata.groups) },
    classes: strata.classes && partition(strata.classes, options),
    sizes: partition(
      strata.sizes.filter((stratum) => stratum.shortfall !== undefined),
      options,
    ),
    cellsBehind: cells
      ? judgeCells(subject.judged, cells, tested).filter((cell) => cell.shortfall === 'left behind')
      : [],
    hidden: hidden && {
      ...hidden,
      slabShortfall: shortfall(hidden.slab.summary),
      worstServedShortfall: shortfall(hidden.worstServed.summary),
    },
  };
}
