import { addFault, noFaults, refuseFaults } from './faults.js';
import type { Table } from './table.js';

/** Columns of finite numbers. A blank is refused, except in the `mayBeBlank` columns, where it is NaN. */
export async function readNumbers(table: Table, columns: readonly string[], mayBeBlank: readonly string[] = []) {
  const { rows, numbers } = await table.read({ numbers: columns });
  const faults = noFaults();
  numbers.forEach((values, k) => {
    const needed = !mayBeBlank.includes(columns[k]);
    for (let row = 0; row < rows; row++) {
      if (Number.isFinite(values[row])) continue;
      if (!Number.isNaN(values[row])) addFault(faults, row, columns[k], 'the value is infinite');
      else if (needed) addFault(faults, row, columns[k], 'the value is empty or NaN');
    }
  });
  await refuseFaults(table, faults, 'empty-number', 'Give it a finite number, or remove the row.');
  return numbers;
}
