import type { Data, Shape } from 'plotly.js';
import { cellParts } from '../../engine/report/format.js';
import type { Column, ReportTable, Row } from '../../engine/report/report.js';
import { blend } from '../palette.js';
import { nameOf, only, valueOf } from '../rows.js';
import {
  categoryAxis,
  denoised,
  frame,
  MARGIN,
  namesAcross,
  namesDown,
  scaleOf,
  visibleSpan,
  widthBeside,
} from './axes.js';
import { type Canvas, type Chart, chart, type ChartOptions, type Clicked } from './chart.js';
import { categoriesOf, clickedOn, hoverText } from './series.js';

export interface HeatmapOptions extends ChartOptions {
  x: string;
  y: string;
  value: string;
  /** The figure that is neutral, for a scale that runs both ways. */
  centre?: number;
  /** How far from the centre the colours reach at least, so that several heatmaps can share a scale. */
  reach?: number;
  /** A column that sorts the lines into blocks, which are ruled off from each other. Its rows must be in order. */
  blocks?: string;
}

const SCALES = {
  light: { low: '#e08a2e', middle: '#f3f6f9', high: '#4fa3dc' },
  dark: { low: '#a35f12', middle: '#26303a', high: '#1c72b0' },
};
const COLOUR_BAR = 70;
const SLANTED = 84;
const LEAST_COLUMN = 16;

function colourScale(
  figures: (number | null)[],
  column: Column,
  { centre, reach = 0 }: HeatmapOptions,
  canvas: Canvas,
) {
  const { low, middle, high } = SCALES[canvas.scheme];
  const known = figures.filter((figure) => figure !== null);
  const [least, most] = known.length > 0 ? [Math.min(...known), Math.max(...known)] : [0, 0];
  const scale = (zmin: number, zmax: number, ...stops: [number, string][]) => ({ zmin, zmax, colorscale: stops });
  if (centre === undefined) return scale(least, Math.max(most, least + visibleSpan(column)), [0, middle], [1, high]);
  const at = centre * scaleOf(column);
  const down = Math.max(at - least, most - at, reach * scaleOf(column), visibleSpan(column)) || 1;
  // No rate is above 100%, so the scale stops there, at the shade that it has reached.
  const up = column.unit === 'rate' ? Math.min(down, 100 - at) : down;
  return scale(at - down, at + up, [0, low], [down / (down + up), middle], [1, blend(middle, high, up / down)]);
}

export function heatmap(table: ReportTable, options: HeatmapOptions): Chart {
  const { x, y, value, blocks } = options;
  const column = table.columns[value];
  // A sparse table may come to a number only after a larger one.
  const numberOf = (row: Row) => (/^\d+(\D|$)/.test(nameOf(row[x])) ? parseInt(nameOf(row[x])) : NaN);
  const numbered = table.rows.every((row) => numberOf(row) >= 0);
  const inOrder = numbered ? { ...table, rows: table.rows.toSorted((a, b) => numberOf(a) - numberOf(b)) } : table;
  const [across, down] = [categoriesOf(inOrder, x, value, 60), categoriesOf(table, y, value, 60)];
  const grid = <Item>(empty: Item) => down.names.map(() => across.names.map(() => empty));
  const figure = (canvas: Canvas) => {
    const [z, text, hovertext] = [grid<number | null>(null), grid(''), grid('')];
    const customdata = grid<Clicked | null>(null);
    const blockOf = down.names.map(() => '');
    for (const row of table.rows) {
      const [i, j] = [down.place.get(nameOf(row[y])), across.place.get(nameOf(row[x]))];
      if (i === undefined || j === undefined) continue;
      if (blocks && !down.caveat) blockOf[i] = nameOf(row[blocks]);
      if (!Number.isFinite(valueOf(row[value]))) continue;
      z[i][j] = denoised(valueOf(row[value])) * scaleOf(column);
      customdata[i][j] = clickedOn(table, row, y);
      text[i][j] = cellParts(row[value], column).value;
      hovertext[i][j] = hoverText(table, row, ...(blocks ? [blocks] : []), value);
    }
    const { yaxis, margin } = namesDown(down.names, canvas);
    const width = canvas.width - (margin?.l ?? 0) - COLOUR_BAR;
    const level = namesAcross(across.names, table.columns[x].title, width);
    // A number that is left out can be inferred from its neighbours, but a name cannot.
    const slants = !numbered && level.tickvals?.length !== across.names.length;
    const line = { color: canvas.text, width: 2 };
    const divider = (at: number): Partial<Shape> => ({
      type: 'line',
      xref: 'paper',
      x0: 0,
      x1: 1,
      y0: at,
      y1: at,
      line,
    });
    const cells = {
      type: 'heatmap',
      z,
      text,
      hovertext,
      customdata,
      hoverinfo: 'text',
      hoverongaps: false,
      texttemplate: width / across.names.length > 44 ? '%{text}' : '',
      textfont: { size: 11, color: canvas.text },
      ...colourScale(z.flat(), column, options, canvas),
      colorbar: { thickness: 10, outlinewidth: 0, ypad: 0, nticks: 5, ticksuffix: column.unit === 'rate' ? '%' : '' },
      xgap: 2,
      ygap: 2,
    };
    return {
      data: [cells as unknown as Data],
      layout: frame(canvas, {
        xaxis: slants ? { ...categoryAxis(across.names, SLANTED), tickangle: -90 } : level,
        yaxis,
        margin: { ...margin, r: COLOUR_BAR, ...(slants && { b: SLANTED + 12 }) },
        shapes: blockOf.flatMap((block, i) => (i > 0 && block !== blockOf[i - 1] ? [divider(i - 0.5)] : [])),
      }),
    };
  };
  const height = MARGIN.t + MARGIN.b + Math.max(100, down.names.length * (down.names.length > 20 ? 20 : 32));
  const columnsNeed = COLOUR_BAR + LEAST_COLUMN * across.names.length;
  const leastWidth = numbered ? undefined : Math.ceil(widthBeside(down.names, columnsNeed));
  const parts = { table: only(table, x, y, blocks, value), height, leastWidth, legend: [], figure };
  return chart(options, parts, down.caveat ?? across.caveat);
}
