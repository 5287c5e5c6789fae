import { stringify } from 'csv-stringify/sync';
import { flatColumns } from './flat.js';
import type { ReportTable } from './report.js';

export type CsvField = string | number | boolean | null | undefined;

const SIGNED_NUMBER = /^[-+](\d+\.?\d*(e[-+]?\d+)?|Infinity)$/i;

/** Lines of CSV. Text that a spreadsheet would run as a formula, such as =1+1, gets a leading apostrophe. */
export const toCsv = (records: CsvField[][]): string =>
  stringify(records, {
    quoted_match: /[\r\n]/,
    escape_formulas: true,
    // A class named -1 is no formula.
    cast: {
      boolean: String,
      string: (value) => (SIGNED_NUMBER.test(value) ? { value, escape_formulas: false } : value),
    },
  });

/** A table at full precision, with a column for each end of an interval. */
export function tableToCsv(table: ReportTable): string {
  const columns = flatColumns(table);
  const header = [...columns.keys()];
  const records = table.rows.map((_, row) => [...columns.values()].map((cells) => cells[row]));
  // Without the mark, Excel reads UTF-8 as the local code page.
  const text = toCsv([header, ...records]);
  return /\P{ASCII}/u.test(text) ? `\uFEFF${text}` : text;
}
