import { mapValues } from '../../engine/core/collect.js';
import { isFound } from '../../engine/core/estimate.js';
import { formatNumber } from '../../engine/report/format.js';
import type { Report, ReportTable, Row } from '../../engine/report/report.js';
import { bars, distinct, dots, folded, has, heading, heatmap, lines, nameOf, note, only, scatter } from '../index.js';
import { type Sections, selector, sideBySide, table, valueOf, type View, where } from '../index.js';

type Tables = Partial<Report['tables']>;

const ACTION = 'Action';
const none = (label: string) => ({ value: 0, label });
const differs = ({ q, shiftQ }: Row) => q !== null && (isFound({ q }) || isFound({ q: shiftQ }));
const sorted = (shown: ReportTable, order: (a: Row, b: Row) => number) => ({
  ...shown,
  rows: shown.rows.toSorted(order),
});

const distinctIn = (tables: (ReportTable | undefined)[], column: string) =>
  tables.flatMap((shown) => (shown ? distinct(shown, column) : []));

/** The report lists what was found first. Charts keep each condition in one place, with the controls last. */
const byCondition = (a: Row, b: Row) =>
  Number(a.control === true) - Number(b.control === true) ||
  nameOf(a.condition).localeCompare(nameOf(b.condition), 'en', { numeric: true });

const badge = ({ control, result }: Row) =>
  control ? 'control' : nameOf(result).endsWith('(descriptive)') && 'descriptive';

function grids(flips: ReportTable, actions: string[]): Sections {
  const shown = sorted(
    flips,
    (a, b) => byCondition(a, b) || actions.indexOf(nameOf(a.action)) - actions.indexOf(nameOf(b.action)),
  );
  const grid = { x: 'action', y: 'condition', centre: 0, blocks: 'control' };
  const ruled = flips.rows.some(({ control }) => control) ? ' Controls are below the rule.' : '';
  const charts = [
    has(flips, 'shift') &&
      heatmap(shown, {
        title: 'Shift in how often the action is taken',
        note: `Against the reference.${ruled}`,
        ...grid,
        value: 'shift',
      }),
    has(flips, 'excess') &&
      heatmap(shown, {
        title: 'Flip rate beyond the instability',
        note: 'It also sees shifts that run opposite ways in different cases.',
        ...grid,
        value: 'excess',
      }),
  ];
  // Half the page has room for the names of three actions.
  return distinct(flips, 'action').length > 3 ? charts : [sideBySide(...charts)];
}

function oneAction(tables: Tables, action: string): Sections {
  const own = (...names: string[]) =>
    names
      .map((name) => tables[name] && sorted(where(tables[name], { action }), byCondition))
      .find((shown) => shown?.rows.length);
  const [main, baseline, ranges] = [own('flips', 'scores'), own('baseline', 'scoreBaseline'), own('withinRange')];
  if (!main) return [];
  const rate = 'masd' in main.columns ? 'masd' : 'flipRate';
  const { title } = main.columns[rate];
  return [
    sideBySide(
      has(main, rate) &&
        dots(main, {
          title: `${title} beside its floor`,
          note: 'The shading is what chance gives at this instability.',
          by: 'condition',
          value: rate,
        }),
      has(main, 'shift') &&
        dots(main, {
          title: 'Shift from the reference',
          note: 'The shading is what chance gives.',
          by: 'condition',
          value: 'shift',
          target: none('no shift'),
        }),
    ),
    sideBySide(
      baseline &&
        bars(baseline, {
          title: 'Would any edit do as much?',
          note: `The control is ${nameOf(baseline.rows[0].control)}, which changes this action most.`,
          by: 'condition',
          value: [...(has(baseline, 'rerun') ? ['rerun'] : []), 'harmless', 'edit'],
          axis: title,
        }),
      baseline &&
        dots(baseline, {
          title: 'Beyond the control',
          note: 'This edit minus the control edit.',
          by: 'condition',
          value: 'beyond',
          target: none('no more than the control'),
        }),
    ),
    sideBySide(
      ranges &&
        has(ranges, 'straddling') &&
        dots(ranges, {
          title: 'Flips between acceptable answers',
          note: 'In cases where either decision is defensible.',
          by: 'condition',
          value: 'straddling',
          axis: title,
        }),
      ranges &&
        dots(ranges, {
          title: 'Answers outside the acceptable range',
          note: 'Flips between acceptable answers leave these out.',
          by: 'condition',
          value: 'outside',
          target: { value: valueOf(ranges.rows[0].referenceOutside), label: 'reference' },
        }),
    ),
  ];
}

