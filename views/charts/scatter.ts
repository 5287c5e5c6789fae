import type { Data } from 'plotly.js';
import type { ReportTable } from '../../engine/report/report.js';
import { only, valueOf, where } from '../rows.js';
import { FLOOR_LEGEND, frame, rule, strip, valueAxis } from './axes.js';
import { type Canvas, type Chart, chart, type ChartOptions } from './chart.js';
import { described, estimatesOf, legendOf, seriesOf, targetOf, whiskers } from './series.js';

export interface ScatterOptions extends ChartOptions {
  x: string;
  y: string;
  series?: string;
  /** Joins each series' points in the order of their rows, as on a frontier. */
  joined?: boolean;
  /** The y axis's title, where the column's own does not fit. */
  axis?: string;
}

/** Points with their intervals both ways. On an axis of gaps, the lowest noise floor is shaded. */
export function scatter(table: ReportTable, options: ScatterOptions): Chart {
  const { x, y } = options;
  const placed = where(table, (row) => Number.isFinite(valueOf(row[x])));
  const series = seriesOf(placed, y, options.series);
  const axes = (['x', 'y'] as const).map((axis) => {
    // Sets of one fixed size have no noise at all, which says nothing of the other points.
    const floors = estimatesOf(table, placed.rows, options[axis])
      .floors.map(Number)
      .filter((floor) => floor > 0);
    const floor = floors.length > 0 ? floors.reduce((a, b) => Math.min(a, b)) : undefined;
    const column = { ...table.columns[options[axis]], ...(axis === 'y' && options.axis && { title: options.axis }) };
    const layout = valueAxis(column, floor === undefined ? {} : { rangemode: 'tozero' });
    return { axis, floor, target: targetOf(column), layout };
  });
  const figure = (canvas: Canvas) => ({
    data: series.map((points): Data => {
      const [xs, ys] = [x, y].map((column) => estimatesOf(table, points.rows, column));
      const color = points.look[canvas.scheme];
      const crowded = placed.rows.length > 60;
      return {
        ...described(table, points, options.series ?? table.keys[0], x),
        type: 'scatter',
        mode: options.joined ? 'lines+markers' : 'markers',
        x: xs.values,
        y: ys.values,
        error_x: whiskers(xs, `${color}99`),
        error_y: whiskers(ys, `${color}99`),
        line: { color, width: 2 },
        marker: { color, symbol: points.look.symbol, size: crowded ? 5 : 11, opacity: crowded ? 0.6 : 1 },
        cliponaxis: false,
      };
    }),
    layout: frame(canvas, {
      xaxis: axes[0].layout,
      yaxis: axes[1].layout,
      shapes: axes.flatMap(({ axis, floor, target }) => [
        ...(floor === undefined ? [] : [strip(axis, 0, floor)]),
        ...(target ? [rule(axis, target.at, canvas)] : []),
      ]),
    }),
  });
  const legend = [
    ...legendOf(series),
    ...axes.flatMap(({ target }) => target?.legend ?? []),
    ...(axes.some(({ floor }) => floor !== undefined) ? [FLOOR_LEGEND] : []),
  ];
  return chart(options, { table: only(table, x, y), height: 300, legend, figure });
}
