import type { Controls, Preview } from '../../engine/core/messages.js';
import type { OptionInfo } from '../../engine/core/request.js';
import { familyColumns, isPrefixOption, joinColumns } from '../../engine/core/roles.js';
import { count } from '../../engine/core/words.js';
import { fill, h } from './h.js';
import type { ViewHost } from './host.js';

const MOST_COLUMNS = 60;

/** Where a name's words meet: after a separator, before a capital, and before a number. */
const JOINTS = /(?<=[\s_.:-])(?![\s_.:-])|(?<=\p{Ll})(?=\p{Lu})|(?<=\D)(?=\d)|(?<![\s_.:-])(?=[\s_.:([-])/gu;

/** The most columns that start or end as this one does, such as those like "p_low", "chanceLow" or "low (conf)". */
function kinOf(column: string, columns: string[]): string[] {
  const families = [...column.matchAll(JOINTS)].flatMap(({ index }) => [
    index > 0 ? columns.filter((other) => other.startsWith(column.slice(0, index))) : [],
    columns.filter((other) => other.endsWith(column.slice(index))),
  ]);
  return families.reduce((most, family) => (family.length > most.length ? family : most), [column]);
}

/** A prefix where that says the same as the list, since it still holds when a class is added. */
function familyValue(marked: string[], columns: readonly string[]): string {
  const prefixes = [...marked[0].matchAll(JOINTS)].map(({ index }) => marked[0].slice(0, index));
  const same = (prefix: string) => joinColumns(familyColumns(prefix, columns)) === joinColumns(marked);
  if (marked.length === 1) return marked[0];
  return prefixes.findLast((prefix) => /[\s_.:-]$/.test(prefix) && same(prefix)) ?? joinColumns(marked);
}

/** The first rows, with a drop-down of roles over each column. */
export function rolePicker({ columns, rows }: Preview, { options, values }: Controls, host: ViewHost): HTMLElement {
  const roles = options.filter((option) => option.names === 'column' || isPrefixOption(option));
  const given = (role: OptionInfo) => [values[role.name] ?? []].flat() as string[];
  const first = (role: OptionInfo) =>
    given(role).flatMap((name) => (isPrefixOption(role) ? familyColumns(name, columns) : name));
  const chosen = new Map(roles.map((role) => [role, first(role)]));
  const changed = new Set<OptionInfo>();
  const namesOf = (role: OptionInfo) => chosen.get(role) ?? [];
  const roleOf = (column: string) => roles.find((role) => namesOf(role).includes(column));
  const set = (role: OptionInfo, names: string[]) => {
    chosen.set(role, names);
    changed.add(role);
  };

  /** The first column that is marked brings its kin. After that, each is marked or cleared alone. */
  function markScores(column: string, role: OptionInfo): void {
    const family = roles.filter(isPrefixOption);
    const marked = family.flatMap(namesOf);
    const isFree = (other: string, i: number) => !roleOf(other) && rows.some((row) => /\d/.test(row[i]));
    const wanted = new Set([column, ...(marked.length > 0 ? marked : kinOf(column, columns.filter(isFree)))]);
    for (const each of family) set(each, each === role ? columns.filter((other) => wanted.has(other)) : []);
  }

  function assign(column: string, role: OptionInfo | undefined): void {
    const former = roleOf(column);
    if (former)
      set(
        former,
        namesOf(former).filter((name) => name !== column),
      );
    if (role && isPrefixOption(role)) markScores(column, role);
    else if (role) set(role, role.list ? [...namesOf(role), column] : [column]);
    draw();
  }

  // A matrix of many classes would hide the other columns, so only a few of each family are shown.
  const family = (column: string) => /^\D*/.exec(column)?.[0] ?? '';
  const seen = new Map<string, number>();
  const isEarly = (column: string) =>
    (seen.set(family(column), (seen.get(family(column)) ?? 0) + 1).get(family(column)) ?? 0) <= 3;
  const shown = [...columns.keys()]
    .filter((i) => columns.length <= MOST_COLUMNS || isEarly(columns[i]))
    .slice(0, 2 * MOST_COLUMNS);

  const head = h('tr');
  function draw(): void {
    const cells = shown.map((i) => {
      const current = roleOf(columns[i]);
      const change = ({ target }: Event) => assign(columns[i], roles[(target as HTMLSelectElement).selectedIndex - 1]);
      const select = h(
        'select',
        { 'aria-label': `Role of ${columns[i]}`, 'data-key': `role ${i}`, class: current && 'set', change },
        h('option', {}, '–'),
        ...roles.map((role) => h('option', { selected: role === current, title: role.help }, role.title)),
      );
      return h('th', { scope: 'col', class: 'name' }, select, h('div', {}, columns[i]));
    });
    fill(head, ...cells);
  }
  draw();

  // A role that was cleared is sent as none, since leaving it out would have it inferred again.
  function valueOf(role: OptionInfo) {
    const names = namesOf(role);
    if (isPrefixOption(role)) return names.length > 0 ? familyValue(names, columns) : null;
    return role.list ? names : (names[0] ?? '');
  }
  const click = () => host.rerun?.(Object.fromEntries([...changed].map((role) => [role.name, valueOf(role)])));
  const body = rows.map((row) => h('tr', {}, ...shown.map((i) => h('td', { class: 'name' }, row[i]))));
  const hidden = columns.length - shown.length;
  return h(
    'div',
    { class: 'roles' },
    h('div', { class: 'scroller' }, h('table', {}, h('thead', {}, head), h('tbody', {}, ...body))),
    hidden > 0 && h('p', { class: 'hint' }, `${count(hidden)} more columns are not shown.`),
    h('button', { class: 'action', click }, 'Use these roles'),
  );
}
