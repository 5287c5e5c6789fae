// A figure's traces and shapes as a few kinds of mark, in the units of its axes.
import type { PlotlyFigure } from '../charts/chart.js';
import { blend } from '../palette.js';

export type Point = [x: number, y: number];
export interface Stroke {
  color?: string;
  width?: number;
  dash?: string;
}
export interface Marker {
  color?: string;
  symbol?: string;
  size?: number;
  opacity?: number;
}

/** An infinite coordinate is the edge of the plot. */
export type Mark =
  | { kind: 'boxes'; corners: [Point, Point][]; fill?: string; inset?: number }
  | { kind: 'lines'; paths: Point[][]; stroke?: Stroke; fill?: string }
  | { kind: 'points'; points: Point[]; marker: Marker }
  | { kind: 'text'; at: Point; text: string; side?: 'start' | 'end' };

type Numbers = (number | null)[];
interface Whiskers {
  array: number[];
  arrayminus: number[];
  color: string;
  thickness: number;
}

/** As much of Plotly's traces as charts/ uses. A test holds every chart to it. */
interface Traces {
  scatter: {
    x: Numbers;
    y: Numbers;
    mode: string;
    line?: Stroke;
    marker: Marker;
    fill?: 'toself' | 'tozeroy';
    fillcolor?: string;
    error_x?: Whiskers;
    error_y?: Whiskers;
  };
  bar: { x: Numbers; y: number[]; base?: number[]; width: number; marker: Marker; error_x?: Whiskers };
  waterfall: { x: number[]; y: number[]; measure: string[]; text: string[]; width: number } & Record<
    'increasing' | 'decreasing' | 'totals',
    { marker: Marker }
  > & { connector: { line: Stroke } };
  heatmap: Heatmap;
}

export interface Heatmap {
  z: Numbers[];
  text: string[][];
  texttemplate: string;
  colorscale: [number, string][];
  zmin?: number;
  zmax?: number;
  xgap: number;
  colorbar: { ticksuffix: string };
}

/** More shades than this cannot be told apart, and cells of one shade share their markup. */
const SHADES = 48;

/** The runs of points between missing ones. */
function runsOf(x: Numbers, y: Numbers): Point[][] {
  const runs: Point[][] = [[]];
  x.forEach((at, i) => (at === null || y[i] === null ? runs.push([]) : runs[runs.length - 1].push([at, y[i]])));
  return runs.filter(({ length }) => length > 0);
}

function whiskersOf({ x, y }: { x: Numbers; y: Numbers }, axis: 0 | 1, whiskers?: Whiskers): Mark[] {
  if (!whiskers) return [];
  const paths = x.map((_, i) =>
    [-whiskers.arrayminus[i], whiskers.array[i]].map((by): Point => (axis ? [x[i]!, y[i]! + by] : [x[i]! + by, y[i]!])),
  );
  return [{ kind: 'lines', paths, stroke: { color: whiskers.color, width: whiskers.thickness } }];
}

const barAt = (from: number, to: number, y: number, width: number): [Point, Point] => [
  [from, y - width / 2],
  [to, y + width / 2],
];

export function shadeOf({ colorscale }: Heatmap, share: number): string {
  const place = Math.min(1, Math.max(0, Math.round(share * SHADES) / SHADES));
  const next = Math.max(
    1,
    colorscale.findIndex(([stop]) => stop >= place),
  );
  const [[start, from], [end, to]] = colorscale.slice(next - 1);
  return blend(from, to, (place - start) / (end - start));
}

const DRAW: { [Type in keyof Traces]: (trace: Traces[Type]) => (Mark | false)[] } = {
  scatter(trace) {
    const { mode, fill, line, marker } = trace;
    const runs = runsOf(trace.x, trace.y);
    const toZero = (run: Point[]): Point[] => [[run[0][0], 0], ...run, [run[run.length - 1][0], 0]];
    return [
      !!fill && { kind: 'lines', paths: fill === 'tozeroy' ? runs.map(toZero) : runs, fill: trace.fillcolor },
      ...whiskersOf(trace, 0, trace.error_x),
      ...whiskersOf(trace, 1, trace.error_y),
      mode.includes('lines') && { kind: 'lines', paths: runs, stroke: line },
      mode.includes('markers') && { kind: 'points', points: runs.flat(), marker },
    ];
  },
  bar(trace) {
    const { x, y, base = [], width, marker } = trace;
    const corners = x.flatMap((length, i) =>
      length === null ? [] : [barAt(base[i] ?? 0, (base[i] ?? 0) + length, y[i], width)],
    );
    return [{ kind: 'boxes', corners, fill: marker.color }, ...whiskersOf(trace, 0, trace.error_x)];
  },
  waterfall(trace) {
    let reached = 0;
    return trace.x.flatMap((part, i): (Mark | false)[] => {
      const [y, isTotal] = [trace.y[i], trace.measure[i] === 'total'];
      const [from, to] = isTotal ? [0, reached] : [reached, (reached += part)];
      const { marker } = isTotal ? trace.totals : part < 0 ? trace.decreasing : trace.increasing;
      const onward = [y, y + 1].map((at): Point => [to, at]);
      return [
        !isTotal && { kind: 'lines', paths: [onward], stroke: trace.connector.line },
        { kind: 'boxes', corners: [barAt(from, to, y, trace.width)], fill: marker.color },
        { kind: 'text', at: [to, y], text: trace.text[i], side: to < from ? 'end' : 'start' },
      ];
    });
  },
  heatmap(trace) {
    const { z, zmin = 0, zmax = 1 } = trace;
    const byShade = new Map<string, [Point, Point][]>();
    const labels: Mark[] = [];
    z.forEach((line, y) =>
      line.forEach((value, x) => {
        if (value === null) return;
        const shade = shadeOf(trace, (value - zmin) / (zmax - zmin || 1));
        if (!byShade.has(shade)) byShade.set(shade, []);
        byShade.get(shade)!.push(barAt(x - 0.5, x + 0.5, y, 1));
        if (trace.texttemplate) labels.push({ kind: 'text', at: [x, y], text: trace.text[y][x] });
      }),
    );
    const inset = trace.xgap / 2;
    return [...[...byShade].map(([fill, corners]): Mark => ({ kind: 'boxes', corners, fill, inset })), ...labels];
  },
};

/** From the bottom up. */
export function marksOf({ data, layout }: PlotlyFigure): Mark[] {
  const shapes = (layout.shapes ?? []).map((shape): Mark => {
    const [x0, x1] = shape.xref === 'paper' ? [-Infinity, Infinity] : [Number(shape.x0), Number(shape.x1)];
    const [y0, y1] = shape.yref === 'paper' ? [-Infinity, Infinity] : [Number(shape.y0), Number(shape.y1)];
    const ends: [Point, Point] = [
      [x0, y0],
      [x1, y1],
    ];
    return shape.type === 'rect'
      ? { kind: 'boxes', corners: [ends], fill: shape.fillcolor }
      : { kind: 'lines', paths: [ends], stroke: shape.line };
  });
  const isBelow = (_: Mark, i: number) => layout.shapes?.[i].layer === 'below';
  const traces = data.flatMap((trace) => DRAW[trace.type as keyof Traces](trace as never)).filter((mark) => !!mark);
  return [...shapes.filter(isBelow), ...traces, ...shapes.filter((mark, i) => !isBelow(mark, i))];
}

export const pointsOf = (mark: Mark): Point[] =>
  mark.kind === 'text'
    ? [mark.at]
    : mark.kind === 'points'
      ? mark.points
      : (mark.kind === 'boxes' ? mark.corners : mark.paths).flat();
