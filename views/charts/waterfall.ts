import type { Data } from 'plotly.js';
import { formatNumber } from '../../engine/report/format.js';
import type { ReportTable } from '../../engine/report/report.js';
import { looksOf } from '../palette.js';
import { nameOf, only, valueOf } from '../rows.js';
import { denoised, frame, MARGIN, namesDown, scaleOf, valueAxis, visibleSpan } from './axes.js';
import { type Canvas, type Chart, chart, type ChartOptions } from './chart.js';

export interface WaterfallOptions extends ChartOptions {
  by: string;
  /** Signed parts, one a row. */
  value: string;
  /** What to call their sum, which is drawn last. */
  total: string;
}

export function waterfall(table: ReportTable, options: WaterfallOptions): Chart {
  const column = table.columns[options.value];
  const parts = table.rows.map((row) => denoised(valueOf(row[options.value])));
  const reached = parts.map((_, i) => parts.slice(0, i + 1).reduce((a, b) => a + b));
  const names = [...table.rows.map((row) => nameOf(row[options.by])), options.total];
  const [adds, takes] = looksOf(['adds', 'takes away']);
  const low = Math.min(0, ...reached) * scaleOf(column);
  const high = Math.max(Math.max(0, ...reached) * scaleOf(column), low + visibleSpan(column));
  // Room for the figure that is written beside each bar.
  const room = (width: number) => (width < 500 ? 0.4 : 0.2) * (high - low) || 1;
  const figure = (canvas: Canvas) => ({
    data: [
      {
        type: 'waterfall',
        orientation: 'h',
        measure: [...parts.map(() => 'relative'), 'total'],
        x: [...parts.map((part) => part * scaleOf(column)), 0],
        y: names.map((_, i) => i),
        text: [...parts, reached[reached.length - 1]].map((part) => formatNumber(part, column.unit)),
        textposition: 'outside',
        cliponaxis: false,
        hoverinfo: 'skip',
        showlegend: false,
        width: 0.6,
        increasing: { marker: { color: adds[canvas.scheme] } },
        decreasing: { marker: { color: takes[canvas.scheme] } },
        totals: { marker: { color: '#8c8c8c' } },
        connector: { line: { color: '#8c8c8c', width: 1 } },
      } as Data,
    ],
    layout: frame(canvas, {
      ...namesDown(names, canvas),
      xaxis: valueAxis(column, {
        range: [parts.some((part) => part < 0) ? low - room(canvas.width) : 0, high + room(canvas.width)],
      }),
    }),
  });
  const height = MARGIN.t + MARGIN.b + 36 * names.length;
  return chart(options, { table: only(table, options.by, options.value), height, legend: [], figure });
}
