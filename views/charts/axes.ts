// The frame that every chart shares, and the text on it.
import type { Layout, LayoutAxis, Shape } from 'plotly.js';
import type { Column } from '../../engine/report/report.js';
import type { Canvas, LegendEntry } from './chart.js';

export const MARGIN = { l: 62, r: 18, t: 8, b: 46 };
export const FLOOR_SHADE = 'rgba(128,128,128,0.32)';
export const FLOOR_LEGEND: LegendEntry = { name: 'noise floor', mark: 'floor' };
const NAMES_SHARE = 0.42;
const NAMES_GAP = 14;
const TICK_ROOM = 56;
const GRID = 'rgba(128,128,128,0.18)';
const AXIS = 'rgba(128,128,128,0.6)';
/** The margins leave room for the labels, so Plotly need not measure each to see whether to turn or hide it. */
const TICKS = { ticks: '', tickangle: 0, ticklabeloverflow: 'allow', ticklabelstandoff: 4, fixedrange: true } as const;

type PlotlyAxis = Partial<LayoutAxis>;

/** Plotly reads tags and entities in any text that it is given. */
export const escaped = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** About how wide text is at the charts' size. Measuring it would cost Plotly a second layout of every chart. */
export function widthOf(text: string): number {
  let width = 0;
  for (const letter of text)
    width += letter >= '\u2e80' || letter === 'W' ? 12.5 : /[\p{Lu}@%mw]/u.test(letter) ? 9.5 : letter > '~' ? 8 : 7;
  return width;
}

/** Cut in the middle, since long names often differ only at one end. */
export function shortened(text: string, room: number): string {
  if (widthOf(text) <= room) return text;
  const letters = [...text];
  const cut = (kept: number) => `${letters.slice(0, kept).join('')}…${letters.slice(-kept).join('')}`;
  let kept = Math.ceil(room / 14);
  while (kept > 1 && widthOf(cut(kept)) > room) kept--;
  return cut(kept);
}

/** Rates and their differences are drawn in percent. */
export const scaleOf = ({ unit }: Column): number => (unit === 'rate' || unit === 'points' ? 100 : 1);

/** The least that an axis of bars or a scale of colours covers, so that a figure which prints as zero looks like zero. */
export const visibleSpan = ({ unit }: Column): number => (unit === 'labels' ? 0.1 : unit === 'number' ? 0 : 1);

/** What is left of an exact zero after floating-point arithmetic is drawn as zero. */
export const denoised = (value: number): number => (Math.abs(value) < 1e-9 ? 0 : value);

export function valueAxis(column: Column, more: PlotlyAxis = {}): PlotlyAxis {
  const unit = column.unit === 'points' || column.unit === 'labels' ? ` (${column.unit})` : '';
  return {
    type: 'linear',
    title: { text: escaped(column.title + unit), standoff: 8, font: { size: 12 } },
    ticksuffix: column.unit === 'rate' ? '%' : '',
    gridcolor: GRID,
    zerolinecolor: AXIS,
    nticks: 7,
    ...TICKS,
    ...more,
  };
}

/**
 * Names at the places 0, 1, 2… Plotly never sees them as data, so it can neither take one for a date or a number nor
 * merge two that are shortened alike. Where there are more than `most`, only some are written.
 */
export function categoryAxis(names: string[], room: number, most = names.length): PlotlyAxis {
  const step = Math.ceil(names.length / Math.max(1, most));
  const tickvals = names.map((_, i) => i).filter((i) => i % step === 0);
  return {
    type: 'linear',
    tickvals,
    ticktext: tickvals.map((i) => escaped(shortened(names[i], room))),
    range: [-0.5, names.length - 0.5],
    showgrid: false,
    zeroline: false,
    ...TICKS,
  };
}

const widest = (names: string[]) => names.reduce((most, name) => Math.max(most, widthOf(name)), 0);

/** Names down the left side, the first on top. */
export function namesDown(names: string[], canvas: Canvas, axisOnTop = false): Partial<Layout> {
  const room = Math.min(widest(names), NAMES_SHARE * canvas.width);
  return {
    yaxis: { ...categoryAxis(names, room), range: [names.length - 0.5, -0.5] },
    margin: { ...MARGIN, l: room + NAMES_GAP, ...(axisOnTop && { t: MARGIN.b, b: MARGIN.t }) },
  };
}

/** The width of a chart that has `room` left beside the names down its side. */
export const widthBeside = (names: string[], room: number): number =>
  Math.min(room + NAMES_GAP + widest(names), (room + NAMES_GAP) / (1 - NAMES_SHARE));

/** Names along the bottom, as many as fit in `width`. */
export function namesAcross(names: string[], title: string, width: number): PlotlyAxis {
  const room = Math.min(widest(names), 150);
  const axis = categoryAxis(names, room, Math.floor(width / (room + 12)));
  return { ...axis, title: { text: escaped(title), standoff: 8, font: { size: 12 } } };
}

export function frame(canvas: Canvas, layout: Partial<Layout>): Partial<Layout> {
  const font = { family: canvas.font, size: 12, color: canvas.text };
  const { xaxis = {}, margin = MARGIN } = layout;
  const ticks = Math.floor((canvas.width - (margin.l ?? 0) - (margin.r ?? 0)) / TICK_ROOM);
  return {
    font,
    margin: MARGIN,
    paper_bgcolor: 'rgba(0,0,0,0)',
    plot_bgcolor: 'rgba(0,0,0,0)',
    showlegend: false,
    dragmode: false,
    hovermode: 'closest',
    hoverlabel: { bgcolor: canvas.background, bordercolor: AXIS, font, align: 'left' },
    ...layout,
    xaxis: { ...xaxis, nticks: xaxis.nticks && Math.max(2, Math.min(xaxis.nticks, ticks)) },
  };
}

/** A dashed line across the whole chart, where `axis` has this value. */
export function rule(axis: 'x' | 'y', at: number, canvas: Canvas): Partial<Shape> {
  const line = { color: canvas.text, width: 1, dash: 'dash' as const };
  return { type: 'line', line, opacity: 0.7, layer: 'below', ...across(axis, at, at) };
}

/** A shaded strip across the whole chart. */
export function strip(axis: 'x' | 'y', from: number, to: number, fillcolor = FLOOR_SHADE): Partial<Shape> {
  return { type: 'rect', fillcolor, line: { width: 0 }, layer: 'below', ...across(axis, from, to) };
}

function across(axis: 'x' | 'y', from: number, to: number): Partial<Shape> {
  return axis === 'x'
    ? { x0: from, x1: to, yref: 'paper', y0: 0, y1: 1 }
    : { y0: from, y1: to, xref: 'paper', x0: 0, x1: 1 };
}
