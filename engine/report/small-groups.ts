// A gap leaves out the groups that have too few rows. A limit on it must not pass while one of them lies far outside.
import { asErratic, atLevel, difference, withLuck } from '../stats/from-intervals.js';
import { countOf, estimateOf, own, type Report, type ReportTable, type Row } from './report.js';
import { keyText } from './review.js';

export interface Outlier {
  /** The small group's row of the table `groups`, that of the group farthest from it, and the column of both. */
  small: Row;
  other: Row;
  column: string;
  /** They are surely further apart than the limit. Otherwise they surely differ, and were measured further apart. */
  isSure: boolean;
}

/** The column of `groups` that a gap is taken over: `size` for `sizeGap`, or the one that its row names. */
function measureOf(gap: string, row: Row): string {
  if (gap === 'gap') return keyText(row.measure);
  return gap === 'deferralGap' ? 'deferred' : gap.replace(/Gap$/, '');
}

/** The small group that lies farthest outside the limit `max` on one cell, if that cell is a gap between groups. */
export function smallOutlier(report: Report, table: ReportTable, rowIndex: number, gap: string, max: number) {
  const [groups, gapRow] = [own(report.tables, 'groups'), table.rows[rowIndex]];
  const column = measureOf(gap, gapRow);
  const keys = table.keys.filter((key) => key !== 'measure');
  if (!groups || column === gap || !own(groups.columns, column) || !keys.every((key) => groups.keys.includes(key)))
    return;
  const members = groups.rows.flatMap((row) => {
    const figure = keys.every((key) => row[key] === gapRow[key]) && estimateOf(row[column]);
    return figure ? [{ row, figure, rows: countOf(row) }] : [];
  });
  const isSmall = ({ rows }: { rows: number }) => rows < Number(report.options.minGroup);
  const large = members.filter((member) => !isSmall(member)).sort((a, b) => a.figure.value - b.figure.value);
  const smalls = members.filter(isSmall);
  if (large.length === 0) return;

  const candidates = smalls.flatMap((small) =>
    [large[0], large[large.length - 1]].flatMap((other) => {
      const figure = withLuck(asErratic(small, other));
      const { value, low, high } = atLevel(difference(withLuck(other.figure), figure), 0.05 / (2 * smalls.length));
      const surely = Math.max(low, -high);
      return Math.abs(value) > max && surely > 0 ? [{ small: small.row, other: other.row, surely }] : [];
    }),
  );
  const farthest = candidates.sort((a, b) => b.surely - a.surely).at(0);
  return (
    farthest &&
    ({ small: farthest.small, other: farthest.other, column, isSure: farthest.surely > max } satisfies Outlier)
  );
}
