// What the views of the audit and of the sweep over label clusters share.
import { describeGap } from '../../engine/report/format.js';
import { type Cell, estimateOf, type Report, type Row } from '../../engine/report/report.js';
import { lines, type Section, sideBySide } from '../index.js';

/** A decomposition's sum is a disparity too, so its chart says the gap with its interval and floor. */
export function gapNote(lead: string, cell: Cell | undefined): string {
  const gap = estimateOf(cell);
  return gap?.floor === undefined ? '' : `${lead} ${describeGap({ ...gap, floor: gap.floor }, 'labels')}.`;
}

export const CLUSTERS = 'Clusters';

/** With `chosen`, that number of clusters is ringed and a click chooses another; else the suggested one is ringed. */
export function sweepCharts({ tables: { sweep } }: Report, chosen?: string): Section {
  const ringed = chosen
    ? { label: 'shown below', test: ({ clusters }: Row) => clusters === Number(chosen) }
    : { label: 'suggested', test: ({ suggested }: Row) => suggested === true };
  const shared = { x: 'clusters', ringed, picks: chosen && CLUSTERS };
  const note = 'Each cluster of labels gets its own threshold; one cluster is marginal.';
  return sideBySide(
    lines(sweep, { title: 'Size gap by number of label clusters', note, y: 'sizeGap', ...shared }),
    lines(sweep, { title: 'Set size by number of label clusters', y: 'size', ...shared }),
  );
}
