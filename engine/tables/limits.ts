import { InputError, type Place } from '../core/problem.js';
import { count } from '../core/words.js';

const LIMITS = {
  rows: { most: 20_000_000, of: 'rows', remedy: 'Use a random sample of the rows.' },
  columns: { most: 50_000, of: 'columns', remedy: 'Keep only the columns that the analysis needs.' },
  classes: { most: 20_000, of: 'classes', remedy: 'Merge rare classes.' },
  groups: { most: 1000, of: 'groups', remedy: 'Choose a coarser group column, or fewer of them.' },
  matrix: { most: 500_000_000, of: 'probabilities', remedy: 'Use a random sample of the rows.' },
  cell: { most: 2 ** 20, of: 'characters in one cell', remedy: 'Shorten the cell, or close its quote.' },
  row: {
    most: 2 ** 24,
    of: 'characters in one row',
    remedy: 'Put each row on a line of its own, and close each quote.',
  },
  blank: { most: 2 ** 26, of: 'characters of empty rows', remedy: 'Delete them.' },
  depth: { most: 100, of: 'levels of nesting', remedy: 'Flatten it, or leave the deep field out.' },
  // Each of these two becomes one string, and Node's longest is a little longer.
  json: { most: 500 * 2 ** 20, of: 'bytes of JSON', remedy: 'Save it as JSON Lines or Parquet.' },
  workbook: { most: 500 * 2 ** 20, of: 'bytes when unpacked', remedy: 'Save it as CSV.' },
  unpacked: { most: 4_000_000_000, of: 'bytes when unpacked', remedy: 'Use a random sample of the rows.' },
};

export type Limit = keyof typeof LIMITS;

export const limitOf = (limit: Limit): number => LIMITS[limit].most;

export function overLimit(limit: Limit, subject: string, places?: Place[]): InputError {
  const { most, of, remedy } = LIMITS[limit];
  return new InputError(
    `limit-${limit}`,
    `${subject} has more than ${count(most)} ${of}, which is the limit. ${remedy}`,
    places && { places },
  );
}

export const overLimitAt = (limit: Limit, file: string, line: number): InputError =>
  overLimit(limit, `${file}, line ${count(line)},`, [{ file, line, text: 'this is past a limit' }]);

export function checkLimit(limit: Limit, found: number, subject: string): void {
  if (found > limitOf(limit)) throw overLimit(limit, subject);
}

export function checkSize(subject: string, rows: number, matrixColumns: number): void {
  checkLimit('rows', rows, subject);
  checkLimit('classes', matrixColumns, subject);
  checkLimit('matrix', rows * matrixColumns, subject);
}
