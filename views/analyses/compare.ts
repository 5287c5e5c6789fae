// Models side by side, then each measure's change from the first model, for all rows and for each group.
import type { Column, ReportTable } from '../../engine/report/report.js';
import { distinct, dots, heading, nameOf, selector, sideBySide, table, type View, where } from '../index.js';

const NO_CHANGE = { value: 0, label: 'no change' };
const MAIN = ['accuracy', 'size', 'coverage'];

/** One measure's changes, in its own unit. */
function changesIn(changes: ReportTable, measure: string, { title, unit }: Column): ReportTable {
  const change: Column = {
    ...changes.columns.change,
    title: `Change in ${title.toLowerCase()}`,
    unit: unit === 'rate' ? 'points' : unit,
  };
  const { model, group, outcome } = changes.columns;
  return { ...where(changes, { measure }), keys: ['model', 'group'], columns: { model, group, change, outcome } };
}

const view: View = ({ tables: { models, groups, changes, classes } }) => {
  const [first, ...others] = distinct(models, 'model');
  const chartOf = (measure: string) =>
    dots(changesIn(changes, measure, models.columns[measure]), {
      title: `${models.columns[measure].title}: ${others.length === 1 ? others[0] : 'each model'} minus ${first}`,
      note: 'A change is real only if its whole interval is to one side of the line.',
      by: 'group',
      value: 'change',
      series: 'model',
      target: NO_CHANGE,
    });
  const measures = distinct(changes, 'measure');
  const harmed = distinct(where(changes, { outcome: 'worse' }), 'measure');
  const byGroup = (value: string) =>
    dots(groups, { title: `${groups.columns[value].title} by group`, by: 'group', value, series: 'model' });
  const byClass = dots(classes, { title: 'Coverage by class', by: 'class', value: 'coverage', series: 'model' });
  // A gap is best seen in the groups' own figures.
  const main = [...new Set([...harmed.map((measure) => measure.replace('Gap', '')), ...MAIN])].map(chartOf);
  const harmsClass = classes.rows.some(({ outcome }) => outcome === 'worse');
  return [
    sideBySide(...(harmsClass ? [main[0], byClass] : main.slice(0, 2))),
    table(models),
    heading('Every change'),
    selector(
      'Measure',
      measures.map((value) => ({ value, label: models.columns[value].title })),
      (measure) => [chartOf(measure), table(changesIn(changes, measure, models.columns[measure]))],
      harmed.at(0),
    ),
    groups.rows.length > 0 && heading('By group'),
    groups.rows.length > 0 && sideBySide(...['size', 'coverage', 'accuracy', 'logLoss'].map(byGroup)),
    table(groups),
    classes.rows.length > 0 && heading('By class'),
    classes.rows.length > 0 && !harmsClass && byClass,
    table(classes, ({ outcome }) => outcome === 'worse' && nameOf(outcome)),
  ];
};

export default view;
