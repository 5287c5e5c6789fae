// The rows behind a dashboard's figures, with their sets.
import type { Case, CaseColumn, CasePage, CaseQuery } from '../../engine/core/cases.js';
import { count, percent, plural } from '../../engine/core/words.js';
import { type Child, h } from '../dom/h.js';
import type { ViewHost } from '../dom/host.js';
import { element, type Sections } from '../sections.js';

type ChangeQuery = (change: CaseQuery) => void;

const TITLES: Record<string, string> = {
  group: 'Group',
  class: 'Class',
  size: 'Size',
  tenth: 'Tenth',
  search: 'Found by',
};
const MOST_LABELS = 12;
const LONG_TEXT = 60;

const valueOf = ({ target }: Event) => (target as HTMLInputElement).value;

function filters({ query, methods, choices }: CasePage, ask: ChangeQuery): Child[] {
  const pick = (
    label: string,
    none: string | false,
    names: string[],
    chosen = '',
    set: (name?: string) => CaseQuery,
  ) => {
    const options = names.map((value) => h('option', { value, selected: value === chosen }, value));
    const change = (event: Event) => ask(set(valueOf(event) || undefined));
    const select = h('select', { 'data-key': label, change }, none && h('option', { value: '' }, none), ...options);
    return h('label', { class: 'selector' }, label, select);
  };
  const narrow = (key: string) => (name?: string) => ({ where: { ...query.where, [key]: name! } });
  const others = methods.filter((name) => name !== query.method);
  const outcomes = ['missed', 'covered', ...(query.against ? ['changed'] : [])];
  const change = (event: Event) => ask({ text: valueOf(event) });
  return [
    others.length > 0 && pick('Method', false, methods, query.method, (method) => ({ method })),
    others.length > 0 && pick('Beside', 'none', others, query.against, (against) => ({ against })),
    ...Object.entries(choices).map(
      ([key, names]) => names.length > 1 && pick(TITLES[key] ?? key, 'all', names, query.where[key], narrow(key)),
    ),
    pick('Outcome', 'all', outcomes, query.outcome, (outcome) => ({ outcome: outcome as CaseQuery['outcome'] })),
    h(
      'label',
      { class: 'selector' },
      'Containing',
      h('input', { type: 'search', value: query.text, 'data-key': 'text', change }),
    ),
  ];
}

function summary({ query, kind, tested, matching, missed, changes }: CasePage): string {
  const rows =
    matching === tested ? `All ${plural(tested, 'test row')}` : `${count(matching)} of ${plural(tested, 'test row')}`;
  if (matching === 0) return 'No test row matches.';
  const first = `${rows}. ${query.method} misses ${count(missed)} (${percent(missed / matching)}).`;
  if (!changes) return first;
  const { changed, larger, smaller, mended, lost } = changes;
  const sizes = `${count(changed)} ${kind} change (${count(larger)} grow, ${count(smaller)} shrink)`;
  return `${first} With ${query.against}, ${sizes}, ${count(mended)} more rows are covered and ${count(lost)} are lost.`;
}

/** The true label is marked, and so is a label that the other method leaves out. */
function setCell({ members, size, covered }: Case['sets'][number], truth: string, other?: string[]): Child {
  const shown = members.filter((label, rank) => rank < MOST_LABELS || label === truth);
  const label = (name: string) => {
    const classes = ['member', name === truth && 'true', other && !other.includes(name) && 'own'];
    return h(name === truth ? 'strong' : 'span', { class: classes.filter(Boolean).join(' ') }, name);
  };
  return h(
    'td',
    { class: 'name set' },
    !covered && h('span', { class: 'missed' }, 'missed'),
    ...shown.map(label),
    size === 0 && members.length === 0 && h('small', {}, 'empty'),
    members.length > shown.length && h('small', {}, `and ${count(members.length - shown.length)} more`),
  );
}

