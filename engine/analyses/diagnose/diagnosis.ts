import type { Gap } from '../../core/estimate.js';
import { type Distance, expectedCovGap, targetGaps } from '../../conformal/diagnostics/covgap.js';
import { isShortOverall, shortfalls } from '../../stats/shortfall.js';
import { summarise, type Summary } from '../../stats/summary.js';
import { pick } from '../../stats/arrays.js';
import type { DiagnoseOptions } from './options.js';
import { type Hidden, searchHidden, type Space } from './hidden.js';
import { EMPTY_SETS, type NamedStratum, type Strata, stratify } from './strata.js';
import type { Examined, Subject } from './subjects.js';

export const LEVEL = 0.05;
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
  hidden?: Hidden & { slabShortfall: Gap | null; worstServedShortfall: Gap | null };
}

function partition(all: NamedStratum[], { alpha, seed, minGroup }: DiagnoseOptions): Partition {
  const strata = all.filter(({ summary }) => summary.rows > 0);
  const lowestFirst = strata.toSorted((a, b) => a.summary.mean - b.summary.mean);
  const short = shortfalls(
    lowestFirst.map(({ summary, law }) => ({ summary, calibrated: law.n })),
    1 - alpha,
  );
  return {
    strata,
    gaps: targetGaps(strata, seed),
    low: lowestFirst.filter((_, i) => short[i]),
    worst: lowestFirst.find(({ summary }) => summary.n >= minGroup),
  };
}

export function diagnoseSubject(
  examined: Examined,
  subject: Subject,
  space: Space | undefined,
  options: DiagnoseOptions,
): Diagnosis {
  const { alpha, seed, minGroup } = options;
  const { units } = examined.read;
  const strata = stratify(examined, subject, alpha);
  const shortfall = (summary: Summary) => targetGaps([{ summary, law: strata.law }], seed)?.shortfall ?? null;
  const hidden = space && searchHidden(space, subject.covered, strata.law, seed);
  const overall = summarise(subject.covered, { units: units && pick(units, examined.test) });
  const groups = partition(strata.groups, options);
  // Many small groups can each pass while their sum is plainly short.
  if (groups.strata.length > 1 && isShortOverall({ summary: overall, calibrated: strata.law.n }, 1 - alpha))
    groups.low.unshift({ name: EVERY_GROUP, summary: overall, law: strata.law });
  return {
    subject,
    overall,
    strata,
    groups: { ...groups, expected: expectedCovGap(strata.groups) },
    classes: strata.classes && partition(strata.classes, options),
    sizes: partition(
      strata.sizes.filter(({ name, summary }) => name !== EMPTY_SETS && summary.n >= minGroup),
      options,
    ),
    hidden: hidden && {
      ...hidden,
      slabShortfall: shortfall(hidden.slab.summary),
      worstServedShortfall: shortfall(hidden.worstServed.summary),
    },
  };
}
