import type { ReportTable } from '../../engine/report/report.js';
import type { Chart } from './chart.js';
import { ranked, type RankedOptions } from './ranked.js';
import { whiskers } from './series.js';

/** Bars from zero, with their intervals where they have any. */
export const bars = (table: ReportTable, options: RankedOptions): Chart =>
  ranked(table, options, 'block', ({ figures, y, look, thickness }, { scheme, text }) => ({
    type: 'bar',
    orientation: 'h',
    x: figures.values,
    y,
    width: 0.75 * thickness,
    error_x: whiskers(figures, text),
    marker: { color: look[scheme] },
  }));
