// A comparison of two reports. Each of its figure tables has the columns before, after, change and outcome.
import type { ReportTable } from '../../engine/report/report.js';
import { dots, heading, nameOf, note, selector, sideBySide, table, type View } from '../index.js';

const MOST_CHARTS = 2;
const MOST_ROWS = 24;
const UNREMARKABLE = new Set(['within noise', 'same']);

const measureOf = ({ title }: ReportTable) => title.slice(title.lastIndexOf(': ') + 2);

function beforeAndAfter(figure: ReportTable) {
  const { keys, columns, rows, title } = figure;
  if (columns.after.unit === 'name') return undefined;
  const labelled = rows.map((row) => {
    const outcome = nameOf(row.outcome);
    const name = keys.map((key) => nameOf(row[key])).join(', ');
    return { ...row, row: UNREMARKABLE.has(outcome) ? name : `${name}: ${outcome}` };
  });
  const drawn = {
    title,
    keys: ['row'],
    columns: { ...columns, row: { ...columns.outcome, title: 'Row' } },
    rows: labelled,
  };
  return dots(drawn, { title, by: 'row', value: ['before', 'after'], axis: measureOf(figure) });
}

const hasOutcome = ({ rows }: ReportTable, wanted: string) => rows.some(({ outcome }) => outcome === wanted);

const view: View = ({ tables: { setup, moved, summary, ...figures } }) => {
  const all = Object.values(figures);
  const gravestFirst = ['worse', 'better', 'within noise'].flatMap((outcome) =>
    all.filter((one) => hasOutcome(one, outcome)),
  );
  const main = gravestFirst
    .filter(({ rows }) => rows.length <= MOST_ROWS)
    .filter((one, i, kept) => kept.findIndex((other) => measureOf(other) === measureOf(one)) === i)
    .slice(0, MOST_CHARTS);
  const choices = Object.entries(figures).map(([value, { title }]) => ({ value, label: title }));
  const oneFigure = (name: string) => [
    table(figures[name]),
    !main.includes(figures[name]) && beforeAndAfter(figures[name]),
  ];
  return [
    table(setup),
    sideBySide(...main.map(beforeAndAfter)),
    main.length > 0 && note('Lines are 95% intervals. A row with no word after its name is the same or within noise.'),
    table(moved),
    choices.length > 0 && heading('Figure by figure'),
    selector('Figure', choices, oneFigure, choices.find(({ value }) => hasOutcome(figures[value], 'worse'))?.value),
    table(summary),
  ];
};

export default view;
