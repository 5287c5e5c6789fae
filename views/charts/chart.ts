import type { Data, Layout } from 'plotly.js';
import type { ReportTable, Row } from '../../engine/report/report.js';
import type { SeriesLook } from '../palette.js';

/** What a chart is drawn on: the room it has, and the theme's colours. */
export interface Canvas {
  width: number;
  scheme: 'light' | 'dark';
  font: string;
  text: string;
  background: string;
}

/** For paper and for saved images, whatever the screen's theme. */
export const PAPER: Omit<Canvas, 'width'> = {
  scheme: 'light',
  font: 'Helvetica, Arial, sans-serif',
  text: '#1f2328',
  background: '#ffffff',
};

/** What a click on a point means: a choice for a selector, and a row of the chart's table. */
export interface Clicked {
  name: string;
  keys: Row;
}

export interface PlotlyFigure {
  data: Data[];
  layout: Partial<Layout>;
}

/** A series, the shaded noise floor, or the dashed line at a target. */
export interface LegendEntry {
  name: string;
  mark: 'point' | 'block' | 'ring' | 'floor' | 'target';
  look?: SeriesLook;
}

/** The analysis that a click on a row opens, where the data are at hand, and the options that it gets. */
export interface Opens {
  analysis: string;
  options: (keys: Row) => Record<string, unknown>;
}

export interface ChartOptions {
  opens?: Opens;
  title: string;
  /** How to read it, in a line. */
  note?: string;
  /** The label of the selector that a click on a point sets. */
  picks?: string;
}

export interface Chart extends ChartOptions {
  kind: 'chart';
  /** The same figures as text. */
  table: ReportTable;
  /** Known before drawing, so that the page does not jump as charts come into view. */
  height: number;
  /** In less room than this it scrolls sideways. */
  leastWidth?: number;
  legend: LegendEntry[];
  figure: (canvas: Canvas) => PlotlyFigure;
}

export function chart(
  { title, note, picks, opens }: ChartOptions,
  parts: Pick<Chart, 'table' | 'height' | 'leastWidth' | 'legend' | 'figure'>,
  caveat?: string,
): Chart {
  return { kind: 'chart', title, picks, opens, note: [note, caveat].filter(Boolean).join(' '), ...parts };
}
