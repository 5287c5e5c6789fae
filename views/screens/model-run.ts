// A model run before its report: the estimate, then the live counts.
import type { RunEstimate, RunProgress } from '../../engine/core/model-run.js';
import { estimateFacts, progressFacts } from '../../engine/core/run-words.js';
import type { Column, ReportTable } from '../../engine/report/report.js';
import { h } from '../dom/h.js';
import { element, heading, note, type Sections, sideBySide, table, verbatim } from '../sections.js';

export const SIMULATED_NOTE = 'These answers are simulated, and are no evidence about people or any real model.';

const facts = (pairs: [string, string][]) =>
  element(() => {
    const rows = pairs.map(([title, text]) =>
      h(
        'tr',
        {},
        h('th', { scope: 'row', class: 'name' }, title),
        h('td', { class: 'name', style: 'white-space: normal' }, text),
      ),
    );
    return h('div', { class: 'table' }, h('table', {}, h('tbody', {}, ...rows)));
  });

const column = (title: string, unit: Column['unit'], help: string): Column => ({
  title,
  unit,
  help,
  better: 'neither',
});

function cellsTable({ axes, cells }: RunProgress): ReportTable {
  const graded = cells.some(({ right }) => right !== undefined);
  const provisional = 'The share right so far. It has no interval yet, so draw no conclusion from it.';
  return {
    title: 'So far',
    keys: ['arm', 'group'],
    columns: {
      arm: column(axes[0], 'name', 'A part of the study.'),
      group: column(axes[1], 'name', 'A part of the study.'),
      done: column('Done', 'count', 'Decisions made, in this run or an earlier one.'),
      left: column('Left', 'count', 'Decisions still to make.'),
      invalid: column('Invalid', 'count', 'Replies that were refusals, or could not be read.'),
      ...(graded && { accuracy: column('Accuracy (provisional)', 'rate', provisional) }),
    },
    rows: cells.map(({ cell: [arm, group], done, total, invalid, right }) => ({
      ...{ arm, group, done, left: total - done, invalid },
      accuracy: right === undefined ? null : right / done,
    })),
  };
}

const estimateSections = (estimate: RunEstimate): Sections => [
  heading('Before it starts'),
  ...estimate.notes.map(({ text, level }) => note(text, level)),
  sideBySide(facts(estimateFacts(estimate)), verbatim('An example prompt', estimate.example)),
];

export const progressSections = (run: RunProgress): Sections => [
  run.simulated && note(SIMULATED_NOTE, 'warning'),
  sideBySide(facts(progressFacts(run)), table(cellsTable(run))),
];

export default (data: { estimate: RunEstimate } | { run: RunProgress }): Sections =>
  'estimate' in data ? estimateSections(data.estimate) : progressSections(data.run);
