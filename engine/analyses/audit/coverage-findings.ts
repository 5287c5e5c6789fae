// Equal sizes are no comfort if the sets miss: what the audit says when coverage falls short.
import { type Finding, warning } from '../../core/finding.js';
import { targetOf } from '../../core/words.js';
import type { Measurement } from '../../conformal/measure.js';
import { shortfalls } from '../../stats/shortfall.js';
import { coverageColumn } from '../../report/columns.js';
import { describeGap, formatCell } from '../../report/format.js';
import { groupPhrase } from '../gap-words.js';
import type { Groups } from './verdict.js';

/** Whether the least covered group is short. */
export const hasShortGroup = ({ coverageByGroup, worst }: Measurement, alpha: number): boolean =>
  worst !== null &&
  shortfalls(
    coverageByGroup.map((summary) => ({ summary })),
    1 - alpha,
  )[worst.group] !== null;

/** A sentence about that group, if there is one. */
export function groupShortfall(sets: Measurement, groups: Groups, alpha: number): string | undefined {
  const { coverageGap, worst } = sets;
  if (!coverageGap || !worst || !hasShortGroup(sets, alpha)) return undefined;
  const who = groupPhrase(groups.columns, groups.names[worst.group]);
  const coverage = formatCell(worst.coverage, coverageColumn(alpha));
  return `The sets cover ${who} only ${coverage} of the time, against a target of ${targetOf(alpha)}: a coverage gap of ${describeGap(coverageGap.gap, 'points')}.`;
}

export function shortfallFindings(
  sets: Measurement,
  groups: Groups,
  alpha: number,
  isShortOverall: boolean,
): Finding[] {
  const findings: Finding[] = [];
  if (isShortOverall) {
    const found = `The sets cover ${formatCell(sets.coverage, coverageColumn(alpha))} of test rows, further below ${targetOf(alpha)} than chance explains.`;
    findings.push(
      warning(
        'under-coverage',
        `${found} The guarantees need calibration rows that are like the test rows; check for drift with monitor.`,
      ),
    );
  }
  const shortfall = groupShortfall(sets, groups, alpha);
  if (shortfall) {
    const remedy =
      'Mondrian sets cover every group, at the price of their size gap; a model that is less sure of itself for this group would mend both.';
    findings.push(warning('under-covered-group', `${shortfall} ${remedy}`));
  }
  return findings;
}