/** A long text shows its start, and all of itself on a click. */
const fileCell = (text: string): Child =>
  text.length <= LONG_TEXT
    ? h('td', { class: 'name short' }, text)
    : h('td', { class: 'name long' }, h('details', {}, h('summary', {}, text)));

function list(page: CasePage, ask: ChangeQuery, host: ViewHost): Child {
  const { query, cases, columns, choices, kind } = page;
  const has = {
    group: choices.group.length > 1,
    probability: cases[0]?.probability !== undefined,
    image: cases.some(({ image }) => image),
  };
  const header = (title: string, column: CaseColumn, align = 'name') => {
    const { descending, ...sorted } = query.sort ?? {};
    const direction = JSON.stringify(sorted) === JSON.stringify(column) && (descending ? 'descending' : 'ascending');
    const click = () => ask({ sort: direction === 'descending' ? undefined : { ...column, descending: !!direction } });
    const button = h('button', { 'data-key': `sort ${JSON.stringify(column)}`, click }, title);
    return h('th', { scope: 'col', class: align, 'aria-sort': direction }, button);
  };
  const head = [
    header(cases[0]?.place.line === undefined ? 'Row' : 'Line', { own: 'row' }, 'figure'),
    has.image && h('th', { scope: 'col', class: 'name' }, 'Image'),
    has.group && header('Group', { own: 'group' }),
    header(kind === 'sets' ? 'True label' : 'True value', { own: 'truth' }),
    has.probability && header('Its probability', { own: 'probability' }, 'figure'),
    header(query.method, { own: 'size' }),
    query.against && header(query.against, { own: 'otherSize' }),
    ...columns.map((file) => header(file, { file })),
  ];
  const line = ({ place, image, group, truth, probability = 0, sets, cells }: Case) => {
    const reveal = {
      class: 'link',
      title: `Go to this line of ${place.file}.`,
      click: () => host.act?.('reveal', place),
    };
    const where = place.line === undefined ? count(place.row ?? 0) : h('button', reveal, count(place.line));
    return h(
      'tr',
      {},
      h('th', { scope: 'row', class: 'figure' }, where),
      has.image && h('td', {}, image && h('img', { src: image, alt: 'Not shown', loading: 'lazy' })),
      has.group && h('td', { class: 'name short' }, group),
      h('td', { class: 'name short' }, truth),
      has.probability && h('td', { class: 'figure' }, percent(probability)),
      ...sets.map((set, m) => setCell(set, truth, sets[1 - m]?.members)),
      ...cells.map(fileCell),
    );
  };
  const table = h(
    'table',
    { 'aria-label': 'Cases' },
    h('thead', {}, h('tr', {}, ...head)),
    h('tbody', {}, ...cases.map(line)),
  );
  return h('div', { class: 'scroller' }, cases.length > 0 && table);
}

export const caseSections = (page: CasePage): Sections => [
  element((host) => {
    const { query, start, cases, matching } = page;
    const ask: ChangeQuery = (change) => host.act?.('cases', { ...query, page: 0, ...change });
    const tool = (label: string, click: () => void, possible = true) =>
      h('button', { class: 'tool', 'data-key': label, disabled: !possible, click }, label);
    const end = start + cases.length;
    const pager = matching > cases.length && [
      h('span', {}, `${count(start + 1)} to ${count(end)}`),
      tool('Previous', () => ask({ page: query.page! - 1 }), start > 0),
      tool('Next', () => ask({ page: query.page! + 1 }), end < matching),
    ];
    const tools = h(
      'span',
      { class: 'tools' },
      ...(pager || []),
      tool('Close', () => host.act?.('cases', null)),
    );
    return h(
      'div',
      { class: 'cases' },
      h('div', { class: 'head' }, h('p', { role: 'status' }, summary(page)), tools),
      h('div', { class: 'filters' }, ...filters(page, ask)),
      list(page, ask, host),
    );
  }),
];
