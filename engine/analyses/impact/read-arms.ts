import type { Categorical } from '../../core/columns.js';
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import { renameLevels } from '../../tables/levels.js';
import { columnKey } from '../../tables/names.js';

/** The paper's code also writes `marginal` as `ConformalMethod.MARGINAL`. */
export const armKey = (name: string): string =>
  name
    .toLowerCase()
    .replace(/^conformalmethod\./, '')
    .replace(/\s+/g, ' ');

const CONTROL_NAMES = ['control', 'noset', 'none', 'unaided'];

/** Control first, then the arms in the order of the log, each under its first spelling. */
export function orderArms(column: Categorical, file: string, control?: string): Categorical {
  const spellings = new Map(column.levels.toReversed().map((level) => [armKey(level), level]));
  const names = column.levels.map((level) => spellings.get(armKey(level))!);
  const arms = [...new Set(names)];
  const [first] =
    control === undefined
      ? CONTROL_NAMES.flatMap((usual) => arms.filter((name) => columnKey(armKey(name)) === usual))
      : arms.filter((name) => armKey(name) === armKey(control));
  if (first === undefined) {
    const found = `${file} has no arm ${quoted(control ?? 'control')}. Its arms are ${listOf(arms.map(quoted), 10)}`;
    throw new InputError('no-control', `${found}. Name the one in which no set was shown with --control.`);
  }
  if (arms.length < 2) {
    throw new InputError('only-control', `${file} has only the control arm. Add decisions that were made with sets.`);
  }
  return renameLevels(column, names, [first, ...arms.filter((name) => name !== first)]);
}
