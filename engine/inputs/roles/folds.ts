// Out-of-fold predictions: training rows name the fold that they were held out of, and test rows name none.
import type { Categorical } from '../../core/columns.js';
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import { isMissing } from '../../tables/cells.js';
import { renameLevels } from '../../tables/levels.js';
import { canonical, inNaturalOrder } from '../../tables/names.js';
import type { Table } from '../../tables/table.js';
import { findColumn } from './find.js';
import type { IntervalRoles } from './forecasts.js';
import type { Rows } from './rows.js';

const FOLD = { option: 'fold', holds: 'the fold', names: ['fold', 'cv_fold', 'kfold', 'fold_id'] };
const NO_FOLD = /^(-1|test)$/i;
const FOLD_MODEL = /fold|pred|model|hat|^mu/i;

interface Folds {
  column: string;
  /** −1 for a test row. Missing if every row has a fold, or none has. */
  folds?: Categorical;
}

/** With a calibration file, only that file needs the column. */
export async function readFolds(table: Rows, given: IntervalRoles, split?: string): Promise<Folds | undefined> {
  const holder = table.files?.[1] ?? table;
  const column = findColumn(holder, FOLD, given.fold, [split, ...(given.group ?? [])]);
  if (column === undefined) return undefined;
  const [cells] = (await holder.read({ text: [column] })).text;
  const names = cells.levels.map(canonical);
  const levels = inNaturalOrder([...new Set(names)].filter((name) => !isMissing(name) && !NO_FOLD.test(name)));
  const testRows = table.files ? (await table.files[0].read({})).rows : 0;
  const codes = new Int32Array(testRows + cells.codes.length).fill(-1);
  codes.set(renameLevels(cells, names, levels).codes, testRows);
  return { column, folds: levels.length > 1 && codes.includes(-1) ? { codes, levels } : undefined };
}

/** The prefix under which every fold has a column, as pred_fold_0, pred_fold_1 and so on; "" if there is none. */
export function findFoldPrefix(table: Table, folds: string[], given: string | undefined): string {
  const lacking = (prefix: string) =>
    folds.map((fold) => prefix + fold).filter((name) => !table.columns.includes(name));
  if (given && lacking(given).length > 0) {
    const message = `${table.name} has no column ${listOf(lacking(given).map(quoted))}. --fold-predictions is the start of one column's name for each fold.`;
    throw new InputError('unknown-column', message);
  }
  const prefixes = table.columns
    .filter((name) => name.endsWith(folds[0]))
    .map((name) => name.slice(0, -folds[0].length));
  return given ?? prefixes.find((prefix) => FOLD_MODEL.test(prefix) && lacking(prefix).length === 0) ?? '';
}
