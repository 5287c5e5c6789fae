import type { Report, ReportTable } from '../../engine/report/report.js';
import {
  distinct,
  dots,
  folded,
  has,
  heading,
  heatmap,
  lines,
  note,
  only,
  related,
  rerun,
  scatter,
  type Sections,
  selector,
  sideBySide,
  table,
  valueOf,
  type View,
  waterfall,
  where,
} from '../index.js';
import { ownTarget } from '../charts/series.js';
import { gapNote, sweepCharts } from '../parts/sweep.js';

const ALL = 'all';
const ALPHAS = [0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3];
const REPEATS = 20;
/** Every method's cells share one scale, on which a few points under the target stay pale. */
const DEEPEST_SHADE = 0.2;
const FEW_GROUPS = 12;

const byMethod = { by: 'method', series: 'method' };

/** The two things that decide the advice. A class that is left behind comes first, as it does in the headline. */
function overview(
  { tables: { methods, classCoverage, classes }, recommendation }: Report,
  compared: boolean,
): Sections {
  const sizes = compared
    ? dots(methods, {
        title: 'Size gap by method',
        note: 'A gap is real only if its whole 95% interval is above zero.',
        value: 'sizeGap',
        ...byMethod,
      })
    : dots(methods, { title: 'Set size by method', value: 'size', ...byMethod });
  const worstClass = dots(classCoverage, {
    title: 'The worst class of each method',
    note: 'The coverage of the class that the sets miss most.',
    value: 'worst',
    axis: 'Coverage of the worst class',
    target: ownTarget(classes.columns.coverage),
    ...byMethod,
  });
  const isBehind = where(classes, { method: distinct(methods, 'method')[0], shortfall: 'left behind' }).rows.length > 0;
  return [
    heading('The methods'),
    isBehind ? sideBySide(worstClass, sizes) : sideBySide(sizes, worstClass),
    table(methods, ({ method }) => method === recommendation?.method && 'recommended'),
  ];
}

function tradeOff({ tables: { methods } }: Report, compared: boolean): Sections {
  const coverage = dots(methods, { title: 'Coverage by method', value: 'coverage', ...byMethod });
  const gaps =
    compared &&
    scatter(methods, {
      title: 'Size gap against coverage gap',
      note: 'Further left, set sizes are more equal; lower down, coverage is.',
      x: 'sizeGap',
      y: 'coverageGap',
      series: 'method',
    });
  return [heading(compared ? 'Equal size or equal coverage' : 'Coverage'), sideBySide(gaps, coverage)];
}

/** Every method at once is too much to read, so the first, usually marginal, is set against one other. */
function againstFirst(
  { tables, recommendation }: Report,
  label: string,
  sections: (narrow: (all: ReportTable) => ReportTable, method: string) => Sections,
) {
  const [first, ...others] = distinct(tables.methods, 'method');
  const pairs = others.map((value) => ({ value, label: `${first} and ${value}` }));
  const choices = [
    ...pairs,
    { value: first, label: `${first} alone` },
    ...(others.length > 1 ? [{ value: ALL, label: 'every method' }] : []),
  ];
  const shown = (chosen: string) =>
    sections(
      (all) => where(all, ({ method }) => chosen === ALL || method === first || method === chosen),
      chosen === ALL ? first : chosen,
    );
  return selector(label, choices, shown, recommendation?.method ?? undefined);
}

/** A few groups keep their own order, as bands must. Many are easier to read by the size of their sets. */
function rankedIfMany(groups: ReportTable, method: string): ReportTable {
  const sizeOf = new Map(where(groups, { method }).rows.map((row) => [row.group, valueOf(row.size) || 0]));
  if (sizeOf.size <= FEW_GROUPS) return groups;
  return { ...groups, rows: groups.rows.toSorted((a, b) => Number(sizeOf.get(b.group)) - Number(sizeOf.get(a.group))) };
}

function byGroup(report: Report): Sections {
  const { sizes, levels } = report.tables;
  const first = distinct(report.tables.groups, 'method')[0];
  const groups = rankedIfMany(report.tables.groups, first);
  const grouping = (report.options.group as string[]).join(' and ') || 'group';
  const spread = (method: string) =>
    heatmap(where(sizes, { method }), {
      title: `Share of sets of each size: ${method}`,
      x: 'size',
      y: 'group',
      value: 'share',
    });
  return [
    heading('By group'),
    againstFirst(report, 'Compare', (narrow, method) => [
      sideBySide(
        dots(narrow(groups), { title: `Set size by ${grouping}`, by: 'group', value: 'size', series: 'method' }),
        dots(narrow(groups), { title: `Coverage by ${grouping}`, by: 'group', value: 'coverage', series: 'method' }),
      ),
      sizes.rows.length > 0 &&
        folded('How set sizes are spread', () => [sideBySide(...[...new Set([first, method])].map(spread))]),
    ]),
    table(levels),
  ];
}

