import { isReal } from '../../engine/core/estimate.js';
import { count } from '../../engine/core/words.js';
import { cellParts } from '../../engine/report/format.js';
import { type Cell, type Column, estimateOf, type ReportTable, type Row } from '../../engine/report/report.js';
import type { LegendEntry, Opens } from '../charts/chart.js';
import { methodLook } from '../palette.js';
import { alikeMethods, keysOf, nameOf, valueOf } from '../rows.js';
import { type Child, fill, h } from './h.js';
import { drillOf, fileName, type Scene } from './host.js';

const FIRST_ROWS = 15;
const MORE_ROWS = 500;
const FLOOR_HELP =
  'The noise floor: what chance alone gives. For a gap, chance exceeds it one time in twenty; for a flip rate, it is the same figure between identical runs.';

interface Listed {
  table: ReportTable;
  marked?: (row: Row) => string | false;
  opens?: Opens;
}

interface TableState {
  sort?: { column: string; direction: 1 | -1 };
  shown: number;
}

/** Cells with no figure go last, whichever way the rest are sorted. */
function sorted({ rows, columns }: ReportTable, sort: TableState['sort']): Row[] {
  if (!sort || !Object.hasOwn(columns, sort.column)) return rows;
  const { column, direction } = sort;
  const byName = columns[column].unit === 'name' && rows.some((row) => typeof row[column] !== 'number');
  const collator = new Intl.Collator('en', { numeric: true });
  return rows.toSorted(({ [column]: a }, { [column]: b }) => {
    if (a == null || b == null) return Number(a == null) - Number(b == null);
    return direction * (byName ? collator.compare(nameOf(a), nameOf(b)) : valueOf(a) - valueOf(b) || 0);
  });
}

/** Only a gap is set in bold when it is real: for a rate or a ratio, being above zero shows nothing. */
function cellContent(cell: Cell | undefined, name: string, column: Column): Child[] {
  const { value, interval, floor } = cellParts(cell, column);
  if (!interval) return [value];
  const estimate = estimateOf(cell);
  const real = /(^g|G)ap$/.test(name) && floor && isReal(estimate);
  const title =
    real && estimate!.value < estimate!.floor! && 'Real between larger groups; the smallest sets the floor.';
  return [
    h(real ? 'strong' : 'span', { title }, value),
    ' ',
    h('small', { title: 'The 95% interval.' }, interval),
    ' ',
    floor && h('small', { title: FLOOR_HELP }, `floor ${floor}`),
  ];
}

/** The style sheet gives it the shape of the chart's own marker. */
export function swatch({ mark, look }: Omit<LegendEntry, 'name'>): HTMLElement {
  return h('span', {
    class: `swatch ${mark === 'point' ? look?.symbol : mark}`,
    style: look && `color: light-dark(${look.light}, ${look.dark})`,
  });
}

export function saveTableButton(table: ReportTable, title: string, { host }: Scene): Child {
  const csv = async () => new TextEncoder().encode((await import('../../engine/report/csv.js')).tableToCsv(table));
  const click = () => void csv().then((bytes) => host.save?.(fileName(title, 'csv'), bytes));
  return host.save && h('button', { class: 'tool save', 'aria-label': `Save ${title} as CSV`, click }, 'CSV');
}

/** A sortable table that shows its first rows, and more on request. `key` names it across redraws. */
export function tableElement(listed: Listed, key: string, scene: Scene) {
  const { table: whole, marked } = listed;
  const state = (scene.memory.get(key) ?? { shown: FIRST_ROWS }) as TableState;
  scene.memory.set(key, state);
  const alike = new Map(alikeMethods(whole).map(([first, ...others]) => [first, others]));
  const repeated = new Set([...alike.values()].flat());
  const table = { ...whole, rows: whole.rows.filter(({ method }) => !repeated.has(nameOf(method))) };
  const columns = Object.entries(table.columns);
  const drill = drillOf(listed, scene.host);
  const grid = h('table', { 'aria-label': table.title });
  const more = h('div');
  // A tooltip needs a mouse, so the keyboard gets the same words here.
  const explanation = h('p', { class: 'explanation', 'aria-hidden': 'true' });
  const align = (name: string) =>
    table.columns[name].unit === 'name' || table.keys.includes(name) ? 'name' : 'figure';

  const header = ([name, column]: [string, Column]) => {
    const direction = state.sort?.column === name ? state.sort.direction : 0;
    const click = () => {
      state.sort = direction < 0 ? undefined : { column: name, direction: direction ? -1 : 1 };
      draw();
    };
    const focus = () => (explanation.textContent = `${column.title}: ${column.help}`);
    return h(
      'th',
      { scope: 'col', class: align(name), 'aria-sort': ['descending', undefined, 'ascending'][direction + 1] },
      h('button', { title: column.help, 'data-key': `${key} ${name}`, click, focus }, column.title),
    );
  };
  const line = (row: Row) => {
    const twins = (alike.get(nameOf(row.method)) ?? []).map((method): Row => ({ ...row, method }));
    const named = (own: Row, name: string, first: boolean): Child[] => {
      const look = (name === 'method' || name === 'arm') && methodLook(nameOf(own[name]));
      const badge = first && (own === row || name === 'method') && marked?.(own);
      const content = cellContent(own[name], name, table.columns[name]);
      const click = () => drill?.go(keysOf(table, own));
      const leads = drill && name === table.keys.at(-1);
      return [
        look && swatch({ mark: 'point', look }),
        ...(leads ? [h('button', { class: 'drill', title: drill.help, click }, ...content)] : content),
        badge && h('span', { class: 'badge' }, badge),
      ];
    };
    const cells = columns.map(([name], i) => {
      const isKey = table.keys.includes(name);
      const same = name === 'method' ? twins : [];
      return h(
        isKey ? 'th' : 'td',
        { class: align(name), scope: isKey ? 'row' : undefined },
        ...named(row, name, i === 0),
        ...same.map((twin) => h('div', { class: 'twin', title: 'The same figures.' }, ...named(twin, name, i === 0))),
      );
    });
    return h('tr', { class: [row, ...twins].some((own) => marked?.(own)) ? 'marked' : undefined }, ...cells);
  };
  function draw() {
    // A few rows more are shown at once, since the button would take as much room.
    const shown = table.rows.length <= state.shown + 5 ? table.rows.length : state.shown;
    const rows = sorted(table, state.sort).slice(0, shown);
    fill(grid, h('thead', {}, h('tr', {}, ...columns.map(header))), h('tbody', {}, ...rows.map(line)));
    const left = table.rows.length - shown;
    const click = () => {
      state.shown += MORE_ROWS;
      draw();
    };
    const label = left > MORE_ROWS ? `Show ${MORE_ROWS} more of ${count(left)} rows` : `Show ${left} more rows`;
    fill(more, left > 0 && h('button', { class: 'tool', 'data-key': `${key} more`, click }, label));
  }
  draw();
  return h('div', { class: 'table' }, h('div', { class: 'scroller' }, grid), explanation, more);
}
