import { column } from '../../engine/report/columns.js';
import type { Report, ReportTable, Row } from '../../engine/report/report.js';
import { h } from '../dom/h.js';
import type { ViewHost } from '../dom/host.js';
import {
  bars,
  distinct,
  element,
  type Section,
  heading,
  heatmap,
  nameOf,
  only,
  type Sections,
  selector,
  sideBySide,
  subheading,
  table,
  valueOf,
  type View,
  waterfall,
  where,
} from '../index.js';
import { CLUSTERS, gapNote, sweepCharts } from '../parts/sweep.js';

const PARTS = ['withinClusters', 'betweenClusters', 'betweenGroups'];
const TERMS = ['boundWithin', 'boundBetween', 'boundGroups'];

/** Some cells of one row of the sweep, turned into rows of their own. */
const listed = (title: string, figure: string, rows: Row[]): ReportTable => ({
  title,
  keys: ['part'],
  columns: {
    part: column('Part', 'name', 'A source of the difference.'),
    figure: column(figure, 'labels', 'In labels a set.'),
  },
  rows,
});

function sizesByLabel({ tables: { cells, labels } }: Report, clusters: string): ReportTable {
  const clusterOf = new Map(where(labels, { clusters }).rows.map((row) => [row.label, valueOf(row.cluster)]));
  const rows = where(cells, { clusters }).rows.map((row) => {
    const cluster = clusterOf.get(row.label) ?? 0;
    return { ...row, cluster, label: clusters === '1' ? row.label : `${nameOf(row.label)} · ${cluster || 'rare'}` };
  });
  const columns = { ...cells.columns, cluster: labels.columns.cluster };
  return { ...cells, columns, rows: rows.sort((a, b) => a.cluster - b.cluster) };
}

/** The pair is an option of the analysis, so it can be changed only where the data are at hand. */
function pairPicker({ tables: { cells }, options }: Report): Section | false {
  const [pair, groups] = [options.pair as string[], distinct(cells, 'group')];
  const side = (host: ViewHost, i: number) => {
    const change = ({ target }: Event) => {
      const chosen = (target as HTMLSelectElement).value;
      host.rerun?.({ pair: chosen === pair[1 - i] ? pair.toReversed() : pair.with(i, chosen) });
    };
    const choices = groups.map((value) => h('option', { value, selected: value === pair[i] }, value));
    return h(
      'label',
      { class: 'selector' },
      i ? 'minus' : 'Explain',
      h('select', { 'data-key': `pair ${i}`, change }, ...choices),
    );
  };
  return groups.length > 2 && element((host) => h('div', {}, ...(host.rerun ? [side(host, 0), side(host, 1)] : [])));
}

function atOneK(report: Report, clusters: string): Sections {
  const { sweep } = report.tables;
  const [step] = where(sweep, { clusters }).rows;
  const [first, second] = report.options.pair as string[];
  const titles = PARTS.map((part) => sweep.columns[part].title);
  const parts = PARTS.map((part, i) => ({ part: titles[i], figure: step[part] }));
  const terms = [
    ...TERMS.map((term, i) => ({ part: titles[i], figure: step[term] })),
    { part: 'The bound: their sum', figure: step.bound },
    { part: 'Observed gap', figure: step.pairGap },
  ];
  return [
    sweepCharts(report, clusters),
    subheading(`At K = ${clusters}: ${first} minus ${second}`),
    pairPicker(report),
    sideBySide(
      waterfall(listed('Signed parts', 'Difference in set size', parts), {
        title: `Where the difference comes from, at K = ${clusters}`,
        note: gapNote('The three parts sum exactly to the gap of', step.pairGap),
        by: 'part',
        value: 'figure',
        total: 'Whole difference',
      }),
      bars(listed('Terms of the bound', 'Set size', terms), {
        title: 'The bound beside the observed gap',
        note: 'Each term is the most that its source can add, so their sum is at least the gap.',
        by: 'part',
        value: 'figure',
      }),
    ),
    heatmap(sizesByLabel(report, clusters), {
      title: 'Mean set size by true label and group',
      note: clusters === '1' ? undefined : 'The number after a label is its cluster, and lines rule the clusters off.',
      x: 'group',
      y: 'label',
      value: 'size',
      blocks: 'cluster',
    }),
  ];
}

const view: View = (report) => {
  const { sweep } = report.tables;
  const [suggested] = distinct(where(sweep, { suggested: true }), 'clusters');
  const choices = distinct(sweep, 'clusters').map((k) => ({
    value: k,
    label: `K = ${k}${k === suggested ? ' (suggested)' : ''}`,
  }));
  return [
    heading('Does clustering the labels help?'),
    selector(CLUSTERS, choices, (k) => atOneK(report, k), suggested),
    heading('Every K'),
    table(
      only(sweep, 'sizeGap', 'size', 'coverage', 'coverageGap', ...PARTS, 'bound'),
      (row) => row.suggested === true && 'suggested',
    ),
  ];
};

export default view;
