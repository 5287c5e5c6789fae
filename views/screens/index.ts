// Whatever a page or a notebook's output shows that is not a report. Notebooks store these names.
import type { Screen } from '../../engine/core/notebook.js';
import type { Problem } from '../../engine/core/problem.js';
import type { Progress } from '../../engine/core/progress.js';
import { count } from '../../engine/core/words.js';
import { tableInOrder } from '../../engine/report/order.js';
import type { ReportTable } from '../../engine/report/report.js';
import { h } from '../dom/h.js';
import { element, note, type Sections, table } from '../sections.js';
import decisions from './decisions.js';
import modelRun, { progressSections } from './model-run.js';
import problem from './problem.js';

/** What a running cell is doing. */
const progress = ({ stage, fraction, run }: Progress): Sections => [
  element(() => h('p', { role: 'status' }, h('progress', { value: fraction, 'aria-label': 'Progress' }), stage)),
  ...(run ? progressSections(run) : []),
];

const SCREENS: Record<string, (data: never) => Sections> = {
  decisions,
  'model-run': modelRun,
  problem,
  progress,
  table: (shown: ReportTable) => [table(tableInOrder(shown)) ?? note(shown.title)],
  unreadable: ({ message }: Problem) => [
    note(message, 'error'),
    note('The file has not been changed. JSON, above, shows its text.'),
  ],
};

export const screenSections = ({ screen, data }: Screen): Sections => SCREENS[screen](data as never);

/** Work that was under way when its notebook was saved. Any other screen is as it was. */
export function savedScreenSections(saved: Screen): Sections {
  if (saved.screen !== 'progress' && saved.screen !== 'model-run') return screenSections(saved);
  const { run } = saved.data as Partial<Progress>;
  const done = run && ` after ${count(run.done)} of ${count(run.total)} decisions, which are kept`;
  return [note(`Stopped${done ?? ' before it finished'}. Run the cell again to go on.`, 'info')];
}
