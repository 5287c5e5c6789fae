import type { Chart } from '../charts/chart.js';
import { escaped } from '../charts/text.js';
import { PAPER } from './canvas.js';

const WIDTH = 900;
const TITLE = 48;

/** A chart as a file that stands alone: on white, with its title, note and legend inside the picture. */
export async function imageOf(chart: Chart, format: 'svg' | 'png'): Promise<Uint8Array> {
  const { default: Plotly } = await import('./plotly.js');
  const { data, layout } = chart.figure({ ...PAPER, width: WIDTH });
  const keys = chart.legend.filter(({ look }) => !look);
  const words = { floor: 'Shaded', target: 'Dashed', ring: 'Ringed', point: '', block: '' };
  const about = [chart.note, ...keys.map(({ mark, name }) => `${words[mark]}: ${name}.`)].join(' ');
  const lines = about.match(/\S.{0,130}(?=\s|$)|\S+/g) ?? [];
  const subtitle = { text: lines.map(escaped).join('<br>'), font: { size: 12 } };
  const head = TITLE + 16 * lines.length;
  const title = { text: escaped(chart.title), x: 0.02, y: 1, yanchor: 'top' as const, pad: { t: 14 }, subtitle };
  const standalone = {
    ...layout,
    title,
    margin: { ...layout.margin, t: head + (layout.margin?.t ?? 0) },
    paper_bgcolor: PAPER.background,
    showlegend: chart.legend.length > keys.length,
  };
  const size = { width: WIDTH, height: Math.max(chart.height, 20 * chart.legend.length + 60) + head };
  const url = await Plotly.toImage({ data, layout: standalone }, { format, ...size, scale: format === 'png' ? 2 : 1 });
  const content = url.slice(url.indexOf(',') + 1);
  return format === 'svg'
    ? new TextEncoder().encode(decodeURIComponent(content))
    : Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
}
