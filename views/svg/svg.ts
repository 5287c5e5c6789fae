// A chart as an SVG file, from the figure that Plotly is given on a page. It needs no browser and no DOM.
import { scaleLinear, scaleLog } from 'd3-scale';
import type { LayoutAxis } from 'plotly.js';
import { escaped, FLOOR_SHADE, shortened, widthOf } from '../charts/axes.js';
import { type Chart, type LegendEntry, PAPER } from '../charts/chart.js';
import { type Heatmap, type Mark, marksOf, type Point, pointsOf, shadeOf } from './marks.js';
import { markup, tag, text, upright } from './markup.js';

const WIDTH = 760;
const EDGE = 14;
const LINE = 17;
const MUTED = '#59636e';

type Axis = Partial<LayoutAxis>;

/** From an axis's units to the pixels `span`, and its ticks. `based` marks are bars, which start at the axis's end. */
function scaleFor(axis: Axis, values: number[], span: Point, based: boolean) {
  const log = axis.type === 'log';
  const shown = [...values, ...(axis.rangemode === 'tozero' ? [0] : []), Number(axis.autorangeoptions?.include)];
  const known = shown.map((value) => (log ? Math.log(value) : value)).filter(Number.isFinite);
  const [low, high] = [Math.min, Math.max].map((pick) => (known.length > 0 ? known.reduce((a, b) => pick(a, b)) : 0));
  const room = 0.05 * (high - low) || 1;
  const padded = [low === 0 && !log && (based || axis.rangemode === 'tozero') ? 0 : low - room, high + room];
  const domain = (axis.range as number[] | undefined) ?? (log ? padded.map(Math.exp) : padded);
  const scale = (log ? scaleLog() : scaleLinear()).domain(domain).range(span).clamp(true);
  const most = Math.min(axis.nticks ?? 5, Math.abs(span[1] - span[0]) / 40);
  const all = log ? scale.ticks(10) : scale.ticks(most);
  const sparse = [/^[125]e/, /^1e/].map((lead) => all.filter((value) => lead.test(value.toExponential())));
  const ticks =
    (axis.tickvals as number[] | undefined) ?? [all, ...sparse].find(({ length }) => !log || length <= 8) ?? [];
  const label = (value: number, i: number) =>
    axis.ticktext?.[i] ??
    value.toLocaleString('en', { maximumSignificantDigits: 6 }).replace('-', '−') + (axis.ticksuffix ?? '');
  return {
    at: (value: number) => scale(Math.min(Math.max(value, Math.min(...domain)), Math.max(...domain))),
    ticks: ticks.map((value, i) => ({ value, label: label(value, i) })),
    rules: (line: (value: number) => Point[]): Mark[] => [
      {
        kind: 'lines',
        paths: axis.showgrid === false ? [] : ticks.map(line),
        stroke: { color: axis.gridcolor as string },
      },
      {
        kind: 'lines',
        paths: axis.zeroline !== false && domain[0] <= 0 && domain[1] >= 0 ? [line(0)] : [],
        stroke: { color: axis.zerolinecolor as string },
      },
    ],
  };
}

function colourBar(heatmap: Heatmap, x: number, [bottom, top]: Point): string[] {
  const { zmin = 0, zmax = 1, colorbar } = heatmap;
  const { at, ticks } = scaleFor({ range: [zmin, zmax], ...colorbar }, [], [bottom, top], false);
  const [steps, height] = [24, (bottom - top) / 24];
  return [
    ...Array.from({ length: steps }, (_, i) =>
      tag('rect', {
        x,
        y: top + i * height,
        width: 10,
        height: height + 0.4,
        fill: shadeOf(heatmap, 1 - i / (steps - 1)),
      }),
    ),
    ...ticks.map(({ value, label }) => text(label, [x + 14, at(value)])),
  ];
}

