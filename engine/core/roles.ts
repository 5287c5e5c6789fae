import type { OptionInfo } from './request.js';

/** It names a family of columns by the start of their names. */
export const isPrefixOption = ({ name }: OptionInfo): boolean => name === 'probabilities' || name === 'logits';

/** It says how to read the file, and so holds for every analysis of that file. */
export const isRoleOption = (option: OptionInfo): boolean =>
  option.names !== undefined ||
  isPrefixOption(option) ||
  ['bands', 'banded', 'classes', 'percent', 'outOf', 'where'].includes(option.name);

/** Several columns as one value of `probabilities` or `logits`. */
export const joinColumns = (columns: readonly string[]): string =>
  columns.map((column) => column.replace(/[\\,]/g, '\\$&')).join(',');

/** The columns that such a value lists, if it lists several and the table has them all. */
export function listedColumns(value: string, columns: readonly string[]): string[] | undefined {
  const listed = (value.match(/(\\.|[^,])+/g) ?? []).map((name) => name.replace(/\\([\\,])/g, '$1').trim());
  return listed.length > 1 && listed.every((name) => columns.includes(name)) ? listed : undefined;
}

/** The columns that a value of `probabilities` or `logits` lists, starts, or matches with a `*` for the class. */
export function familyColumns(value: string, columns: readonly string[]): string[] {
  const [start, end = ''] = value.split('*');
  const matches = (column: string) => value !== '' && column.startsWith(start) && column.endsWith(end);
  return listedColumns(value, columns) ?? (columns.includes(value) ? [value] : columns.filter(matches));
}
