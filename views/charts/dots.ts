import type { ReportTable } from '../../engine/report/report.js';
import type { Chart } from './chart.js';
import { ranked, type RankedOptions } from './ranked.js';
import { whiskers } from './series.js';

/** Dots with their intervals, a line at the target, and each gap's noise floor shaded behind it. */
export const dots = (table: ReportTable, options: RankedOptions): Chart =>
  ranked(table, options, 'point', ({ figures, y, look }, { scheme }) => ({
    type: 'scatter',
    mode: 'markers',
    x: figures.values,
    y,
    error_x: whiskers(figures, look[scheme]),
    marker: { color: look[scheme], symbol: look.symbol, size: 9 },
    cliponaxis: false,
  }));
