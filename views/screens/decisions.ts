// Single decisions: the prompt, the raw reply, and what was made of it.
import type { Exchange, ExchangePage, ExchangeQuery, Highlight, RunProgress } from '../../engine/core/model-run.js';
import { count } from '../../engine/core/words.js';
import { h } from '../dom/h.js';
import { element, folded, heading, note, type Sections, sideBySide, verbatim } from '../sections.js';
import { SIMULATED_NOTE } from './model-run.js';

interface Browsing {
  run: RunProgress;
  query: ExchangeQuery;
  found: ExchangePage;
  highlights: Highlight[];
}

const LONGEST_SUMMARY = 80;
const ROW = 'display: flex; flex-wrap: wrap; gap: 0 1.2em; align-items: baseline';
const FIELD =
  'font: inherit; padding: 2px 6px; color: var(--vscode-input-foreground); background: var(--vscode-input-background);' +
  'border: 1px solid var(--vscode-input-border, GrayText)';
const valueOf = (event: Event) => (event.target as HTMLInputElement).value;

function filters({ run, query }: Browsing) {
  return element(({ act }) => {
    const browse = (change: ExchangeQuery) => act?.('browse', { ...query, ...change, page: 0 });
    const pick = (
      label: string,
      choices: string[],
      chosen: string | undefined,
      set: (value: string) => ExchangeQuery,
    ) => {
      const options = ['', ...choices].map((value) =>
        h('option', { value, selected: value === chosen }, value || 'all'),
      );
      const change = (event: Event) => browse(set(valueOf(event)));
      return h('label', { class: 'selector' }, label, h('select', { 'data-key': label, change }, ...options));
    };
    const [first, second] = query.cell ?? ['', ''];
    const names = (axis: number) => [...new Set(run.cells.map(({ cell }) => cell[axis]))];
    const graded = run.cells.some(({ right }) => right !== undefined);
    const outcomes = graded ? ['right', 'wrong', 'invalid'] : ['invalid'];
    const change = (event: Event) => browse({ text: valueOf(event) });
    const search = h('input', { type: 'search', value: query.text, 'data-key': 'search', style: FIELD, change });
    return h(
      'div',
      { style: ROW },
      pick(run.axes[0], names(0), first, (value) => ({ cell: [value, second] })),
      pick(run.axes[1], names(1), second, (value) => ({ cell: [first, value] })),
      pick('Answer', outcomes, query.outcome, (value) => ({ outcome: value as ExchangeQuery['outcome'] })),
      h('label', { class: 'selector' }, 'Containing', search),
    );
  });
}

function pager({ query, found: { start, exchanges, matching } }: Browsing) {
  const end = start + exchanges.length;
  return element(({ act }) => {
    const turn = (label: string, step: number, possible: boolean) => {
      const click = () => act?.('browse', { ...query, page: (query.page ?? 0) + step });
      return possible && h('button', { class: 'tool', 'data-key': label, click }, label);
    };
    const place =
      matching === 0 ? 'No decision matches.' : `${count(start + 1)} to ${count(end)} of ${count(matching)}`;
    const status = h('p', { role: 'status' }, place);
    return h('div', { style: ROW }, status, turn('Previous', -1, start > 0), turn('Next', 1, end < matching));
  });
}

function decision({ name, cell, prompt, reply, parsed, right }: Exchange) {
  const grade = right === undefined ? '' : right ? ' (right)' : ' (wrong)';
  const answer = parsed === null ? 'invalid' : parsed.slice(0, LONGEST_SUMMARY) + grade;
  return folded(`${name} · ${cell.join(' · ')}: ${answer}`, () => [
    sideBySide(verbatim('Prompt', prompt), verbatim('Raw reply', reply)),
    parsed === null ? note('No answer could be read from this reply.', 'warning') : verbatim('Parsed answer', parsed),
  ]);
}

const highlight = ({ title, texts }: Highlight) =>
  folded(title, () => [sideBySide(...texts.map(([name, text]) => verbatim(name, text)))]);

export default (browsing: Browsing): Sections => [
  browsing.run.simulated && note(SIMULATED_NOTE, 'warning'),
  ...(browsing.highlights.length > 0 ? [heading('Worth a look'), ...browsing.highlights.map(highlight)] : []),
  heading('Single decisions'),
  filters(browsing),
  pager(browsing),
  ...browsing.found.exchanges.map(decision),
];
