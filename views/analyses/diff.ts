// A comparison of two reports. Each of its figure tables has the columns before, after, change and outcome.
import type { ReportTable } from '../../engine/report/report.js';
import { dots, heading, nameOf, note, selector, sideBySide, table, type View } from '../index.js';

const MOST_CHARTS = 6;
const UNREMARKABLE = new Set(['within noise', 'same']);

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
  return dots(drawn, { title, by: 'row', value: ['before', 'after'], axis: title.slice(title.lastIndexOf(': ') + 2) });
}

const view: View = ({ tables: { setup, summary, ...figures } }) => {
  const main = Object.values(figures).filter(({ detail }) => !detail);
  const choices = Object.entries(figures).map(([value, { title }]) => ({ value, label: title }));
  const worst = choices.find(({ value }) => figures[value].rows.some(({ outcome }) => outcome === 'worse'));
  const oneFigure = (name: string) => [
    table(figures[name]),
    !main.slice(0, MOST_CHARTS).includes(figures[name]) && beforeAndAfter(figures[name]),
  ];
  return [
    table(setup),
    main.length > 0 && heading('Before and after'),
    main.length > 0 && note('Lines are 95% intervals. A row with no word after its name is the same or within noise.'),
    sideBySide(...main.slice(0, MOST_CHARTS).map(beforeAndAfter)),
    choices.length > 0 && heading('Figure by figure'),
    selector('Figure', choices, oneFigure, worst?.value),
    table(summary),
  ];
};

export default view;
