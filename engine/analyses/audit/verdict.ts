import { sizeColumn } from '../../report/columns.js';
import type { Measurement } from '../../conformal/measure.js';
import { formatCell, formatNumber, formatRate } from '../../report/format.js';
import { gapSentence, groupPhrase } from '../gap-words.js';

/** The groups' names, and the columns that they come from. */
export interface Groups {
  names: string[];
  columns?: string[];
}

/** How the sets called `name`, such as "marginal", treat the groups. */
export function sizeVerdict(name: string, sets: Measurement, groups: Groups): string {
  if (!sets.sizeGap) {
    const figures = `${formatRate(sets.coverage)} of test rows with ${formatCell(sets.size, sizeColumn)} labels a set`;
    const why =
      groups.names.length < 2 ? 'There are no groups to compare.' : 'Too few groups are large enough to compare.';
    return `The ${name} sets cover ${figures}. ${why}`;
  }
  const means = sets.sizeByGroup.map(({ mean }) => mean);
  const who = (group: number) => groupPhrase(groups.columns, groups.names[group]);
  const size = (group: number) => formatNumber(means[group], 'labels');
  return gapSentence(
    sets.sizeGap,
    means,
    'labels',
    (higher, lower) =>
      `With ${name} sets, ${who(higher)} gets ${size(higher)} labels a set and ${who(lower)} gets ${size(lower)}`,
  );
}
