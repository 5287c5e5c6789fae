// An analysis's options as controls.
import { asControl, type Mention, spelled, type Spelling } from '../engine/core/mention.js';
import type { Controls } from '../engine/core/messages.js';
import type { OptionInfo } from '../engine/core/request.js';
import { familyColumns, isPrefixOption, isRoleOption } from '../engine/core/roles.js';
import { type Child, fill, h } from '../views/dom/h.js';
import type { MenuChoice } from '../views/sections.js';
import { button, checkbox, dropdown, textField } from './toolkit.js';

/** `null` leaves the option to its default, or to inference. */
type Setter = (value: unknown) => void;

/** Names are trimmed, so no column is called this. */
const UNSET = ' unset ';

const choicesOf = (names: readonly string[]): MenuChoice[] => names.map((name) => ({ value: name, label: name }));
const labelled = (title: string, ...fields: Child[]): Child[] => [
  h('span', { class: 'label', 'aria-hidden': 'true' }, title),
  h('div', { class: 'fields' }, ...fields),
];

/** Numbers go on as they were typed, for the extension to read or to ask about. */
function parse(text: string, { type, list }: OptionInfo): unknown {
  if (text.trim() === '') return null;
  return type === 'string' && list ? text.split(',').flatMap((piece) => piece.trim() || []) : text;
}

/** One drop-down for each column of an intersection, since choosing a single other column is the common case. */
function intersection(
  { name, title }: OptionInfo,
  chosen: string[] | undefined,
  columns: string[],
  set: Setter,
): Child[] {
  const now = chosen ?? [];
  const field = (i: number) => {
    const offered = choicesOf(columns.filter((column) => column === now[i] || !now.includes(column)));
    const none = { value: '', label: i < now.length || chosen?.length === 0 ? '(none)' : 'Choose…' };
    const change = (column: string) => set(now.toSpliced(i, 1, column).filter(Boolean));
    const label = i === 0 ? title : `${title}, column ${i + 1}`;
    return dropdown([none, ...offered], now[i] ?? '', change, { 'aria-label': label, 'data-key': `${name} ${i}` });
  };
  const add = () => {
    const added = field(now.length);
    plus.replaceWith('×', added);
    added.focus();
  };
  const help = 'Intersect with another column';
  const plus = button('+', add, { appearance: 'icon', 'aria-label': help, title: help });
  return [field(0), ...now.slice(1).flatMap((_, i) => ['×', field(i + 1)]), now.length > 0 && plus];
}

function checklist({ name, title }: OptionInfo, chosen: string[], names: string[], set: Setter, open: boolean): Child {
  const toggle = (item: string) => (checked: boolean) => {
    chosen = names.filter((other) => (other === item ? checked : chosen.includes(other)));
    set(chosen.length > 0 ? chosen : null);
  };
  const summary =
    chosen.length === 1 ? chosen[0] : chosen.length === 0 ? '(automatic)' : `${chosen.length} of ${names.length}`;
  const box = (item: string) => checkbox(item, chosen.includes(item), toggle(item), { 'data-key': `${name} ${item}` });
  const boxes = h('div', { role: 'group', 'aria-label': title });
  // The toolkit's boxes are slow to make, and most lists are never opened.
  const click = () => boxes.firstChild ?? boxes.append(...names.map(box));
  if (open) click();
  return h(
    'details',
    { class: 'checklist', open },
    h('summary', { 'aria-label': `${title}: ${summary}`, click }, summary),
    boxes,
  );
}

/** `open` says that the control that this one replaces had its list open. */
function control(option: OptionInfo, value: unknown, columns: string[], set: Setter, open: boolean): Child[] {
  const { name, title, type, list } = option;
  const given = [value ?? []].flat().map(String);
  const key = { 'data-key': name };
  if (type === 'boolean') return [checkbox(title, value === true, set, key)];
  const offered = option.choices ?? (option.names === 'column' && columns.length > 0 ? columns : undefined);
  if (!offered) {
    const size = type === 'string' || list ? '18' : '4';
    return [textField(title, given.join(', '), (text) => set(parse(text, option)), { ...key, size })];
  }
  const names = [...new Set([...offered, ...given])].filter(Boolean);
  if (name === 'group' && list)
    return labelled(title, ...intersection(option, value == null ? undefined : given, names, set));
  if (list) return labelled(title, checklist(option, given, names, set, open));
  const unset = option.default === undefined ? [{ value: UNSET, label: '(automatic)' }] : [];
  const none = option.names === 'column' || option.default === '' ? [{ value: '', label: '(none)' }] : [];
  const change = (chosen: string) => set(chosen === UNSET ? null : chosen && parse(chosen, option));
  return labelled(
    title,
    dropdown([...unset, ...none, ...choicesOf(names)], given[0] ?? UNSET, change, { ...key, 'aria-label': title }),
  );
}

