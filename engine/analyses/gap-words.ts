// A gap between groups in plain words, the same for set sizes and interval widths.
import type { Categorical } from '../core/columns.js';
import { type Gap, isReal } from '../core/estimate.js';
import { percent, quoted } from '../core/words.js';
import type { GroupGap } from '../stats/gap.js';
import { describeGap } from '../report/format.js';
import type { Column } from '../report/report.js';

/** "parttime = yes": a bare "yes" would say nothing. */
export const groupPhrase = (columns: string[] | undefined, name: string): string =>
  columns?.length === 1 ? `${columns[0]} = ${name}` : quoted(name);

/** The same for a group of some rows that were read, by its number. */
export const groupAt = (
  { roles, groups }: { roles: { group?: string[] }; groups: Categorical },
  group: number,
): string => groupPhrase(roles.group, groups.levels[group]);

/** Follows a sentence about a real gap, which would otherwise seem to contradict its own floor. */
export const belowFloor = ({ value, floor }: Gap, pair = 'these two'): string =>
  value <= floor
    ? ` It is real although it is below the floor, because the floor is set by the smallest groups and ${pair} are measured more precisely.`
    : '';

/**
 * Says how large a gap is and whether it is real. `sides` words the pair of groups that it is given, higher first,
 * such as "sex = F gets 4.5 labels a set and sex = M 2.5"; `means` are all the groups' means.
 */
export function gapSentence(
  { gap, pair }: GroupGap,
  means: number[],
  unit: Column['unit'],
  sides: (higher: number, lower: number) => string,
): string {
  const size = describeGap(gap, unit);
  if (!isReal(gap)) return `${sides(...pair)}: the gap of ${size} is not distinguishable from noise.`;
  const isWidest = means[pair[0]] - means[pair[1]] >= gap.value - 1e-12;
  const found = isWidest ? `a gap of ${size}.` : `a real gap. The widest gap, between less certain groups, is ${size}.`;
  return `${sides(...pair)}: ${found}${belowFloor(gap)}`;
}

/** The same for a gap in rates: `lead`, then "60.0% of sex = F and 40.0% of sex = M". */
export function rateGapSentence(
  found: GroupGap,
  rates: number[],
  lead: string,
  nameOf: (group: number) => string,
): string {
  const side = (group: number) => `${percent(rates[group])} of ${nameOf(group)}`;
  return gapSentence(found, rates, 'points', (higher, lower) => `${lead} ${side(higher)} and ${side(lower)}`);
}
