// Dots and bars: a line of the chart for each name, with the series side by side within it.
import type { Data } from 'plotly.js';
import type { ReportTable } from '../../engine/report/report.js';
import { nameOf, only } from '../rows.js';
import { FLOOR_LEGEND, FLOOR_SHADE, frame, MARGIN, namesDown, rule, strip, valueAxis, visibleSpan } from './axes.js';
import { type Canvas, type Chart, chart, type ChartOptions } from './chart.js';
import { categoriesOf, described, estimatesOf, hasFloor, legendOf, type ChartSeries, seriesOf } from './series.js';
import { type Target, targetOf, whiskers } from './series.js';

/** Asked for more ticks, Plotly labels every digit of a decade, and 0.8, 0.9 and 1 run together. */
const LOG_AXIS = { type: 'log', tickformat: '~g', nticks: 3 } as const;

interface RankedOptions extends ChartOptions {
  /** The column whose names run down the side. */
  by: string;
  /** The column to draw, or several in one unit. */
  value: string | string[];
  /** The column whose names get a colour each. It may be `by` itself. */
  series?: string;
  target?: Target | null;
  /** The value axis's title, where the column's own does not fit. */
  axis?: string;
  /** A logarithmic axis, for ratios. */
  log?: boolean;
  /** Only a figure above its floor counts, even where an interval reaches below zero. */
  oneSided?: boolean;
}

interface RankedSeries extends ChartSeries {
  figures: ReturnType<typeof estimatesOf>;
  /** Each point's place down the chart, and the thickness that it may take there. */
  y: number[];
  thickness: number;
}

const MOST_LANES = 150;
const MOST_NAMES = 60;
const TALL = 20;
const STRIPE = 'rgba(128,128,128,0.07)';

function ranked(
  table: ReportTable,
  options: RankedOptions,
  mark: 'point' | 'block',
  draw: (lane: RankedSeries, canvas: Canvas) => object,
): Chart {
  const values = [options.value].flat();
  const column = table.columns[values[0]];
  const series = seriesOf(table, values, options.series);
  const abreast = options.series === options.by ? values.length : series.length;
  const most = Math.min(MOST_NAMES, Math.max(4, Math.floor(MOST_LANES / abreast)));
  const { names, place, caveat } = categoriesOf(table, options.by, values[0], most);
  const target = targetOf(column, options.target);
  const floored = values.some((value) => hasFloor(table, value));
  const thickness = 0.72 / abreast;
  const lanes = series.map((whole, i): RankedSeries => {
    const rows = whole.rows.filter((row) => place.has(nameOf(row[options.by])));
    const offset = (Math.floor((i * abreast) / series.length) - (abreast - 1) / 2) * thickness;
    const y = rows.map((row) => (place.get(nameOf(row[options.by])) ?? 0) + offset);
    return { ...whole, rows, y, thickness, figures: estimatesOf(table, rows, whole.column) };
  });
  // One trace for every lane, since Plotly's time goes by the trace.
  const floors = (): Data => {
    const [ends, y] = [lanes.flatMap((lane) => lane.figures.floors), lanes.flatMap((lane) => lane.y)];
    const base = options.log ? 1 : 0;
    // Chance moves a signed figure either way.
    const signed = !options.log && !options.oneSided && lanes.some((lane) => lane.figures.lows.some((low) => low < 0));
    const x = ends.map((end) => (end === null ? null : signed ? 2 * end : end - base));
    const from = { base: ends.map((end) => (signed ? -(end ?? 0) : base)) };
    const look = { marker: { color: FLOOR_SHADE }, hoverinfo: 'skip' as const, showlegend: false };
    return { type: 'bar', orientation: 'h', x, y, width: thickness, ...from, ...look };
  };
  // A chart that is taller than the window is read from its top.
  const tall = names.length > TALL;
  // Stripes show which name each of many points belongs to.
  const stripes = names.flatMap((_, i) =>
    (tall || abreast > 1) && i % 2 === 0 ? [strip('y', i - 0.5, i + 0.5, STRIPE)] : [],
  );
  const fromZero = { autorangeoptions: { include: visibleSpan(column) } };
  const figure = (canvas: Canvas) => ({
    data: [
      ...(floored ? [floors()] : []),
      ...lanes.map((lane) => ({ ...described(table, lane, options.by), ...draw(lane, canvas) })),
    ],
    layout: frame(canvas, {
      ...namesDown(names, canvas, tall),
      xaxis: valueAxis(
        { ...column, title: options.axis ?? column.title },
        { side: tall ? 'top' : 'bottom', ...(options.log && LOG_AXIS), ...(mark === 'block' && fromZero) },
      ),
      barmode: 'overlay',
      shapes: [...stripes, ...(target ? [rule('x', target.at, canvas)] : [])],
    }),
  });
  const legend = [
    ...(abreast > 1 ? legendOf(series, mark) : []),
    ...(target ? [target.legend] : []),
    ...(floored ? [FLOOR_LEGEND] : []),
  ];
  const lineHeight = Math.max(tall ? 18 : 28, 12 * abreast + (tall ? 4 : 14));
  const height = MARGIN.t + MARGIN.b + Math.max(70, names.length * lineHeight);
  return chart(options, { table: only(table, options.by, ...values), height, legend, figure }, caveat);
}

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
