import { column, detail } from '../../report/columns.js';

export const model = column('Model', 'name', 'The model or agent that decided.');
export const action = column('Action', 'name', 'What was decided.');
export const condition = column('Condition', 'name', 'The version of the case that was shown.');
export const cases = detail(column('Cases', 'count', 'How many cases the figure rests on. Intervals count these.'));

export const pColumn = (title: string, test: string) =>
  detail(column(title, 'number', `The p-value of ${test}, unadjusted.`));
export const qColumn = (title: string, test: string) =>
  column(title, 'number', `The p-value of ${test}, adjusted for the number of tests. At most 0.05 counts as found.`);