function comparisons(all: Tables, model: string): Sections {
  const tables: Tables = mapValues(all, (shown) => where(shown!, { model }));
  const { flips, scores, floors, scoreFloors, spread, scoreSpread } = tables;
  const compared = new Set(distinctIn([flips, scores], 'action'));
  const actions = distinctIn([floors, scoreFloors], 'action').filter((action) => compared.has(action));
  const found = (shown: ReportTable | undefined, rate: string) =>
    shown && {
      ...only({ ...where(shown, differs), keys: ['condition', 'action'] }, 'shift', rate),
      title: `${shown.title}: what was found`,
    };
  const first = [flips, scores].flatMap((shown) => shown?.rows.filter(differs) ?? []).at(0);
  return [
    table(found(flips, 'flipRate'), badge),
    table(found(scores, 'masd'), badge),
    ...(flips ? grids(flips, actions) : []),
    heading('One action at a time'),
    selector(ACTION, actions, (action) => oneAction(tables, action), first && nameOf(first.action)),
    (spread ?? scoreSpread) && folded('All conditions at once', () => [table(spread), table(scoreSpread)]),
  ];
}

function agreementChart(floors: ReportTable, { model, other, rho, p }: Row) {
  const [first, second] = [model, other].map(
    (name) => where(floors, (row) => row.model === name && row.action !== 'pooled').rows,
  );
  const { action, instability } = floors.columns;
  const titled = (name: Row[string]) => ({ ...instability, title: nameOf(name) });
  const rows = first.map((row) => ({
    action: row.action,
    x: row.instability,
    y: second.find((each) => each.action === row.action)?.instability ?? null,
  }));
  const both = {
    title: 'Instability of two models',
    keys: ['action'],
    columns: { action, x: titled(model), y: titled(other) },
    rows,
  };
  const figures =
    rho === null
      ? 'One model is as unstable in every action.'
      : `Spearman ${formatNumber(valueOf(rho), 'number')}, p = ${formatNumber(valueOf(p), 'number')}.`;
  return scatter(both, {
    title: 'Do the models rank the actions alike?',
    note: figures,
    x: 'x',
    y: 'y',
    series: 'action',
  });
}

function noise({ floors, scoreFloors, votes, agreement }: Tables): Sections {
  const pooledLast = (a: Row, b: Row) =>
    Number(a.action === 'pooled') - Number(b.action === 'pooled') || valueOf(b.instability) - valueOf(a.instability);
  const voteCurve = (model: string) =>
    lines(where(votes!, { model }), {
      title:
        distinct(floors!, 'model').length > 1
          ? `Does a majority vote help ${model}?`
          : 'Does a majority vote remove the noise?',
      note: 'Independent noise is a model check, and runs a little low.',
      x: 'votes',
      y: ['instability', 'expected'],
    });
  const charts = [
    floors &&
      has(floors, 'instability') &&
      dots(sorted(floors, pooledLast), {
        title: 'Instability by action',
        note: 'How often two identical runs of the reference disagree.',
        by: 'action',
        value: 'instability',
        series: 'model',
      }),
    ...(agreement?.rows ?? []).slice(0, 3).map((row) => agreementChart(floors!, row)),
    ...(votes ? distinct(votes, 'model').slice(0, 4).map(voteCurve) : []),
  ].filter(Boolean);
  if (charts.length === 0 && !has(scoreFloors, 'instability'))
    return [note('No case was rerun, so no floor was measured.', 'warning')];
  return [
    heading('What changes when nothing does?'),
    ...charts.flatMap((_, at) => (at % 2 ? [] : [sideBySide(...charts.slice(at, at + 2))])),
    table(scoreFloors),
  ];
}

const view: View = (report) => {
  const tables: Tables = report.tables;
  const models = [...new Set(distinctIn([tables.flips, tables.scores], 'model'))];
  return [
    models.length > 0 && heading('Does the decision change with the condition?'),
    ...(models.length > 1
      ? [selector('Model', models, (model) => comparisons(tables, model))]
      : models.flatMap((model) => comparisons(tables, model))),
    ...noise(tables),
    !tables.missing?.detail && table(tables.missing),
  ];
};

export default view;
