import type { Controls } from '../engine/core/messages.js';
import type { OptionInfo } from '../engine/core/request.js';
import { isPrefixOption, isRoleOption } from '../engine/core/roles.js';
import { fill, h } from '../views/dom/h.js';
import { control } from './control.js';
import { button } from './toolkit.js';

const MOST_COLUMNS = 200;

/** The columns worth offering: not those of the probability matrix. */
function offeredColumns({ options, values, columns }: Controls): string[] {
  const prefixes = options.filter(isPrefixOption).map(({ name }) => values[name] as string | undefined);
  return columns.filter((column) => !prefixes.some((p) => p && column.startsWith(p))).slice(0, MOST_COLUMNS);
}

/** The main options in a bar, and the rest in a drawer. A control is rebuilt only when what it shows has changed. */
export class ControlBar {
  readonly bar = h('div', { class: 'controls', role: 'group', 'aria-label': 'Options', hidden: true });
  readonly drawer = h('section', { class: 'drawer', 'aria-label': 'More options', hidden: true });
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
    if (!this.#controls) this.#arrange(controls.options.filter(({ type }) => type !== 'object'));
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
    const toggle = () => {
      this.drawer.hidden = !this.drawer.hidden;
      more.textContent = this.drawer.hidden ? 'More Options' : 'Fewer Options';
      this.show(this.#controls ?? null);
      if (!this.drawer.hidden) scrollTo(0, 0);
    };
    const more = button('More Options', toggle, {});
    fill(this.bar, ...options.filter((option) => option.control).map(slot), rest.length > 0 && more);
    const settings = rest.filter((option) => !isRoleOption(option));
    fill(this.drawer, group('Analysis', settings), group('Columns and files', rest.filter(isRoleOption)));
  }
}
