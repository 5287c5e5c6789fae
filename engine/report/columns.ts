// Column descriptions that several analyses share, so that a term is explained in the same words everywhere.
import type { Column } from './report.js';

export function column(
  title: string,
  unit: Column['unit'],
  help: string,
  better: Column['better'] = 'neither',
): Column {
  return { title, unit, help, better };
}

export const gapColumn = (title: string, unit: Column['unit'], of: string): Column =>
  column(title, unit, `The highest ${of} of any group minus the lowest.`, 'lower');

/** The group of a row that is about all rows together. */
export const ALL_ROWS = '(all)';

export const methodColumn = column('Method', 'name', 'How the threshold is chosen.');
export const groupColumn = column('Group', 'name', 'The group that the rows belong to.');
export const classColumn = column('Class', 'name', 'The true label.');
export const rowsColumn = column('Rows', 'count', 'How many test rows the figures rest on.');
export const sizeColumn = column('Set size', 'labels', 'The mean number of labels in a set.', 'lower');
export const sizeGapColumn = column(
  'Size gap',
  'labels',
  'The largest mean set size of any group minus the smallest.',
  'lower',
);
export const coverageGapColumn = gapColumn('Coverage gap', 'points', 'coverage');
export const coverageColumn = (alpha: number): Column =>
  column('Coverage', 'rate', 'The share of rows whose true value is covered.', { near: 1 - alpha });

export const worstCoverageColumn = column(
  'Worst group',
  'rate',
  'The coverage of the group that is covered least.',
  'higher',
);

export const shortfallColumn: Column = {
  ...column(
    'Shortfall',
    'name',
    'Short: surely covered less than the target. Left behind: surely by over 20 points. Both allow for how many were looked at.',
  ),
  detail: true,
};

/** The same column, left out of summaries. */
export const detail = (described: Column): Column => ({ ...described, detail: true });
export const widthColumn = column('Width', 'number', "The mean width of an interval, in the label's units.", 'lower');
export const widthGapColumn = column(
  'Width gap',
  'number',
  'The largest mean width of any group minus the smallest.',
  'lower',
);
export const effectiveColumn = column(
  'Effective size',
  'count',
  'How many rows of equal weight the weighted ones are worth.',
);
