// From a table's rows to the points of each series.
import type { ErrorBar } from 'plotly.js';
import { count } from '../../engine/core/words.js';
import { formatCell, formatNumber } from '../../engine/report/format.js';
import { type Column, estimateOf, type ReportTable, type Row } from '../../engine/report/report.js';
import { type SeriesLook, looksOf } from '../palette.js';
import { distinct, keysOf, nameOf, valueOf } from '../rows.js';
import { denoised, escaped, scaleOf, shortened } from './axes.js';
import type { Clicked, LegendEntry } from './chart.js';

export interface ChartSeries {
  name: string;
  look: SeriesLook;
  /** The column that it draws. */
  column: string;
  /** Only those with a finite figure; the chart's table has the rest. */
  rows: Row[];
}

/** One series for each of several columns, or for each name in the column `by`, or else just one. */
export function seriesOf(table: ReportTable, columns: string | string[], by?: string): ChartSeries[] {
  const drawn = [columns].flat();
  const split = new Map<string, Row[]>();
  for (const row of table.rows) {
    const name = by === undefined ? '' : nameOf(row[by]);
    if (!split.has(name)) split.set(name, []);
    split.get(name)?.push(row);
  }
  const all = drawn.flatMap((column) =>
    [...split].map(([name, rows]) => ({
      name: [name, (drawn.length > 1 || !by) && table.columns[column].title].filter(Boolean).join(', '),
      column,
      rows: rows.filter((row) => Number.isFinite(valueOf(row[column]))),
    })),
  );
  const looks = looksOf(all.map(({ name }) => name));
  return all.map((series, i) => ({ ...series, look: looks[i] }));
}

export const legendOf = (series: ChartSeries[], mark: 'point' | 'block' = 'point'): LegendEntry[] =>
  series.length > 1 ? series.map(({ name, look }) => ({ name, mark, look })) : [];

/** A column's figures on the axis's scale. An end that is missing or infinite is drawn at the figure itself. */
export function estimatesOf(table: ReportTable, rows: Row[], column: string) {
  const scale = scaleOf(table.columns[column]);
  const values = rows.map((row) => scale * denoised(valueOf(row[column])));
  const part = (name: 'low' | 'high' | 'floor') =>
    rows
      .map((row) => scale * denoised(estimateOf(row[column])?.[name] ?? NaN))
      .map((n) => (Number.isFinite(n) ? n : null));
  const end = (name: 'low' | 'high') => part(name).map((n, i) => n ?? values[i]);
  return { values, lows: end('low'), highs: end('high'), floors: part('floor') };
}

export function whiskers({ values, lows, highs }: ReturnType<typeof estimatesOf>, color: string): ErrorBar {
  const array = highs.map((high, i) => high - values[i]);
  const arrayminus = lows.map((low, i) => values[i] - low);
  return { type: 'data', symmetric: false, array, arrayminus, color, thickness: 1.5, width: 0 };
}

export const hasFloor = (table: ReportTable, column: string): boolean =>
  table.rows.some((row) => estimateOf(row[column])?.floor !== undefined);

/** A row's keys and these figures, each with its interval and floor. */
export function hoverText(table: ReportTable, row: Row, ...figures: string[]): string {
  const line = (name: string) => `${table.columns[name].title}: ${formatCell(row[name], table.columns[name])}`;
  return [...new Set([...table.keys, ...figures])].map((name) => escaped(shortened(line(name), 400))).join('<br>');
}

export const clickedOn = (table: ReportTable, row: Row, picked: string): Clicked => ({
  name: nameOf(row[picked]),
  keys: keysOf(table, row),
});

/** A series' name and hover text, and what a click on each point picks. */
export function described(table: ReportTable, { name, rows, column }: ChartSeries, picked: string, ...more: string[]) {
  return {
    name: escaped(name),
    hoverinfo: 'text' as const,
    hovertext: rows.map((row) => hoverText(table, row, ...more, column)),
    customdata: rows.map((row) => clickedOn(table, row, picked)) as never[],
  };
}

export interface Target {
  value: number;
  label: string;
}

export const ownTarget = ({ better, unit }: Column): Target | null =>
  typeof better === 'object' ? { value: better.near, label: `target ${formatNumber(better.near, unit)}` } : null;

/** The line that figures are read against: the one asked for, else the column's own target. `null` asks for none. */
export function targetOf(column: Column, target = ownTarget(column)): { at: number; legend: LegendEntry } | undefined {
  return target ? { at: target.value * scaleOf(column), legend: { name: target.label, mark: 'target' } } : undefined;
}

/** The names in the column `by`. Past `most`, those with the lowest and highest figures, and a line that says so. */
export function categoriesOf(table: ReportTable, by: string, column: string, most: number) {
  const all = distinct(table, by);
  if (all.length <= most) return { names: all, place: placesOf(all) };
  const ranked = table.rows
    .filter((row) => Number.isFinite(valueOf(row[column])))
    .sort((a, b) => valueOf(a[column]) - valueOf(b[column]))
    .map((row) => nameOf(row[by]));
  const kept = new Set<string>();
  for (let i = 0; i < ranked.length && kept.size < most; i++)
    kept.add(ranked[i % 2 ? ranked.length - (i + 1) / 2 : i / 2]);
  const names = [...new Set(ranked)].filter((name) => kept.has(name));
  const caveat = `The ${count(names.length)} lowest and highest of ${count(all.length)} are drawn; the table has them all.`;
  return { names, place: placesOf(names), caveat };
}

export const placesOf = (names: string[]) => new Map(names.map((name, i) => [name, i]));
