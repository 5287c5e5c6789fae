import { errorAt } from '../../tables/faults.js';
import { countLevels } from '../../tables/levels.js';
import { shown } from '../../tables/names.js';
import type { Table } from '../../tables/table.js';

const TOTAL = /^((grand |sub)?totals?|sum|average|mean):?$/i;

/**
 * A spreadsheet's last row of totals would count as a case. The first column is read for it only if
 * one of the `text` columns, which are read already, ends in a blank or in such a word.
 */
export async function refuseTotalRow(table: Table, text: string[]): Promise<void> {
  const { rows, text: known } = await table.read({ text });
  const ends = known.map(({ codes, levels }) => levels[codes[rows - 1]]);
  if (!ends.some((cell) => cell === '' || TOTAL.test(cell))) return;
  const [first] = (await table.read({ text: [table.columns[0]] })).text;
  const code = first.codes[rows - 1];
  if (!TOTAL.test(first.levels[code]) || countLevels(first)[code] > 1) return;
  const place = await table.place(rows - 1, table.columns[0], `${shown(first.levels[code])} starts a row of totals`);
  throw errorAt('total-row', [place], 1, 'Remove it, so that each row is one case.');
}
