// Columns that name things, as the logs of decisions have them.
import type { Categorical } from '../../core/columns.js';
import { narrowDigits } from '../../tables/cells.js';
import { levelFaults, refuseFaults } from '../../tables/faults.js';
import { renameLevels } from '../../tables/levels.js';
import { canonical, inNaturalOrder } from '../../tables/names.js';
import type { Table } from '../../tables/table.js';

export const cellOf = ({ codes, levels }: Categorical, row: number): string => levels[codes[row]];

/** A text column. Without one, every row is `otherwise`. */
export async function textColumn(table: Table, column: string | undefined, otherwise = ''): Promise<Categorical> {
  const { rows, text } = await table.read({ text: column ? [column] : [] });
  return text[0] ?? { codes: new Int32Array(rows), levels: [otherwise] };
}

/** A text column with no blank cell. */
export async function filledColumn(table: Table, column: string): Promise<Categorical> {
  const { codes, levels } = await textColumn(table, column);
  const complaints = levels.map((level) => (level === '' ? 'the cell is empty' : undefined));
  await refuseFaults(table, levelFaults(codes, complaints, column), 'empty-cell', 'Fill it, or remove the row.');
  return { codes, levels };
}

/** A column of names, none of them blank, in which 3 and 3.0 are one. `sorted` makes the order of the rows not matter. */
export async function keyColumn(
  table: Table,
  column: string | undefined,
  otherwise = '',
  sorted = false,
): Promise<Categorical> {
  if (!column) return textColumn(table, column, otherwise);
  const filled = await filledColumn(table, column);
  const names = filled.levels.map((level) => canonical(narrowDigits(level)));
  const distinct = [...new Set(names)];
  return renameLevels(filled, names, sorted ? inNaturalOrder(distinct) : distinct);
}