/** The plot, with its axes, in a box whose top is at `y`. */
function plot(chart: Chart, width: number, y: number): string[] {
  const figure = chart.figure({ ...PAPER, width });
  const { margin: { l = 0, r = 0, t = 0, b = 0 } = {}, xaxis = {}, yaxis = {} } = figure.layout;
  const [left, right, top, bottom] = [EDGE + l, EDGE + width - r, y + t, y + chart.height - b];
  const marks = marksOf(figure);
  const points = marks.flatMap(pointsOf);
  const based = figure.data.some(({ type }) => type === 'bar');
  const across = scaleFor(
    xaxis,
    points.map(([x]) => x),
    [left, right],
    based,
  );
  const up = scaleFor(
    yaxis,
    points.map(([, y]) => y),
    [bottom, top],
    false,
  );
  const rules = [
    ...across.rules((x) => [-Infinity, Infinity].map((y) => [x, y])),
    ...up.rules((y) => [-Infinity, Infinity].map((x) => [x, y])),
  ];
  const [edge, outward] = xaxis.side === 'top' ? [top, -1] : [bottom, 1];
  const titleOf = ({ title }: Axis) => title?.text ?? '';
  const heatmap = figure.data.find(({ type }) => type === 'heatmap') as Heatmap | undefined;
  return [
    ...[...rules, ...marks]
      .filter((mark) => pointsOf(mark).length > 0)
      .map((mark) => markup(mark, ([x, y]) => [across.at(x), up.at(y)])),
    ...across.ticks.map(({ value, label }) =>
      xaxis.tickangle
        ? upright(label, [across.at(value), edge + 5], 'end')
        : text(label, [across.at(value), edge + 13 * outward], 'middle'),
    ),
    ...up.ticks.map(({ value, label }) => text(label, [left - 8, up.at(value)], 'end')),
    titleOf(xaxis) && text(titleOf(xaxis), [(left + right) / 2, edge + 34 * outward], 'middle'),
    titleOf(yaxis) && upright(titleOf(yaxis), [EDGE + 5, (top + bottom) / 2], 'middle'),
    ...(heatmap ? colourBar(heatmap, right + 12, [bottom, top]) : []),
  ];
}

function swatch({ mark, look }: LegendEntry, [x, y]: Point): Mark {
  const color = look?.light ?? PAPER.text;
  const ends: [Point, Point] = [
    [x, mark === 'target' ? y : y - 5],
    [x + 16, mark === 'target' ? y : y + 5],
  ];
  if (mark === 'target') return { kind: 'lines', paths: [ends], stroke: { color, dash: 'dash' } };
  if (mark === 'floor' || mark === 'block') return { kind: 'boxes', corners: [ends], fill: look?.light ?? FLOOR_SHADE };
  return {
    kind: 'points',
    points: [[x + 8, y]],
    marker: { color, symbol: look?.symbol ?? 'circle-open', size: look ? 9 : 12 },
  };
}

/** Items side by side, on as many lines as they need. */
function flowed<Item>(items: Item[], widthOfItem: (item: Item) => number, room: number) {
  const lines: { item: Item; x: number }[][] = [];
  let x = Infinity;
  for (const item of items) {
    if (x + widthOfItem(item) > room) [lines[lines.length], x] = [[], 0];
    lines[lines.length - 1].push({ item, x });
    x += widthOfItem(item);
  }
  return lines;
}

/** `subject` says what the chart is of, under its title. */
export function chartToSvg(chart: Chart, subject: string): string {
  const width = Math.max(WIDTH, chart.leastWidth ?? 0);
  const head: string[] = [];
  let y = EDGE + 8;
  const write = (words: string, size: number, look: Record<string, string | number>) => {
    // `widthOf` allows for the widest of fonts, and prose has many narrow letters.
    const measure = (word: string) => (widthOf(`${word} `) * size) / 13.5;
    for (const line of flowed(words.match(/\S{1,60}/gu) ?? [], measure, width)) {
      head.push(text(escaped(line.map(({ item }) => item).join(' ')), [EDGE, y], 'start', look));
      y += size + 5;
    }
  };
  write(chart.title, 16, { 'font-size': 15, 'font-weight': 'bold' });
  for (const words of [subject, chart.note ?? '']) write(words, 12, { fill: MUTED });
  const entries = chart.legend.map((entry) => ({ ...entry, name: shortened(entry.name, width / 2) }));
  y += entries.length > 0 ? 6 : 0;
  for (const line of flowed(entries, ({ name }) => 0.9 * widthOf(name) + 36, width)) {
    for (const { item, x } of line)
      head.push(markup(swatch(item, [EDGE + x, y])), text(escaped(item.name), [EDGE + x + 21, y]));
    y += LINE;
  }
  const size = { width: width + 2 * EDGE, height: Math.ceil(y + chart.height + EDGE / 2) };
  const parts = [
    tag('title', {}, escaped(`${chart.title}. ${subject}`)),
    tag('rect', { ...size, fill: PAPER.background }),
    ...head,
    ...plot(chart, width, y),
  ];
  const look = { 'font-family': PAPER.font, 'font-size': 12, fill: PAPER.text };
  const frame = {
    xmlns: 'http://www.w3.org/2000/svg',
    ...size,
    viewBox: `0 0 ${size.width} ${size.height}`,
    role: 'img',
  };
  return `${tag('svg', { ...frame, ...look }, parts.join(''))}\n`;
}
