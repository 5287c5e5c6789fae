import type { Controls, Preview } from '../../engine/core/messages.js';
import type { OptionInfo } from '../../engine/core/request.js';
import { isPrefixOption } from '../../engine/core/roles.js';
import { count } from '../../engine/core/words.js';
import { fill, h } from './h.js';
import type { Host } from './host.js';

const MOST_COLUMNS = 60;

/** The start of a column's name that the most other columns share, such as "p_" of "p_under_200". */
export function familyPrefix(column: string, columns: readonly string[]): string {
  const ends = [...column.matchAll(/[\s_.:-]+|\D(?=\d)/g)].map((match) => match.index + match[0].length);
  const prefixes = ends.reverse().map((end) => column.slice(0, end));
  const kin = (prefix: string) => columns.filter((other) => other.startsWith(prefix)).length;
  return prefixes.sort((a, b) => kin(b) - kin(a))[0] ?? column;
}

/** The first rows, with a drop-down of roles over each column. */
export function rolePicker({ columns, rows }: Preview, { options, values }: Controls, host: Host): HTMLElement {
  const roles = options.filter((option) => option.names === 'column' || isPrefixOption(option));
  const chosen = new Map(roles.map((role) => [role, [values[role.name] ?? []].flat() as string[]]));
  const changed = new Set<OptionInfo>();
  const namesOf = (role: OptionInfo) => chosen.get(role) ?? [];
  const takes = (role: OptionInfo, name: string, column: string) =>
    isPrefixOption(role) ? name !== '' && column.startsWith(name) : name === column;
  const roleOf = (column: string) => roles.find((role) => namesOf(role).some((name) => takes(role, name, column)));
  const set = (role: OptionInfo, names: string[]) => {
    chosen.set(role, names);
    changed.add(role);
  };

  function assign(column: string, role: OptionInfo | undefined): void {
    const former = roleOf(column);
    if (former)
      set(
        former,
        namesOf(former).filter((name) => !takes(former, name, column)),
      );
    if (role && isPrefixOption(role)) {
      for (const rival of roles.filter(isPrefixOption)) set(rival, []);
      set(role, [familyPrefix(column, columns)]);
    } else if (role) set(role, role.list ? [...namesOf(role), column] : [column]);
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

  const valueOf = (role: OptionInfo) =>
    namesOf(role).length === 0 ? null : role.list ? namesOf(role) : namesOf(role)[0];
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