const MOST_COLUMNS = 200;

/** The columns worth offering: not those of the probability matrix. */
function offeredColumns({ options, values, columns }: Controls): string[] {
  const families = options.filter(isPrefixOption).flatMap(({ name }) => (values[name] ?? []) as string[]);
  const scores = new Set(families.flatMap((family) => familyColumns(family, columns)));
  return columns.filter((column) => !scores.has(column)).slice(0, MOST_COLUMNS);
}

/** The main options in a bar, and the rest in a drawer. A control is rebuilt only when what it shows has changed. */
export class ControlBar {
  readonly bar = h('div', { class: 'controls', role: 'group', 'aria-label': 'Options', hidden: true });
  readonly drawer = h('section', { class: 'drawer', 'aria-label': 'More options', hidden: true });
  readonly #more = button('More Options', () => this.#toggle(), {});
  readonly #slots = new Map<string, { element: HTMLElement; shows?: string }>();
  readonly #change: (options: Record<string, unknown>) => void;
  #controls?: Controls;

  constructor(change: (options: Record<string, unknown>) => void) {
    this.#change = change;
    const lists = () => [...document.querySelectorAll<HTMLDetailsElement>('.checklist[open]')];
    const leave = (event: Event) => lists().forEach((list) => (list.open = event.composedPath().includes(list)));
    addEventListener('pointerdown', leave);
    addEventListener('focusin', leave);
    addEventListener('keydown', ({ key }) => {
      for (const list of key === 'Escape' ? lists() : []) {
        list.open = false;
        list.querySelector('summary')?.focus();
      }
    });
  }

  show(controls: Controls | null): void {
    this.bar.hidden = !controls;
    if (!controls) return;
    if (!this.#controls) {
      const shown = controls.options.filter(({ type }) => type !== 'object');
      this.#arrange(shown.map((option) => spelled(option, asControl(shown))));
    }
    this.#controls = controls;
    const columns = offeredColumns(controls);
    for (const option of controls.options) {
      const slot = this.#slots.get(option.name);
      const value = controls.values[option.name];
      const shows = JSON.stringify([value, option.names === 'column' && columns]);
      if (!slot || slot.shows === shows || (this.drawer.hidden && this.drawer.contains(slot.element))) continue;
      slot.shows = shows;
      const set = (next: unknown) => {
        // A cleared field must show its default again, even if that is the value it had.
        if (next === null) slot.shows = undefined;
        this.#change({ [option.name]: next });
      };
      fill(slot.element, ...control(option, value, columns, set, slot.element.querySelector('[open]') !== null));
    }
  }

  get spelling(): Spelling {
    return asControl(this.#controls?.options ?? []);
  }

  linkTo(mention: Mention) {
    const slot = this.#slots.get(mention.option)?.element;
    const show = () => {
      if (this.drawer.hidden && this.drawer.contains(slot!)) this.#toggle();
      slot!.scrollIntoView({ block: 'nearest' });
      slot!.animate({ backgroundColor: ['var(--vscode-editor-findMatchHighlightBackground)', 'transparent'] }, 2000);
      // The toolkit's fields can take the focus only once they have been drawn.
      requestAnimationFrame(() => slot!.querySelector<HTMLElement>('[data-key], summary')?.focus());
    };
    return slot && { label: this.spelling(mention).slice(1, -1), show };
  }

  #toggle(): void {
    this.drawer.hidden = !this.drawer.hidden;
    this.#more.textContent = this.drawer.hidden ? 'More Options' : 'Fewer Options';
    this.show(this.#controls ?? null);
    if (!this.drawer.hidden) scrollTo(0, 0);
  }

  #arrange(options: OptionInfo[]): void {
    const slot = ({ name, help }: OptionInfo) => {
      const element = h('div', { class: 'control', title: help });
      this.#slots.set(name, { element });
      return element;
    };
    const rest = options.filter((option) => !option.control);
    const group = (title: string, members: OptionInfo[]) => {
      const described = members.map((option) => h('div', {}, slot(option), h('p', {}, option.help)));
      return members.length > 0 && h('fieldset', {}, h('legend', {}, title), h('div', {}, ...described));
    };
    fill(this.bar, ...options.filter((option) => option.control).map(slot), rest.length > 0 && this.#more);
    const settings = rest.filter((option) => !isRoleOption(option));
    fill(this.drawer, group('Analysis', settings), group('Columns and files', rest.filter(isRoleOption)));
  }
}
