import { isMeasured, type ReportTable } from './report.js';

type FlatCell = string | number | boolean | null;

/** A table as plain columns. A measured column `size` becomes `size`, `size_low`, `size_high` and any `size_floor`. */
export function flatColumns({ columns, rows }: ReportTable): Map<string, FlatCell[]> {
  const flat = new Map<string, FlatCell[]>();
  for (const [name, { unit }] of Object.entries(columns)) {
    for (const part of ['value', 'low', 'high', 'floor'] as const) {
      const cells = rows.map(({ [name]: cell }) => {
        const value = (isMeasured(cell) ? cell[part] : part === 'value' ? cell : null) ?? null;
        return unit !== 'name' && (value === 'Infinity' || value === '-Infinity') ? Number(value) : value;
      });
      if (part === 'value') flat.set(name, cells);
      else if (cells.some((cell) => cell !== null)) flat.set(`${name}_${part}`, cells);
    }
  }
  return flat;
}
