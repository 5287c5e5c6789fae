import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import { columnList } from '../../tables/keep.js';
import { columnKey } from '../../tables/names.js';
import type { Table } from '../../tables/table.js';

/** A part that one column plays. */
export interface Role {
  /** The option that sets it. */
  option: string;
  /** What it holds, to follow "holds": "the true label". */
  holds: string;
  /** Its usual names, the likeliest first. Case and punctuation are ignored. */
  names: readonly string[];
  /** Where no name fits: whether a column's cells suit the part. Such a column is offered, and never assumed. */
  suits?: (table: Table, column: string) => boolean;
}

/** `names` are its usual names, with spaces between them. */
export const role = (option: string, holds: string, names: string): Role => ({
  option,
  holds,
  names: names.split(' '),
});

type Named = Pick<Table, 'name' | 'columns'>;

/** The error that lists the columns and the flag to add, and lets an editor ask instead. */
export function askFor(table: Named, role: Omit<Role, 'names'>, candidates: readonly string[] = []): InputError {
  const { option, holds } = role;
  const question = { option, candidates: [...(candidates.length > 0 ? candidates : table.columns)] };
  if (candidates.length === 0) {
    const found = `No column of ${table.name} is named like one that holds ${holds}. Its columns are ${columnList(table)}`;
    return new InputError('missing-role', `${found}. Add ${mention(option, 'COLUMN')}.`, { question });
  }
  const found = `Several columns of ${table.name} could hold ${holds}: ${listOf(candidates.map(quoted), 30)}`;
  const example = /^[\w.-]+$/.test(candidates[0]) ? candidates[0] : quoted(candidates[0]);
  return new InputError('ambiguous-role', `${found}. Choose one, as in ${mention(option, example)}.`, { question });
}

/** The column that a user named: exactly, or else whatever its case and punctuation, if only one fits. */
export function givenColumn(table: Named, option: string, given: string): string {
  if (table.columns.includes(given)) return given;
  const alike = table.columns.filter((column) => columnKey(column) === columnKey(given));
  if (alike.length === 1 && columnKey(given) !== '') return alike[0];
  const message = `${table.name} has no column ${quoted(given)} for ${mention(option)}. Its columns are ${columnList(table)}.`;
  throw new InputError('unknown-column', message, { question: { option, candidates: [...table.columns] } });
}

/** The column that was given, or else the one with the likeliest name, if any. Giving "" means that there is none. */
export function findColumn(
  table: Named,
  role: Role,
  given?: string,
  taken: readonly unknown[] = [],
): string | undefined {
  if (given !== undefined) return given === '' ? undefined : givenColumn(table, role.option, given);
  const keys = table.columns.map(columnKey);
  for (const usual of role.names.map(columnKey)) {
    const found = new Set(table.columns.filter((column, field) => keys[field] === usual && !taken.includes(column)));
    if (found.size > 1) throw askFor(table, role, [...found]);
    if (found.size === 1) return [...found][0];
  }
  return undefined;
}

export function requireColumn(table: Table, role: Role, given?: string, taken: readonly unknown[] = []): string {
  const column = findColumn(table, role, given, taken);
  if (column !== undefined) return column;
  const candidates = table.columns.filter((other) => !taken.includes(other) && role.suits?.(table, other));
  const unnamed = askFor(table, role);
  if (candidates.length === 0) throw unnamed;
  const hint = `The values of ${listOf(candidates.map(quoted))} would fit.`;
  throw new InputError('missing-role', `${unnamed.message} ${hint}`, { question: { option: role.option, candidates } });
}
