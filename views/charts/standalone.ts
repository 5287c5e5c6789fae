import { escaped } from './axes.js';
import { type Chart, PAPER, type PlotlyFigure } from './chart.js';

const WIDTH = 900;
const TITLE = 48;

/** A chart for a file of its own: on white, with its title, note and legend inside the picture. */
export function standalone(chart: Chart): PlotlyFigure {
  const width = Math.max(WIDTH, chart.leastWidth ?? 0);
  const { data, layout } = chart.figure({ ...PAPER, width });
  const keys = chart.legend.filter(({ look }) => !look);
  const words = { floor: 'Shaded', target: 'Dashed', ring: 'Ringed', point: '', block: '' };
  const about = [chart.note, ...keys.map(({ mark, name }) => `${words[mark]}: ${name}.`)].join(' ');
  const lines = about.match(/\S.{0,130}(?=\s|$)|\S+/g) ?? [];
  const subtitle = { text: lines.map(escaped).join('<br>'), font: { size: 12 } };
  const head = TITLE + 16 * lines.length;
  return {
    data,
    layout: {
      ...layout,
      width,
      height: Math.max(chart.height, 20 * chart.legend.length + 60) + head,
      title: { text: escaped(chart.title), x: 0.02, y: 1, yanchor: 'top', pad: { t: 14 }, subtitle },
      margin: { ...layout.margin, t: head + (layout.margin?.t ?? 0) },
      paper_bgcolor: PAPER.background,
      showlegend: chart.legend.length > keys.length,
    },
  };
}
