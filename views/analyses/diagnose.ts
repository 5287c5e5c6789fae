import { mapValues } from '../../engine/core/collect.js';
import type { Column, Report, ReportTable } from '../../engine/report/report.js';
import {
  bars,
  distinct,
  dots,
  folded,
  heading,
  lines,
  note,
  only,
  type Sections,
  selector,
  sideBySide,
  table,
  type View,
  where,
} from '../index.js';

type Tables = Report['tables'];

const CONCENTRATION = { value: 0.4, label: 'warning level 40%' };

const DISTANCES = new Map([
  ['covgap', 'Groups (CovGap)'],
  ['covgap-class', 'Classes (CovGap)'],
  ['size-gap', 'Furthest size'],
  ['worst-slab-shortfall', 'Worst slab'],
  ['worst-served-shortfall', 'Worst-served tenth'],
  ['ert-l1', 'Any row (ERT)'],
]);
const PARTS = new Map([
  ['ert-l1-under', 'Under-coverage'],
  ['ert-l1-over', 'Over-coverage'],
]);

/** Measures that are distances in points, under names that read well. */
function distances(diagnostics: ReportTable, names: Map<string, string>): ReportTable {
  const estimate: Column = { ...diagnostics.columns.estimate, title: 'Distance from the target', unit: 'points' };
  const rows = [...names].flatMap(([measure, name]) =>
    diagnostics.rows.filter((row) => row.measure === measure && row.estimate).map((row) => ({ ...row, measure: name })),
  );
  return { ...diagnostics, columns: { ...diagnostics.columns, estimate }, rows };
}

function known({ diagnostics, groups, sizes, classes }: Tables, grouped: string): Sections {
  const coverage = (shown: ReportTable | undefined, by: string, title: string) =>
    shown && shown.rows.length > 1 && dots(shown, { title, by, value: 'coverage' });
  const measures = new Map([...DISTANCES].filter(([measure]) => measure !== 'covgap' || groups?.rows.length > 1));
  return [
    heading('How far from the target'),
    sideBySide(
      dots(distances(diagnostics, measures), {
        title: 'Each way of looking',
        note: 'A distance is real only if its whole interval is above zero.',
        oneSided: true,
        by: 'measure',
        value: 'estimate',
      }),
      coverage(groups, 'group', `Coverage by ${grouped}`),
    ),
    sideBySide(coverage(sizes, 'size', sizes.title), coverage(classes, 'class', 'Coverage by true class')),
  ];
}

function hidden({ diagnostics, tenths, traits, slab }: Tables): Sections {
  if (tenths.rows.length === 0) return [];
  return [
    heading('Rows that nobody named'),
    sideBySide(
      lines(tenths, {
        title: 'Can the misses be predicted?',
        note: 'Rows are ranked by a model that did not see them. A rising line means that it can tell who will be missed.',
        x: 'tenth',
        y: 'coverage',
      }),
      dots(distances(diagnostics, PARTS), {
        title: 'The two parts of ERT',
        note: 'Noise can make either negative.',
        by: 'measure',
        value: 'estimate',
      }),
    ),
    table(traits) ?? note('Neither search found rows that stand out, so none are described.'),
    folded("The worst slab's direction", () => [
      bars(slab, { title: 'Its largest entries', by: 'feature', value: 'weight' }),
    ]),
  ];
}

/** One method's rows, with no column for the method. */
function narrowed(tables: Tables, method: string): Tables {
  const narrow = (all: ReportTable) => {
    if (!all.keys.includes('method')) return all;
    const others = (names: string[]) => names.filter((name) => name !== 'method');
    return only({ ...where(all, { method }), keys: others(all.keys) }, ...others(Object.keys(all.columns)));
  };
  return mapValues(tables, narrow);
}

function methodSections(tables: Tables, grouped: string): Sections {
  return [
    heading('Is it ready to ship?'),
    table(tables.checklist, ({ status }) => (status === 'fail' ? 'fix first' : status === 'warn' && 'look')),
    ...known(tables, grouped),
    ...hidden(tables),
    folded('Every diagnostic', () => [table(tables.diagnostics)]),
  ];
}

const view: View = ({ tables, options }) => {
  const methods = distinct(tables.checklist, 'method');
  const sections = (method: string) => methodSections(narrowed(tables, method), [options.group].flat().join(' × '));
  return [
    ...(methods.length > 1 ? [selector('Method', methods, sections)] : sections(methods[0])),
    tables.importance && heading('What the model leans on'),
    tables.importance &&
      bars(tables.importance, { title: 'Share of importance', by: 'feature', value: 'share', target: CONCENTRATION }),
  ];
};

export default view;
