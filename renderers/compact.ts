import { plural } from '../engine/core/words.js';
import type { Report } from '../engine/report/report.js';
import { reportSections } from '../views/report-sections.js';
import { folded, heading, note, type Section, type Sections } from '../views/sections.js';

const OPEN_WARNINGS = 3;

/**
 * A whole report would push the next cell several screens down, so what follows its first charts is folded.
 * Warnings stand under the verdict, since an output cannot scroll its notebook to them.
 */
export async function compactSections(report: Report): Promise<Sections> {
  const sections = (await reportSections({ ...report, findings: [] })).filter((section) => !!section);
  const everyTable = sections.pop();
  const top = sections.splice(0, report.recommendation ? 2 : 1);
  const all: { title?: string; body: Section[] }[] = [];
  for (const section of sections) {
    if (section.kind === 'heading') all.push({ title: section.text, body: [] });
    // Another analysis of the same data cannot be drawn here.
    else if (section.kind !== 'related') (all.at(-1) ?? all[all.push({ body: [] }) - 1]).body.push(section);
  }
  const rest = all.filter(({ body }) => body.length > 0);
  const shown = rest.splice(0, rest[0]?.body.every(({ kind }) => kind === 'table' || kind === 'note') ? 2 : 1);

  const findings = ['error', 'warning', 'info'].flatMap((grade) =>
    report.findings.filter(({ level }) => level === grade),
  );
  const notes = findings.map(({ text, level }) => note(text, level));
  const warnings = findings.filter(({ level }) => level !== 'info').length;
  const open = Math.min(warnings, OPEN_WARNINGS);
  return [
    ...top,
    ...notes.slice(0, open),
    warnings > open && folded(plural(warnings - open, 'more warning'), () => notes.slice(open, warnings)),
    ...shown.flatMap(({ title, body }) => [title !== undefined && heading(title), ...body]),
    heading('More'),
    notes.length > warnings && folded('Notes', () => notes.slice(warnings)),
    ...rest.map(({ title = '', body }) => folded(title, () => body)),
    everyTable,
  ];
}
