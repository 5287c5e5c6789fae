import type { Data } from 'plotly.js';
import type { ReportTable, Row } from '../../engine/report/report.js';
import { distinct, nameOf, only, valueOf } from '../rows.js';
import { FLOOR_LEGEND, FLOOR_SHADE, frame, MARGIN, namesAcross, rule, scaleOf, valueAxis } from './axes.js';
import { type Canvas, type Chart, chart, type ChartOptions } from './chart.js';
import { described, estimatesOf, hasFloor, legendOf, placesOf, seriesOf, type Target, targetOf } from './series.js';

export interface LineOptions extends ChartOptions {
  /** Numbers go on a linear axis; names, such as dates, in the order of their rows. */
  x: string;
  /** The column to draw, or several in one unit. */
  y: string | string[];
  series?: string;
  target?: Target | null;
  /** The y axis's title, where the column's own does not fit. */
  axis?: string;
  /** Rows to ring, such as the chosen one or those that raised an alarm, and what the legend calls them. */
  ringed?: { label: string; test: (row: Row) => boolean };
}

const MOST_SERIES = 13;
const MOST_MARKERS = 40;
const FLOOR_EDGE = { color: '#808080', width: 1, dash: 'dot' } as const;
const SILENT = { type: 'scatter', hoverinfo: 'skip', showlegend: false } as const;

/** Lines with their intervals as bands, a line at the target, and a gap's noise floor shaded beneath. */
export function lines(table: ReportTable, options: LineOptions): Chart {
  const { x, ringed } = options;
  const ys = [options.y].flat();
  const column = { ...table.columns[ys[0]], ...(options.axis && { title: options.axis }) };
  const all = seriesOf(table, ys, options.series);
  const series = all.slice(0, MOST_SERIES);
  const names = distinct(table, x);
  const place = table.rows.every((row) => typeof row[x] === 'number') ? undefined : placesOf(names);
  const at = (row: Row) => place?.get(nameOf(row[x])) ?? valueOf(row[x]) * scaleOf(table.columns[x]);
  const target = targetOf(column, options.target);
  const floored = ys.some((y) => hasFloor(table, y));

  const figure = (canvas: Canvas) => {
    const layers = series.map((line) => {
      const rows = line.rows.toSorted((a, b) => at(a) - at(b));
      const { values, lows, highs, floors } = estimatesOf(table, rows, line.column);
      const [xs, color] = [rows.map(at), line.look[canvas.scheme]];

      const band = { x: [...xs, ...xs.toReversed()], y: [...highs, ...lows.toReversed()] };
      const under: Data[] = [{ ...SILENT, mode: 'none', ...band, fill: 'toself', fillcolor: `${color}2e` }];
      if (floored)
        under.unshift({
          ...SILENT,
          mode: 'lines',
          line: FLOOR_EDGE,
          x: xs,
          y: floors,
          fill: 'tozeroy',
          fillcolor: FLOOR_SHADE,
        });
      const over: Data[] = [
        {
          ...described(table, { ...line, rows }, x),
          type: 'scatter',
          mode: rows.length > MOST_MARKERS ? 'lines' : 'lines+markers',
          x: xs,
          y: values,
          line: { color, width: 2 },
          marker: { color, symbol: line.look.symbol, size: 7 },
          cliponaxis: false,
        },
      ];
      if (ringed) {
        const marker = { symbol: 'circle-open', size: 16, color: canvas.text, line: { width: 1.5 } };
        const y = values.map((value, i) => (ringed.test(rows[i]) ? value : null));
        over.push({ ...SILENT, mode: 'markers', x: xs, y, marker, cliponaxis: false });
      }
      return { under, over };
    });
    const wholeSteps = table.columns[x].unit !== 'rate' && names.length <= 12 && names.every((n) => /^\d+$/.test(n));
    return {
      data: [...layers.flatMap(({ under }) => under), ...layers.flatMap(({ over }) => over)],
      layout: frame(canvas, {
        xaxis: place
          ? namesAcross(names, table.columns[x].title, canvas.width - MARGIN.l - MARGIN.r)
          : valueAxis(table.columns[x], { zeroline: false, ...(wholeSteps && { tickvals: names.map(Number) }) }),
        yaxis: valueAxis(column),
        shapes: target ? [rule('y', target.at, canvas)] : [],
      }),
    };
  };
  const legend = [
    ...legendOf(series, series.every(({ rows }) => rows.length > MOST_MARKERS) ? 'block' : 'point'),
    ...(ringed ? [{ name: ringed.label, mark: 'ring' as const }] : []),
    ...(target ? [target.legend] : []),
    ...(floored ? [FLOOR_LEGEND] : []),
  ];
  const caveat = all.length > MOST_SERIES ? `The first ${MOST_SERIES} lines are drawn; the table has them all.` : '';
  return chart(options, { table: only(table, x, ...ys), height: 260, legend, figure }, caveat);
}
