// What every report shows, around its analysis's own view.
import type { Finding } from '../engine/core/finding.js';
import { plural } from '../engine/core/words.js';
import { describeInput, optionText } from '../engine/report/format.js';
import { answerOf, repeatsAnswer, type Report } from '../engine/report/report.js';
import { h } from './dom/h.js';
import { only } from './rows.js';
import { element, folded, list, note, type Section, type Sections, table, type View } from './sections.js';

const OPEN_WARNINGS = 2;

const genericView: View = ({ tables }) => Object.values(tables).map((shown) => !shown.detail && table(shown));

export async function viewOf(analysis: string): Promise<View> {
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

const chapter = (title: string, sections: () => Sections, rank: 'chapter' | 'appendix' = 'chapter'): Section => ({
  kind: 'folded',
  title,
  sections,
  rank,
});

const draws = (section: Sections[number]): boolean =>
  !!section &&
  (section.kind === 'side-by-side' ? section.sections.some(draws) : ['chart', 'selector'].includes(section.kind));

/** Everything up to the first heading after a chart stays in view. From there on, each heading is a fold. */
function foldedAfterMain(all: Sections): Sections {
  const sections = all.filter((section) => !!section);
  const main = sections.findIndex(draws);
  const starts = [...sections.keys()].filter((i) => main >= 0 && i > main && sections[i].kind === 'heading');
  const open = sections.slice(0, starts[0]).map((section): Section => {
    if (section.kind !== 'selector') return section;
    return { ...section, sections: (value: string) => foldedAfterMain(section.sections(value)) };
  });
  const folds = starts.map((start, k) => {
    const [head, ...body] = sections.slice(start, starts[k + 1]);
    return head.kind === 'heading' && body.length > 0 && chapter(head.text, () => body);
  });
  return [...open, ...folds];
}

function provenance({ inputs, options }: Report): Sections {
  const pair = ([name, value]: [string, unknown]) => h('div', {}, h('dt', {}, name), h('dd', {}, optionText(value)));
  return [
    ...inputs.map((input) => note(`${describeInput(input)}…`)),
    element(() => h('dl', { class: 'inline' }, ...Object.entries(options).map(pair))),
  ];
}

const findingNote = ({ text, level }: Finding) => note(text, level);

/** The answer, the gravest warnings and the main charts, then everything else folded. */
export async function reportSections(report: Report): Promise<Sections> {
  const { findings, guarantees = [], inputs, options, tables } = report;
  const { headline, evidence, action, cost } = answerOf(report);
  const at = (wanted: string) => findings.filter(({ level }) => level === wanted);
  const [warnings, notes] = [[...at('error'), ...at('warning')], at('info').map(findingNote)];
  const open = warnings.filter((finding) => !repeatsAnswer(report, finding)).slice(0, OPEN_WARNINGS);
  const more = warnings.filter((finding) => !open.includes(finding)).map(findingNote);
  const everyTable = () => Object.values(tables).map((shown) => table(only(shown, ...Object.keys(shown.columns))));
  return [
    note(headline, 'lead'),
    list(evidence),
    action !== undefined && note([action, cost].filter(Boolean).join('\n'), 'advice'),
    ...open.map(findingNote),
    more.length > 0 && folded(plural(more.length, open.length > 0 ? 'more warning' : 'warning'), () => more),
    ...foldedAfterMain(await ownSections(report)),
    notes.length > 0 && chapter(plural(notes.length, 'note'), () => notes),
    guarantees.length > 0 &&
      chapter('What each method promises', () => [terms(guarantees.map(({ method, text }) => [method, text]))]),
    inputs.length + Object.keys(options).length > 0 && chapter('Inputs, roles and options', () => provenance(report)),
    chapter('Every table of this report', everyTable, 'appendix'),
  ];
}
