// What every analysis that compares groups says about the groups themselves.
import { type Finding, info, warning } from '../core/finding.js';
import { mention } from '../core/mention.js';
import { count, listOf, quoted } from '../core/words.js';
import type { Summary } from '../stats/summary.js';

/** `summaries` are of the test rows, one for each of `names`. */
export function groupFindings(names: string[], summaries: Summary[], minGroup: number): Finding[] {
  if (names.length < 2) {
    return [
      info(
        'one-group',
        `All rows are in one group, so there are no gaps to measure. Name a group column with ${mention('group')}.`,
      ),
    ];
  }
  const isWeighted = summaries.some(({ weighted }) => weighted);
  const unit = summaries.some(({ n, rows, weighted }) => (weighted?.observations ?? n) !== rows) ? 'people' : 'rows';
  const small = names.flatMap((name, g) =>
    summaries[g].n < minGroup ? [`${quoted(name)} (${count(summaries[g].n)})`] : [],
  );
  if (small.length === 0) return [];
  const text =
    `Listed but left out of gaps, with ${isWeighted ? `an effective size under ${minGroup}` : `fewer than ${minGroup} test ${unit}`}: ${listOf(small, 10)}. ` +
    (names.length - small.length < 2 ? 'That leaves no two groups to compare. ' : '') +
    `Collect more ${unit}, merge groups, or lower ${mention('minGroup')}.`;
  return [warning('small-group', text)];
}
