// What every report shows, around its analysis's own view.
import { plural } from '../engine/core/words.js';
import type { Report } from '../engine/report/report.js';
import { h } from './dom/h.js';
import { only } from './rows.js';
import { element, folded, heading, note, type Section, type Sections, table, type View } from './sections.js';

const FINDINGS = 'Findings';
const SEVERITY = ['error', 'warning', 'info'];

const genericView: View = ({ tables }) => Object.values(tables).map((shown) => !shown.detail && table(shown));

async function viewOf(analysis: string): Promise<View> {
  try {
    return ((await import(`./analyses/${analysis}.ts`)) as { default: View }).default;
  } catch {
    return genericView;
  }
}

async function ownSections(report: Report): Promise<Sections> {
  try {
    return (await viewOf(report.analysis))(report);
  } catch (error) {
    // A report that was edited, or made by another release, may lack what the view expects.
    console.error(error);
    return [
      note('The charts cannot be drawn from this report, so its tables are shown.', 'warning'),
      ...genericView(report),
    ];
  }
}

const terms = (pairs: string[][]): Section =>
  element(() => h('dl', {}, ...pairs.flatMap(([term, text]) => [h('dt', {}, term), h('dd', {}, text)])));

function linkToFindings(warnings: number): Section {
  const click = ({ target }: Event) => {
    const headings = (target as Element).closest('.fairset')?.querySelectorAll('h2') ?? [];
    const findings = [...headings].findLast(({ textContent }) => textContent === FINDINGS);
    findings?.scrollIntoView();
    findings?.focus();
  };
  const label = `Read ${plural(warnings, 'warning')} before relying on this`;
  return element(() => h('p', {}, h('button', { class: 'link', click }, label)));
}

function provenance({ inputs, options }: Report): Sections {
  if (inputs.length + Object.keys(options).length === 0) return [];
  const text = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));
  const pair = ([name, value]: [string, unknown]) =>
    h('div', {}, h('dt', {}, name), h('dd', {}, [value].flat().map(text).join(', ') || 'none'));
  return [
    heading('Inputs, roles and options'),
    ...inputs.map(({ path, rows, sha256 }) =>
      note(`${path ?? 'Unsaved data'}: ${plural(rows, 'row')}, SHA-256 ${sha256.slice(0, 12)}…`),
    ),
    element(() => h('dl', { class: 'inline' }, ...Object.entries(options).map(pair))),
  ];
}

export async function reportSections(report: Report): Promise<Sections> {
  const { verdict, recommendation, findings, guarantees = [], tables } = report;
  const warnings = findings.filter(({ level }) => level !== 'info').length;
  const gravestFirst = findings.toSorted((a, b) => SEVERITY.indexOf(a.level) - SEVERITY.indexOf(b.level));
  return [
    note(verdict, 'lead'),
    recommendation && note(recommendation.text, 'info'),
    warnings > 0 && linkToFindings(warnings),
    ...(await ownSections(report)),
    findings.length > 0 && heading(FINDINGS),
    ...gravestFirst.map(({ text, level }) => note(text, level)),
    guarantees.length > 0 && heading('What each method promises'),
    guarantees.length > 0 && terms(guarantees.map(({ method, text }) => [method, text])),

    ...provenance(report),
    folded('Every table of this report', () =>
      Object.values(tables).map((shown) => table(only(shown, ...Object.keys(shown.columns)))),
    ),
  ];
}
