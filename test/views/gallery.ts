// Every kind of section on made-up tables, drawn into a shadow root. The tests bundle this for Chromium.
import {
  column,
  coverageColumn,
  groupColumn,
  methodColumn,
  sizeColumn,
  sizeGapColumn,
} from '../../engine/report/columns.js';
import { drawSections, erase } from '../../views/draw.js';
import * as v from '../../views/index.js';

const about = (value, half, floor?) => ({ value, low: value - half, high: value + half, ...(floor && { floor }) });
const METHODS = ['marginal', 'equal-size'];

function sections(names: string[], shift: number) {
  const groups = {
    title: 'Groups',
    keys: ['method', 'group'],
    columns: { method: methodColumn, group: groupColumn, size: sizeColumn, coverage: coverageColumn(0.1) },
    rows: METHODS.flatMap((method, m) =>
      names.map((group, g) => ({
        method,
        group,
        size: about(2 + shift + ((g * 7) % names.length) / (names.length + 9 * m), 0.1),
        coverage: about(0.9 + 0.03 * Math.sin(g + m), 0.01),
      })),
    ),
  };
  const steps = {
    title: 'Steps',
    keys: ['k'],
    columns: { k: column('K', 'count', 'Steps.'), sizeGap: sizeGapColumn, size: sizeColumn, part: sizeColumn },
    rows: [1, 2, 3].map((k) => ({ k, sizeGap: about(0.3 * k, 0.1, 0.15), size: about(4 - k / 3, 0.1), part: 2.5 - k })),
  };
  const nothing = { ...steps, rows: [2e-16, -1e-16, 3e-4].map((part, k) => ({ k, part })) };
  const twins = {
    title: 'Twins',
    keys: ['method'],
    columns: { method: methodColumn, size: sizeColumn },
    rows: Object.entries({ marginal: 2, mondrian: 3, guarded: 2 }).map(([method, size]) => ({ method, size })),
  };
  const marginal = v.where(groups, { method: 'marginal' });
  return [
    v.selector('K', ['1', '2', '3'], (k) => [
      v.note(`K is ${k}`),
      v.sideBySide(
        v.dots(groups, { title: 'Dots', by: 'group', value: 'coverage', series: 'method' }),
        v.lines(steps, {
          title: 'Lines',
          x: 'k',
          y: 'sizeGap',
          picks: 'K',
          ringed: { label: 'chosen', test: (row) => row.k === Number(k) },
        }),
      ),
    ]),
    v.table(groups),
    v.sideBySide(
      v.dots(steps, { title: 'Gaps', by: 'k', value: 'sizeGap' }),
      v.scatter(steps, { title: 'Scatter', x: 'sizeGap', y: 'size', joined: true }),
      v.bars(marginal, { title: 'Bars', by: 'group', value: 'size' }),
      v.waterfall(steps, { title: 'Waterfall', by: 'k', value: 'part', total: 'Sum' }),
      v.heatmap(groups, { title: 'Heatmap', x: 'method', y: 'group', value: 'size' }),
      v.lines(groups, { title: 'Named lines', x: 'group', y: 'coverage', series: 'method' }),
    ),
    v.table(twins, ({ method }) => method === 'guarded' && 'best'),
    v.sideBySide(
      v.waterfall(nothing, { title: 'Nothing in parts', by: 'k', value: 'part', total: 'Sum' }),
      v.bars(nothing, { title: 'Nothing in bars', by: 'k', value: 'part' }),
    ),
  ];
}

const root = document.body.appendChild(document.createElement('main')).attachShadow({ mode: 'open' });
const saved: unknown[] = [];
const host = { save: (name, bytes) => saved.push({ name, text: new TextDecoder().decode(bytes) }) };
Object.assign(window, {
  saved,
  draw: (names: string[], shift = 0) => drawSections(root, sections(names, shift), host),
  erase: () => erase(root),
});