function byClass(report: Report): Sections {
  const { classes, classCoverage, cells } = report.tables;
  const first = distinct(classes, 'method')[0];
  const centre = ownTarget(classes.columns.coverage)?.value ?? 0;
  const lowest = cells?.rows.reduce(
    (least, row) => (valueOf(row.coverage) < least ? valueOf(row.coverage) : least),
    centre,
  );
  const grid = (method: string) =>
    heatmap(where(cells, { method }), {
      title: `Coverage by group and class: ${method}`,
      note: 'Orange is under the target. A pair with few rows can be far off by chance: its interval is in the table.',
      x: 'class',
      y: 'group',
      value: 'coverage',
      centre,
      reach: Math.max(DEEPEST_SHADE, centre - lowest),
    });
  return [
    heading('By class'),
    againstFirst(report, 'Compare on classes', (narrow, method) => [
      dots(narrow(classes), { title: 'Coverage by class', by: 'class', value: 'coverage', series: 'method' }),
      cells && sideBySide(...[...new Set([first, method])].map(grid)),
      cells &&
        folded('Every figure by group and class', () => [table(only(narrow(cells), ...Object.keys(cells.columns)))]),
    ]),
    folded('Macro and worst-class coverage', () => [table(classCoverage)]),
  ];
}

function why({ tables: { decomposition, methods }, options }: Report): Sections {
  const gap = gapNote('The size gap is', where(methods, { method: 'marginal' }).rows[0]?.sizeGap);
  return [
    heading('Why the sizes differ'),
    gap !== '' &&
      sideBySide(
        waterfall(decomposition, {
          title: decomposition.title,
          note: `${gap} It is split here with the labels in K = ${Number(options.clusters)} clusters.`,
          by: 'part',
          value: 'signed',
          total: 'Whole difference',
        }),
        table({ ...only(decomposition, 'meaning'), title: 'What the parts mean' }),
      ),
    related('clusters', (clusters) => [sweepCharts(clusters)]),
    rerun('Look into each number of clusters', {}, 'clusters'),
  ];
}

function cost({ tables: { frontier }, options }: Report): Sections {
  const ringed = { label: 'in use', test: ({ strength }: Record<string, unknown>) => strength === options.strength };
  return [
    heading('What equal sizes cost'),
    note(
      'Strength blends marginal sets (0) into equal-size sets (1). As the size gap closes, the group with the harder cases tends to lose coverage.',
    ),
    sideBySide(
      scatter(frontier, {
        title: 'The frontier',
        x: 'sizeGap',
        y: 'worstCoverage',
        axis: 'Coverage of the worst group',
        joined: true,
      }),
      lines(frontier, { title: 'Coverage gap by strength', x: 'strength', y: 'coverageGap', ringed }),
    ),
    folded('Every figure by strength', () => [table(frontier)]),
  ];
}

function robustness({ tables: { alphas, repeats } }: Report, compared: boolean): Sections {
  const sweep = (y: string, title: string) => lines(alphas, { title, x: 'alpha', y, series: 'method' });
  return [
    heading('Does it hold at another α, or on another split?'),
    !(alphas && repeats) &&
      note(
        `This report has ${alphas ? 'one split' : repeats ? 'one α' : 'one α and one split'}, and the ranking of methods may change with another.`,
      ),
    alphas && sideBySide(compared && sweep('sizeGap', 'Size gap by α'), sweep('size', 'Set size by α')),
    table(repeats),
    alphas ? rerun('Leave out the α sweep', { alphas: null }) : rerun('Sweep α', { alphas: ALPHAS }),
    repeats ? rerun('Use one split', { repeats: null }) : rerun(`Repeat on ${REPEATS} splits`, { repeats: REPEATS }),
  ];
}

const view: View = (report) => {
  const { methods, decomposition, frontier } = report.tables;
  const compared = has(methods, 'sizeGap');
  return [
    ...overview(report, compared),
    ...byGroup(report),
    ...byClass(report),
    ...tradeOff(report, compared),
    ...(compared && decomposition ? why(report) : []),
    ...(compared && frontier ? cost(report) : []),
    // Sets that another tool made cannot be made again at another α.
    ...(report.options.sets ? [] : robustness(report, compared)),
  ];
};

export default view;
