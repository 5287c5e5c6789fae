// What a view is made of. A view describes; dom/ draws.
import type { Report, ReportTable, Row } from '../engine/report/report.js';
import type { Chart, Opens } from './charts/chart.js';
import type { ViewHost } from './dom/host.js';

export interface MenuChoice {
  value: string;
  label: string;
}

export type Section =
  | Chart
  | { kind: 'heading'; text: string }
  | { kind: 'subheading'; text: string }
  | { kind: 'note'; text: string; tone: Tone }
  | { kind: 'list'; items: string[] }
  | { kind: 'verbatim'; title: string; text: string }
  | { kind: 'table'; table: ReportTable; marked?: (row: Row) => string | false; opens?: Opens }
  | { kind: 'side-by-side'; sections: Sections }
  | { kind: 'folded'; title: string; sections: () => Sections; rank?: 'chapter' | 'appendix' }
  | { kind: 'selector'; label: string; choices: MenuChoice[]; initial?: string; sections: (value: string) => Sections }
  | { kind: 'rerun'; label: string; options: Record<string, unknown>; analysis?: string }
  | { kind: 'action'; label: string; id: string; argument?: unknown }
  | { kind: 'related'; analysis: string; sections: (report: Report) => Sections }
  | { kind: 'element'; create: (host: ViewHost) => HTMLElement };

/** Anything false is left out, so that a view can write `condition && section`. */
export type Sections = (Section | false | null | undefined)[];

/** The default export of analyses/NAME.ts. It shows as far as its first chart's part; each later heading is a fold. */
export type View = (report: Report) => Sections;

type Tone = 'lead' | 'advice' | 'plain' | 'info' | 'warning' | 'error';

export const heading = (text: string): Section => ({ kind: 'heading', text });

/** A heading that starts no fold. */
export const subheading = (text: string): Section => ({ kind: 'subheading', text });

export const note = (text: string, tone: Tone = 'plain'): Section => ({ kind: 'note', text, tone });

export const list = (items: string[]): Section | false => items.length > 0 && { kind: 'list', items };

/** Text shown exactly as it is, such as a prompt. */
export const verbatim = (title: string, text: string): Section => ({ kind: 'verbatim', title, text });

/** A sortable table, less its `detail` columns. `marked` gives the rows that stand out a badge, such as "recommended". */
export function table(
  shown: ReportTable | undefined,
  marked?: (row: Row) => string | false,
  opens?: Opens,
): Section | undefined {
  if (!shown?.rows.length) return undefined;
  const columns = Object.fromEntries(Object.entries(shown.columns).filter(([, { detail }]) => !detail));
  return { kind: 'table', table: { ...shown, columns }, marked, opens };
}

/** In columns where there is room, else one under the other. */
export const sideBySide = (...sections: Sections): Section => ({ kind: 'side-by-side', sections });

/** Closed, and not built, until the reader opens it. */
export const folded = (title: string, sections: () => Sections): Section => ({ kind: 'folded', title, sections });

/** A drop-down that redraws its sections. A chart whose `picks` is this label sets it on a click. */
export function selector(
  label: string,
  choices: (string | MenuChoice)[],
  sections: (value: string) => Sections,
  initial?: string,
): Section {
  const labelled = choices.map((choice) => (typeof choice === 'string' ? { value: choice, label: choice } : choice));
  return { kind: 'selector', label, choices: labelled, initial, sections };
}

/** A button that runs this analysis, or opens another, with these options. It shows only where the data are at hand. */
export const rerun = (label: string, options: Record<string, unknown>, analysis?: string): Section => ({
  kind: 'rerun',
  label,
  options,
  analysis,
});

/** A button that the host answers. It shows only where the host takes actions. */
export function action(label: string, id: string, argument?: unknown): Section {
  return { kind: 'action', label, id, argument };
}

/** Another analysis of the same data, run when the reader gets near it. It shows only where the data are at hand. */
export const related = (analysis: string, sections: View): Section => ({ kind: 'related', analysis, sections });

/** For what no other section can show. Build it with `h`, which keeps text as text. */
export const element = (create: (host: ViewHost) => HTMLElement): Section => ({ kind: 'element', create });
