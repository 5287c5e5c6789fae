// Marks as SVG elements.
import type { Mark, Marker, Point, Stroke } from './marks.js';

type SvgAttributes = Record<string, string | number | undefined>;

const rounded = (value: number) => Math.round(10 * value) / 10;

/** What XML cannot hold, and what would turn the text after it around. */
const UNWRITABLE = /[\p{Cc}\p{Cs}\p{Bidi_Control}\ufffe\uffff]/gu;

/** `content` is markup, so a user's text must have been `escaped`. No attribute holds any. */
export function tag(name: string, attributes: SvgAttributes, content = ''): string {
  const written = Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ` ${key}="${typeof value === 'number' ? Number(value.toFixed(2)) : value}"`);
  return `<${name}${written.join('')}${content ? `>${content.replace(UNWRITABLE, ' ')}</${name}>` : '/>'}`;
}

/** Centred on `y`. */
export const text = (content: string, [x, y]: Point, anchor = 'start', more: SvgAttributes = {}): string =>
  tag(
    'text',
    { x: rounded(x), y: rounded(y + 4), 'text-anchor': anchor === 'start' ? undefined : anchor, ...more },
    content,
  );

/** Reading upwards. */
export const upright = (content: string, [x, y]: Point, anchor: string): string =>
  text(content, [x, y], anchor, { transform: `rotate(-90 ${rounded(x)} ${rounded(y)})` });

/** Word and Illustrator know no colour that holds its own opacity. */
function paint(part: 'fill' | 'stroke', color = 'none'): SvgAttributes {
  const [, channels, alpha] = /^rgba\((.*),(.*)\)$/.exec(color) ?? [];
  if (alpha) return { [part]: `rgb(${channels})`, [`${part}-opacity`]: Number(alpha) };
  if (!/^#\w{8}$/.test(color)) return { [part]: color };
  return { [part]: color.slice(0, 7), [`${part}-opacity`]: parseInt(color.slice(7), 16) / 255 };
}

const stroked = ({ color, width = 1, dash }: Stroke = {}): SvgAttributes =>
  color
    ? { ...paint('stroke', color), 'stroke-width': width, 'stroke-dasharray': dash && (dash === 'dot' ? '2 3' : '6 5') }
    : {};

const pathOf = (points: Point[]) => `M${points.map((point) => point.map(rounded).join(' ')).join(' ')}`;

/** Corners as a radius and an angle, in degrees from the top. */
const polygon = (radii: number[], corners: number, turn = 0) =>
  Array.from({ length: corners }, (_, i) => [radii[i % radii.length], turn + (360 * i) / corners]);
const cross = (turn: number) =>
  [0, 90, 180, 270].flatMap((arm) => [-18, 18, 45].map((by) => [by === 45 ? 0.55 : 1.25, turn + arm + by]));

/** By Plotly's names. Any other is a circle. */
const SYMBOLS: Record<string, number[][]> = {
  square: polygon([1.3], 4, 45),
  diamond: polygon([1.3], 4),
  star: polygon([1.4, 0.6], 10),
  'triangle-up': polygon([1.25], 3),
  'triangle-right': polygon([1.25], 3, 90),
  'triangle-down': polygon([1.25], 3, 180),
  'triangle-left': polygon([1.25], 3, 270),
  cross: cross(0),
  x: cross(45),
};

function symbols(points: Point[], { color, symbol = 'circle', size = 6, opacity }: Marker): string {
  const radius = size / 2;
  const corners = SYMBOLS[symbol.replace('-open', '')]?.map(([reach, angle]) =>
    [Math.sin, (a: number) => -Math.cos(a)].map((part) => radius * reach * part((angle * Math.PI) / 180)),
  );
  const outline = ([x, y]: Point) =>
    corners
      ? `${pathOf(corners.map(([dx, dy]) => [x + dx, y + dy]))}z`
      : `${pathOf([[x - radius, y]])}a${radius} ${radius} 0 1 0 0-.1z`;
  const look = symbol.endsWith('-open') ? { fill: 'none', ...stroked({ color, width: 1.5 }) } : paint('fill', color);
  return tag('path', { d: points.map(outline).join(''), ...look, opacity });
}

/** `place` takes a point of the mark to the picture. */
export function markup(mark: Mark, place = (point: Point) => point): string {
  switch (mark.kind) {
    case 'points':
      return symbols(mark.points.map(place), mark.marker);
    case 'lines': {
      const d = mark.paths.map((path) => pathOf(path.map(place))).join('');
      return tag('path', { d, ...paint('fill', mark.fill), ...stroked(mark.stroke) });
    }
    case 'boxes': {
      // The boxes of a mark are all as high, and a thick line takes less markup than a rectangle.
      const { inset = 0, fill } = mark;
      const placed = mark.corners.map((corners) => corners.map(place));
      if (placed.length === 0) return '';
      const d = placed.map(([[x0, y0], [x1, y1]]) => `${pathOf([[x0 + inset, (y0 + y1) / 2]])}H${rounded(x1 - inset)}`);
      const width = Math.abs(placed[0][1][1] - placed[0][0][1]) - 2 * inset;
      return tag('path', { d: d.join(''), ...stroked({ color: fill, width }) });
    }
    case 'text': {
      const [x, y] = place(mark.at);
      return text(mark.text, [x + (mark.side === 'start' ? 5 : mark.side ? -5 : 0), y], mark.side ?? 'middle');
    }
  }
}
